// One page to print, or to hold out to a vet.

import { get } from "../api.js";
import { h, icon } from "../dom.js";
import { formatDate, t } from "../i18n.js";
import { pathOf } from "../session.js";
import { button } from "../ui.js";
import { avatar, describe } from "./pets.js";

/** @import { Child } from "../dom.js" */
/** @import { Pet, Report, ReportItem } from "../types.js" */

/** @param {Pet} pet */
export async function reportView(pet) {
  /** @type {Report} */
  const report = await get(`${pathOf(pet)}/report`);
  const { count, average, poorAppetite } = report.checkins;
  return [
    h("div", { class: "spread screen-only" },
      h("a", { class: "link quiet", href: "#/memory" }, `‹ ${t.tab.memory}`),
      button([icon("report"), t.report.print], () => print(), { class: "button primary" })),
    h("article", { class: "card report" },
      h("div", { class: "spread" },
        h("div", { class: "grow" }, h("h1", {}, t.report.title(pet.name)), h("p", { class: "muted" }, `${describe(pet)} · ${formatDate(report.date)}`)),
        avatar(pet)),
      h("dl", { class: "risks" },
        entry(t.slots.allergy, report.allergies.map(line)),
        entry(t.slots.chronic_disease, report.conditions.map(line)),
        entry(t.slots.medication, report.medicines.map(line))),
      h("dl", {},
        entry(t.slots.vaccine_date, report.vaccines.map(line)),
        entry(t.slots.deworm_date, report.deworming.map(line)),
        entry(t.slots.spayed, report.spayed.map(line)),
        entry(t.slots.diet_brand, report.diet.map(line)),
        entry(t.slots.weight, report.weights.map(({ date, kg }) => [`${kg} ${t.checkin.kg}`, h("small", {}, formatDate(date))])),
        entry(t.report.events, report.events.map(line)),
        entry(t.report.checkins, average === null ? [] : [t.report.summary(count, average, poorAppetite)])),
      h("small", {}, t.report.footnote)),
  ];
}

/** An empty entry says so, since a vet would read a missing one as "none". @param {string} title @param {Child[]} lines */
const entry = (title, lines) =>
  h("div", {},
    h("dt", {}, title),
    lines.length ? lines.map((content) => h("dd", {}, content)) : h("dd", { class: "muted" }, t.report.unknown));

/** @param {ReportItem} item */
function line({ content, date, source, until, due, pending }) {
  const notes = [
    date && formatDate(date),
    until && `${t.fact.validUntil} ${formatDate(until)}`,
    due && t.report.due(formatDate(due)),
    source !== "user_stated" && t.sources[source],
    pending && t.report.pending,
  ];
  return [content, h("small", {}, notes.filter(Boolean).join(" · "))];
}
