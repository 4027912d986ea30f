// The fields of a prescription. They show every part of it and give it back whole, so that it inherits nothing unseen.

import { h } from "../dom.js";
import { count, figure, readNumber, reveal, text } from "../fields.js";
import { t } from "../i18n.js";
import { checkbox, choice, field } from "../ui.js";
import { readWeekdays, weekdaysField } from "./schedule.js";

/** @import { Values } from "../drafts.js" */
/** @import { Value } from "../types.js" */

const MAX_PER_DAY = 24;
const MAX_EVERY_DAYS = 3660;

/** @param {Value} value */
const rhythmOf = ({ asNeeded, weekdays, everyDays = 0 }) => (asNeeded ? "asNeeded" : weekdays ? "weekdays" : everyDays > 1 ? "days" : "daily");

/** How many doses a day it says, if it does. @param {Value} value */
export const perDayOf = ({ perDay, times, doses, everyDays }) => perDay || times?.length || doses?.length || (everyDays === 1 ? 1 : undefined);

/** How much and how often. @param {Value} value */
export function prescriptionFields(value) {
  const words = t.entry.parts;
  const began = rhythmOf(value);
  const rhythm = choice(words.rhythm, "rhythm", t.entry.rhythms, began);
  const [perDay, interval] = [count("perDay", perDayOf(value), MAX_PER_DAY), count("everyDays", began === "days" ? value.everyDays : undefined, MAX_EVERY_DAYS)];
  const dose = field(words.dose, text("dose", value.dose));
  const everyDays = field(words.everyDays, Object.assign(interval, { required: true }));
  const minHours = field(words.minHours, figure("minHours", value.minHours));
  const [weekdays, uneven] = [weekdaysField(value.weekdays), checkbox(words.uneven, "uneven", Boolean(value.doses))];
  const slots = Array.from({ length: MAX_PER_DAY }, (_, i) => ({
    time: h("div", {}, h("input", { name: `time${i}`, type: "time", value: value.times?.[i], "aria-label": t.entry.nthTime(i + 1), "data-field": "times" })),
    dose: h("div", {}, Object.assign(text(`dose${i}`, value.doses?.[i] ?? value.dose, true), { ariaLabel: t.entry.nthDose(i + 1), placeholder: t.entry.nthDose(i + 1) })),
  }));
  const times = h("fieldset", { class: "field hours" }, h("legend", {}, words.times), slots.flatMap((slot) => [slot.time, slot.dose]));
  const element = h("div", { class: "stack" }, dose, rhythm, weekdays, h("div", { class: "pair fluid" }, everyDays, field(words.perDay, perDay), minHours), times, uneven);

  function arrange() {
    const how = /** @type {HTMLInputElement} */ (rhythm.querySelector(":checked")).value;
    const doses = how === "asNeeded" ? 0 : Number(perDay.value);
    const each = doses > 1 && Boolean(uneven.querySelector(":checked"));
    perDay.required = how === "daily" && began !== "daily"; // left blank, it would say nothing, and the old days would stand
    /** @type {HTMLElement} */ (perDay.previousElementSibling).textContent = how === "asNeeded" ? words.mostPerDay : words.perDay;
    reveal(dose, !each);
    reveal(everyDays, how === "days");
    reveal(weekdays, how === "weekdays");
    reveal(minHours, how === "asNeeded" || Boolean(value.minHours));
    reveal(uneven, doses > 1);
    times.hidden = !doses;
    slots.forEach((slot, i) => {
      reveal(slot.time, i < doses);
      reveal(slot.dose, i < doses && each);
    });
  }
  for (const event of ["input", "change"]) element.addEventListener(event, arrange);
  arrange();
  return element;
}

/** Every part that the fields show, and the others as empty. @param {Values} values @returns {Value} */
export function readPrescription(values) {
  const { rhythm, dose, uneven } = values;
  const perDay = Number(values.perDay);
  const each = (/** @type {string} */ part) => Array.from({ length: rhythm === "asNeeded" ? 0 : perDay }, (_, i) => values[part + i]).filter(Boolean);
  const doses = uneven && perDay > 1 ? each("dose") : [];
  return {
    dose: doses.length ? "" : dose, doses, perDay, times: each("time"),
    everyDays: rhythm === "days" ? Number(values.everyDays) : 0,
    weekdays: rhythm === "weekdays" ? readWeekdays(values) : [],
    asNeeded: rhythm === "asNeeded",
    minHours: readNumber(values, "minHours"),
  };
}
