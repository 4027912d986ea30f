// One page to print, or to hold out to a vet.

import { get } from "../api.js";
import { normalOf, normalRange } from "../chart.js";
import { copier } from "../copier.js";
import { h, icon } from "../dom.js";
import { formatDate, t } from "../i18n.js";
import { pathOf } from "../session.js";
import { button } from "../ui.js";
import { inOwnUnit, sayWeight, unitName } from "../weight.js";
import { avatar, describe } from "./pets.js";

/** @import { Child } from "../dom.js" */
/** @import { Pet, Report, ReportItem, ReportPoint } from "../types.js" */

/** @param {Pet} pet */
export async function reportView(pet) {
  /** @type {Report} */
  const report = await get(`${pathOf(pet)}/report`);
  const { count, average, poorAppetite } = report.checkins;
  const instead = h("div", { class: "stack screen-only", hidden: true }, h("p", { class: "notice" }, t.report.noPrint), copier(report.text));
  const printOrExplain = () => {
    instead.hidden = false; // a web-view that cannot print does not tell the page
    print();
  };
  return [
    h("div", { class: "spread screen-only" },
      h("a", { class: "link quiet", href: "#/memory" }, `‹ ${t.tab.memory}`),
      button([icon("report"), t.report.print], printOrExplain, { class: "button primary" })),
    instead,
    h("article", { class: "card report" },
      h("div", { class: "spread" },
        h("div", { class: "grow" }, h("h1", {}, t.report.title(report.pet.name)), h("p", { class: "muted" }, `${describe(report.pet)} · ${formatDate(report.date)}`)),
        avatar(pet)),
      h("dl", { class: "risks" },
        entry(t.slots.allergy, report.allergies.map(line)),
        entry(t.slots.chronic_disease, report.conditions.map(line)),
        entry(t.slots.medication, report.medicines.map(line))),
      h("dl", {},
        optional(t.report.doses, report.doses.map(tally)),
        optional(t.report.ended, report.endedMedicines.map(line)),
        optional(t.report.series, [...report.series.map(trend), ...(report.moreSeries ? [t.report.moreSeries(report.moreSeries)] : [])]),
        entry(t.slots.weight, weights(report)),
        entry(t.slots.vaccine_date, report.vaccines.map(line)),
        optional(t.report.earlier, report.earlierVaccines.map(line)),
        entry(t.slots.deworm_date, report.deworming.map(line)),
        entry(t.slots.spayed, report.spayed.map(line)),
        entry(t.slots.diet_brand, report.diet.map(line)),
        entry(t.report.events, report.events.map(line)),
        entry(t.report.checkins, count ? [t.report.summary(count, average ?? "–", poorAppetite)] : [])),
      h("small", {}, t.report.footnote)),
  ];
}

/** An empty entry says so, since a vet would read a missing one as "none". @param {string} title @param {Child[]} lines */
const entry = (title, lines) =>
  h("div", {},
    h("dt", {}, title),
    lines.length ? lines.map((content) => h("dd", {}, content)) : h("dd", { class: "muted" }, t.report.unknown));

/** @param {string} title @param {Child[]} lines */
const optional = (title, lines) => lines.length > 0 && entry(title, lines);

/** @param {ReportItem} item */
function line({ content, medicine, note, was, date, source, until, ended, due, pending, upcoming, next = [] }) {
  const notes = [
    note,
    date && (upcoming ? t.report.starts(formatDate(date)) : formatDate(date)),
    was && t.care.was(was),
    until && t.care.until(formatDate(until)),
    ...next.flatMap((step) => [t.report.step(formatDate(step.date), step.prescription), step.until && t.care.until(formatDate(step.until))]),
    ended && t.care.ended(formatDate(ended)),
    due && t.report.due(formatDate(due)),
    source !== "user_stated" && t.sources[source],
    pending && t.report.pending,
  ];
  return [medicine ? h("strong", {}, medicine) : content, h("small", {}, notes.filter(Boolean).join(" · "))];
}

/** @param {Report["doses"][number]} doses */
const tally = ({ name, given, skipped, unmarked, lastMissed }) =>
  [`${name} · ${t.report.tally(given, skipped, unmarked)}`, lastMissed && h("small", {}, t.report.lastSkipped(formatDate(lastMissed)))];

/** @param {Report} report @returns {Child[]} */
function weights({ weights: all, weightLoss: loss }) {
  const points = all.map(({ date, kg }) => ({ date, amount: Number(inOwnUnit(kg)) })).reverse();
  const fall = loss && h("strong", {}, t.report.loss(loss.percent, sayWeight(loss.from.kg), formatDate(loss.from.date), sayWeight(loss.to.kg)));
  return points.length ? [[fall, readings(points, unitName())]] : [];
}

/** @param {Report["series"][number]} series */
function trend({ name, unit, points, lowest, highest }) {
  const normal = normalRange({ normal: normalOf(points) });
  const dated = (/** @type {ReportPoint} */ point) => `${flagged(point)} (${takenAt(point)})`;
  const notes = [normal && t.chart.normal(normal), lowest && highest && t.report.extremes(dated(lowest), dated(highest))];
  return [h("span", {}, `${name} ${unit} `, h("small", {}, notes.filter(Boolean).join(" · "))), readings(points)];
}

/** @param {ReportPoint} point */
const flagged = ({ bound = "", amount, flag }) => `${bound}${amount}${flag ? { low: "↓", high: "↑" }[flag] : ""}`;

/** @param {ReportPoint} point */
const takenAt = ({ date, time }) => (time ? `${date} ${time}` : date);

/** Figures side by side, each over its date. @param {ReportPoint[]} points oldest first @param {string} [unit] */
const readings = (points, unit = "") =>
  h("span", { class: "readings" }, points.map((point) => h("span", {}, `${flagged(point)} ${unit}`, h("small", {}, takenAt(point)))));
