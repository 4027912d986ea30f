// The care record: what to give, and whether the pet is getting better.

import { all, call, get, withQuery } from "../api.js";
import { chart, normalOf } from "../chart.js";
import { h, icon } from "../dom.js";
import { formatDate, t } from "../i18n.js";
import { loadProfile, pathOf, today, writesFor } from "../session.js";
import { actions, button, card, field, form, sheet } from "../ui.js";
import { pointsInOwnUnit, unitName } from "../weight.js";
import { weightFields } from "./day.js";
import { addFact } from "./entry.js";
import { showOutcome } from "./fact.js";
import { openFact, showFact } from "./history.js";
import { heading, review } from "./memory.js";
import { addReminder } from "./reminder.js";
import { scheduleOf } from "./schedule.js";
import { day } from "./slot.js";

/** @import { Child } from "../dom.js" */
/** @import { Dose, Medicine, Memory, Pet, Report, ReportItem, Series } from "../types.js" */
/** @import { Reminder } from "./schedule.js" */

/** @param {Pet} pet */
export async function careView(pet) {
  const path = pathOf(pet);
  /** @type {[Medicine[], Series[], Reminder[], Report, Child]} */
  const [medicines, series, reminders, report, waiting] = await Promise.all([
    all(`${path}/medicines`), all(`${path}/measurements`), all(`${path}/reminders`), get(`${path}/report`), review(pet, "pet"),
  ]);
  const [current, past] = [medicines.filter(({ state }) => state !== "over"), medicines.filter(({ state }) => state === "over")];
  const protection = [...report.vaccines, ...report.deworming];
  const adder = (/** @type {string} */ title, /** @type {string} */ slot) =>
    writesFor(pet) && button([icon("plus"), title], () => addFact(pet, "pet", { slot, title }), { class: "chip dashed" });
  return [
    ...heading(pet, "care", t.care.title(pet.name)),
    waiting,
    card(t.care.medicines,
      current.length ? h("ul", { class: "rows medicines" }, current.map((each) => medicine(pet, each, reminders))) : h("p", { class: "muted" }, t.care.noMedicines),
      h("div", { class: "tags" }, adder(t.care.addMedicine, "medication"))),
    ...series.map((each) => seriesCard(pet, each)),
    !series.length && h("p", { class: "muted" }, t.care.noSeries),
    h("div", { class: "tags" }, adder(t.care.addMeasurement, "measurement"), !series.some(isWeight) && adder(t.slots.weight, "weight")),
    protection.length > 0 && card(t.care.protection, h("ul", { class: "rows" }, protection.map((item) => dueRow(pet, item)))),
    past.length > 0 && card(t.care.past, h("ul", { class: "rows past-medicines" }, past.map((each) => medicine(pet, each, [])))),
    h("a", { class: "button", href: "#/report" }, icon("report"), t.report.open),
  ];
}

/** @param {Pet} pet @param {Medicine} taken @param {Reminder[]} reminders the pet's */
function medicine(pet, taken, reminders) {
  const { name, state, ended, prescription, memory, earlier } = taken;
  const { until, stopped, name: named } = memory.value ?? {};
  const period = [!stopped && t.care.since(formatDate(memory.date)), ended ? t.care.ended(formatDate(ended)) : until && t.care.until(formatDate(until))];
  const doses = [taken, ...earlier].map((dose) => dose.memory.id);
  const following = reminders.filter((reminder) => reminder.state === "active" && doses.includes(reminder.memoryId ?? ""));
  const changeDose = () => addFact(pet, "pet", { slot: "medication", value: memory.value, content: memory.content, title: t.care.changeDose });
  const before = (/** @type {Dose} */ dose) => h("li", {}, h("small", {}, `${t.care.was(dose.prescription || dose.memory.content)} · ${t.care.since(formatDate(dose.memory.date))}`));
  return h("li", {},
    button([
      h("span", { class: "grow" },
        h("strong", {}, name), " ", named && !stopped && (prescription || h("span", { class: "muted" }, t.care.noDose)),
        h("small", { class: "tags" }, period.filter(Boolean).join(" · "), state === "paused" && h("span", { class: "tag risk" }, t.care.paused))),
      icon("next"),
    ], () => showFact(pet, memory), { id: memory.id, class: "row" }),
    earlier.length > 0 && h("ul", { class: "earlier" }, earlier.map(before)),
    ...following.map((reminder) => h("a", { class: "link", href: "#/today" }, icon("inbox"), scheduleOf(reminder))),
    state === "current" && writesFor(pet) && actions(
      !following.length && !pet.deceased && button(t.care.remind, () => addReminder(pet, memory.id), { class: "chip" }),
      named && button(t.care.changeDose, changeDose, { class: "chip" }),
      button(t.care.stop, () => stop(pet, taken), { class: "chip" })));
}

/** @param {Pet} pet @param {Medicine} taken */
const stop = (pet, { name, memory }) => sheet(t.care.stopTitle(name), (close) =>
  form(t.care.stopped, async ({ date }) => {
    /** @type {Memory} */
    const stopped = await call("POST", withQuery(`${pathOf(pet)}/medicines/${memory.id}/stop`, { confirm: true }), { date });
    close();
    await showOutcome(pet, t.chat.remembered + stopped.content, [stopped]);
  }, h("p", {}, t.care.stopWarning), field(t.care.stoppedOn, day("date", today(), { min: memory.date, max: today(), required: true }))));

/** @param {Series} series */
const isWeight = ({ name, unit }) => name === "weight" && unit === "kg";

/** @param {Pet} pet @param {Series} series */
function seriesCard(pet, series) {
  const points = isWeight(series) ? pointsInOwnUnit(series.points) : series.points;
  const normal = normalOf(points);
  const [title, unit] = isWeight(series) ? [t.slots.weight, unitName()] : [series.name, series.unit];
  const next = isWeight(series) ? { slot: "weight" } : { slot: "measurement", value: { name: title, unit, low: normal?.low, high: normal?.high } };
  const correct = (/** @type {Series["points"][number]} */ { memoryId, date }) =>
    button(t.care.correct, () => (memoryId ? openFact(pet, memoryId) : reweigh(pet, date, series)), { class: "link", "aria-label": `${t.care.correct} ${title} ${formatDate(date)}` });
  return h("section", { class: "card series" },
    h("h2", {}, title, h("span", { class: "count" }, t.chart.latest(`${points[points.length - 1].amount} ${unit}`))),
    chart({ title, unit, points, normal, action: correct }),
    writesFor(pet) && h("div", { class: "tags" }, button([icon("plus"), t.care.addReading], () => addFact(pet, "pet", { ...next, title }), { class: "chip dashed" })));
}

/** Corrects a weight that only its check-in holds. Emptying the field removes it. @param {Pet} pet @param {string} date @param {Series} weights */
const reweigh = (pet, date, weights) => sheet(formatDate(date), (close) =>
  form(t.save, async (weight) => {
    await call("PUT", withQuery(`${pathOf(pet)}/checkins/${date}`, { confirm: true }), weight);
    await loadProfile();
    close();
    await showOutcome(pet, t.fact.done.edit, []);
  }, weightFields(t.care.reweigh, weights.points.find((point) => point.date === date)?.amount)));

/** @param {Pet} pet @param {ReportItem} item */
const dueRow = (pet, { id, content, date, due }) =>
  h("li", {}, button([
    h("span", { class: "grow" }, content,
      h("small", { class: "tags" }, date && formatDate(date), due && h("span", { class: due < today() ? "tag risk" : "tag" }, t.report.due(formatDate(due))))),
    icon("next"),
  ], () => openFact(pet, id), { id, class: "row" }));
