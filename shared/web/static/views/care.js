// The care record: what to give, and whether the pet is getting better.

import { all, call, get, withQuery } from "../api.js";
import { chart, figureOf, normalOf, whenOf } from "../chart.js";
import { h, icon } from "../dom.js";
import { day } from "../fields.js";
import { formatDate, t } from "../i18n.js";
import { pathOf, today, writesFor, zoneOf } from "../session.js";
import { addDays, clockOf, wallClock } from "../time.js";
import { actions, button, card, field, form, sheet } from "../ui.js";
import { pointsInOwnUnit, unitName } from "../weight.js";
import { weightFields } from "./day.js";
import { lastGiven, noteOf, showLog } from "./dose.js";
import { addFact, editFact } from "./entry.js";
import { openFact, showFact } from "./history.js";
import { heading, review } from "./memory.js";
import { showOutcome, submit } from "./outcome.js";
import { addReminder, needsReminder } from "./reminder.js";
import { scheduleOf, shortDate, weekDate } from "./schedule.js";
import { loadEmergencies, warning } from "./warning.js";

/** @import { Child } from "../dom.js" */
/** @import { Medicine, Outcome, Pet, Prescription, Reading, Reminder, Report, ReportItem, Series } from "../types.js" */

const STEP_DAYS = 7; // how long after the last a further step is first offered

/** @param {Pet} pet */
export async function careView(pet) {
  const path = pathOf(pet);
  /** @type {[Medicine[], Series[], Reminder[], Report, Child, unknown]} */
  const [medicines, series, reminders, report, waiting] = await Promise.all([
    all(`${path}/medicines`), all(`${path}/measurements`), all(`${path}/reminders`), get(`${path}/report`), review(pet, "pet"), loadEmergencies(),
  ]);
  const [current, past] = [medicines.filter(({ state }) => state !== "over"), medicines.filter(({ state }) => state === "over")];
  const protection = [...report.vaccines, ...report.deworming];
  const adder = (/** @type {string} */ title, /** @type {string} */ slot) =>
    writesFor(pet) && button([icon("plus"), title], () => addFact(pet, "pet", { slot, title }), { class: "chip dashed" });
  return [
    ...heading(pet, "care", t.care.title(pet.name)),
    warning(pet),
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
  const { name, state, ended, prescription, memory, next, earlier, reminderId, last, question } = taken;
  const { until, stopped, name: named } = memory.value ?? {};
  const end = ended ? (memory.ended ? t.care.finishedOn : t.care.ended)(shortDate(ended)) : until && t.care.until(shortDate(until));
  const reminder = reminders.find(({ id, state: running }) => id === reminderId && running === "active");
  const other = (/** @type {Prescription} */ step, /** @type {Child} */ words) => h("li", {}, button(words, () => showFact(pet, step.memory), { id: step.memory.id, class: "step" }));
  const link = (/** @type {string} */ label, /** @type {() => unknown} */ action) => button(label, action, { class: "link quiet", "aria-label": `${label} ${name}` });
  const chip = (/** @type {string} */ label, /** @type {() => unknown} */ action) => button(label, action, { class: "chip", "aria-label": `${label} ${name}` });
  const changes = state !== "over" && writesFor(pet);
  return h("li", {},
    button([
      h("span", { class: "grow" },
        h("strong", {}, name), " ", named && !stopped && (prescription || h("span", { class: "muted" }, t.care.noDose)),
        named && noteOf(memory.note),
        h("small", { class: "tags" }, [!stopped && t.care.since(shortDate(memory.date)), end].filter(Boolean).join(" · "),
          state === "upcoming" && h("span", { class: "tag" }, t.care.upcoming),
          question && h("span", { class: "tag risk" }, t.memory.review))),
      icon("next"),
    ], () => showFact(pet, memory), { id: memory.id, class: "row" }),
    next.length > 0 && h("ul", { class: "ahead" }, next.map((step) => other(step, aheadOf(step)))),
    earlier.length > 0 && h("ul", { class: "earlier" }, earlier.map((step) => other(step, h("small", {}, `${t.care.was(wordsOf(step))} · ${t.care.since(shortDate(step.memory.date))}`)))),
    last && state !== "over" && h("small", { class: "last" }, lastGiven(last)),
    reminder && h("a", { class: "link", href: "#/today" }, icon("inbox"), scheduleOf(reminder)),
    changes && actions(
      needsReminder(taken, reminders) && !pet.deceased && chip(t.care.remind, () => addReminder(pet, memory.id)),
      named && chip(t.care.changeDose, () => changeDose(pet, taken)),
      next.length > 0 && chip(t.care.addStep, () => addStep(pet, next[next.length - 1])),
      chip(t.care.stop, () => stop(pet, taken))),
    h("div", { class: "tags lesser" }, link(t.care.log, () => showLog(pet, taken)), changes && link(t.care.mistaken, () => editFact(pet, memory, true))));
}

/** @param {Prescription} step */
const wordsOf = ({ prescription, memory }) => prescription || memory.content;

/** @param {Prescription} step one that starts later */
function aheadOf(step) {
  const { date, value } = step.memory;
  return [t.care.from(wordsOf(step), weekDate(date)), value?.until && t.care.until(shortDate(value.until))].filter(Boolean).join(" · ");
}

/** Asks for a new prescription, starting from the one in force. @param {Pet} pet @param {Medicine} taken */
const changeDose = (pet, { memory: { value, note }, next }) => addFact(pet, "pet", {
  slot: "medication", value, note, title: t.care.changeDose,
  lead: next.length > 0 && h("p", { class: "notice" }, t.care.stepsStay(next.map(aheadOf))),
});

/** Asks for one that follows the last that is planned. @param {Pet} pet @param {Prescription} last */
function addStep(pet, last) {
  const { value, note, date } = last.memory;
  const from = value?.until?.length === "YYYY-MM-DD".length ? addDays(value.until, 1) : addDays(date, STEP_DAYS);
  return addFact(pet, "pet", { slot: "medication", value: { ...value, date: from, until: "" }, note, title: t.care.addStep, lead: h("p", { class: "notice" }, t.care.after(aheadOf(last))) });
}

/** @param {Pet} pet @param {Medicine} taken */
const stop = (pet, { name, state, memory, next }) => sheet(t.care.stopTitle(name), (close) =>
  form(t.care.stopped, async ({ date }) => {
    /** @type {Outcome} */
    const outcome = await call("POST", withQuery(`${pathOf(pet)}/medicines/${memory.id}/stop`, { confirm: true }), { date });
    close();
    await showOutcome(outcome);
  }, h("p", {}, t.care.stopWarning, next.length > 0 && t.care.stopDrops),
  state === "current" && field(t.care.stoppedOn, day("date", today(), { min: memory.date, max: today(), required: true }))));

/** @param {Series} series */
const isWeight = ({ name, unit }) => name === "weight" && unit === "kg";

/** @param {Pet} pet @param {Series} series */
function seriesCard(pet, series) {
  const points = isWeight(series) ? pointsInOwnUnit(series.points) : series.points;
  const normal = normalOf(points);
  const [title, unit] = isWeight(series) ? [t.slots.weight, unitName()] : [series.name, series.unit];
  const latest = points[points.length - 1];
  const next = () => (isWeight(series) ? { slot: "weight" }
    : { slot: "measurement", value: { name: title, unit, low: normal?.low, high: normal?.high, time: latest.time && clockOf(wallClock(Date.now(), zoneOf(pet))) } });
  const correct = (/** @type {Reading} */ point) =>
    button(t.care.correct, () => (point.memoryId ? openFact(pet, point.memoryId) : reweigh(pet, point.date, series)), { class: "link", "aria-label": `${t.care.correct} ${title} ${whenOf(point)}` });
  return h("section", { class: "card series" },
    h("h2", {}, title, h("span", { class: "count" }, t.chart.latest(figureOf(latest, unit)))),
    chart({ title, unit, points, normal, action: correct }),
    writesFor(pet) && h("div", { class: "tags" },
      button([icon("plus"), t.care.addReading], () => addFact(pet, "pet", { ...next(), title }), { class: "chip dashed" })));
}

/** Corrects a weight that only its check-in holds. Emptying the field removes it. @param {Pet} pet @param {string} date @param {Series} weights */
const reweigh = (pet, date, weights) => sheet(formatDate(date), (close) =>
  form(t.save, async (weight) => {
    const outcome = await submit("PUT", `${pathOf(pet)}/checkins/${date}`, weight, () => ({ confirm: t.checkin.standBy }));
    if (outcome) close();
    await showOutcome(outcome);
  }, weightFields(t.care.reweigh, weights.points.find((point) => point.date === date)?.amount)));

/** @param {Pet} pet @param {ReportItem} item */
const dueRow = (pet, { id, content, date, due }) =>
  h("li", {}, button([
    h("span", { class: "grow" }, content,
      h("small", { class: "tags" }, date && formatDate(date), due && h("span", { class: due < today() ? "tag risk" : "tag" }, t.report.due(formatDate(due))))),
    icon("next"),
  ], () => openFact(pet, id), { id, class: "row" }));
