// The fields of a slot, and the value that they make. The server says which parts
// a slot has, so one whose parts are all here needs no code of its own.

import { Problem } from "../api.js";
import { h } from "../dom.js";
import { t, word } from "../i18n.js";
import { today } from "../session.js";
import { checkbox, choice, field } from "../ui.js";
import { weightControls } from "../weight.js";

/** @import { Child } from "../dom.js" */
/** @import { Values } from "../drafts.js" */
/** @import { Series, SlotForm, Value } from "../types.js" */

const MAX_TEXT = 80;
const MAX_PER_DAY = 24;
const MAX_EVERY_DAYS = 3660;
const FIGURES = ["perDay", "everyDays", "amount", "low", "high"];

/**
 * @typedef {object} Asking
 * @property {SlotForm} form
 * @property {Value} value what the fields start with
 * @property {boolean} fresh whether it is a new memory, for which more than one kind may be chosen
 * @property {Series[]} series whose names are offered, so that a reading joins its own
 */

/** What a slot calls one of its parts. @param {SlotForm} form @param {string} part */
export const labelOf = ({ slot }, part) => t.entry.slots[slot]?.[part] ?? word(t.entry.parts, part);

/** Whether this is care that comes due again. @param {SlotForm} form */
export const recurs = ({ parts }) => parts.includes("due");

/** @param {Asking} asking @returns {Child[]} */
export function slotFields(asking) {
  const { form, value } = asking;
  const has = (/** @type {string} */ part) => form.parts.includes(part);
  const ask = (/** @type {string} */ part, /** @type {() => HTMLElement} */ control) => has(part) && field(labelOf(form, part), control());
  const pair = (/** @type {(HTMLElement | false)[]} */ ...fields) => (fields.every(Boolean) ? h("div", { class: "pair" }, fields) : fields.find(Boolean));
  const perDay = count("perDay", value.perDay || value.times?.length, MAX_PER_DAY);
  const name = text("name", value.name, !has("kind"));
  const [amount, unit] = has("kg") ? weightControls("amount", "unit", value.kg, true) : [figure("amount", value.amount, true), text("unit", value.unit)];
  return [
    has("none") && !has("name") && !asking.fresh && checkbox(labelOf(form, "none"), "none", value.none),
    has("kind") && kinds(asking),
    ask("name", () => name),
    has("name") && has("unit") && suggestions(asking.series, name, unit),
    ask("dose", () => text("dose", value.dose)),
    has("perDay") && pair(ask("perDay", () => perDay), ask("everyDays", () => count("everyDays", value.everyDays, MAX_EVERY_DAYS))),
    has("times") && times(form, perDay, value.times ?? []),
    pair(ask("amount", () => amount), ask("unit", () => unit)),
    pair(ask("low", () => figure("low", value.low)), ask("high", () => figure("high", value.high))),
    pair(field(labelOf(form, "date"), day("date", value.date, { max: today(), required: recurs(form) || has("amount") })), ask("until", () => day("until", value.until))),
    recurs(form) && pair(ask("everyDays", () => interval(value.everyDays)), ask("due", () => day("due", value.due))),
  ];
}

/** Every part of the value that the fields hold, a blank one as empty. @param {SlotForm} form @param {Values} values @returns {Value} */
export function readValue({ parts }, values) {
  /** @type {Record<string, unknown>} */
  const value = {};
  for (const part of parts.filter((each) => each in values)) value[part] = FIGURES.includes(part) ? readNumber(values, part) : values[part];
  if ("none" in value) value.none = Boolean(value.none);
  if (parts.includes("times")) value.times = Array.from({ length: Number(value.perDay) }, (_, i) => values[`time${i}`]).filter(Boolean);
  return value;
}

/** The kinds that are ticked, where several may be. @param {SlotForm} form @param {Values} values */
export const readKinds = (form, values) => form.kinds.filter((kind) => values[`kind-${kind}`]);

/** Reads 4.3 and 4,3 alike, but does not guess at 1,200. @param {Values} values @param {string} field */
export function readNumber(values, field) {
  const plain = values[field].normalize("NFKC").trim().replace("。", ".");
  if (!/^-?\d*[.,]?\d*$/.test(plain) || /[1-9]\d*,\d{3}$/.test(plain) || (plain && !/\d/.test(plain))) throw new Problem("invalid", { field, reason: "not_a_number" });
  return Number(plain.replace(",", "."));
}

/** @param {string} name @param {string} [value] */
const text = (name, value, required = false) => h("input", { name, value, required, maxlength: MAX_TEXT, autocomplete: "off" });

/** @param {string} name @param {number | undefined} value @param {number} max */
const count = (name, value, max) => h("input", { name, value: value || undefined, type: "number", inputmode: "numeric", min: 1, max });

/** A number field would drop a decimal comma. @param {string} name @param {number} [value] */
export const figure = (name, value, required = false) => h("input", { name, value, required, inputmode: "decimal", autocomplete: "off" });

/** A date that is known only to its month is shown so. @param {string} name @param {string} [value] @param {{min?: string, max?: string, required?: boolean}} [rules] */
export function day(name, value = "", { min, max, required } = {}) {
  const month = value.length === "YYYY-MM".length;
  return h("input", { name, value, required, type: month ? "month" : "date", min: min && min <= value && min, max: max && value <= max && max.slice(0, month ? value.length : undefined) });
}

/** @param {string} name @param {Record<string, string>} options labels by value @param {string} chosen */
const select = (name, options, chosen) =>
  h("select", { name }, Object.entries(options).map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

const interval = (days = 0) => select("everyDays", { [days]: t.entry.days(days), ...t.entry.intervals, 0: t.entry.usual }, String(days));

/** @param {Asking} asking */
function kinds({ form, value, fresh }) {
  const labels = Object.fromEntries(form.kinds.map((kind) => [kind, word(t.entry.kinds, kind)]));
  const element = choice(labelOf(form, "kind"), "kind", labels, value.kind);
  if (fresh) for (const input of element.querySelectorAll("input")) Object.assign(input, { type: "checkbox", name: `kind-${input.value}` });
  return element;
}

/** One time field for each dose of the day. @param {SlotForm} form @param {HTMLInputElement} perDay @param {string[]} known */
function times(form, perDay, known) {
  const inputs = Array.from({ length: MAX_PER_DAY }, (_, i) => h("input", { name: `time${i}`, type: "time", value: known[i], "aria-label": t.entry.nthTime(i + 1) }));
  const element = h("fieldset", { class: "field hours" }, h("legend", {}, labelOf(form, "times")), inputs);
  const follow = () => {
    inputs.forEach((input, i) => (input.hidden = i >= Number(perDay.value)));
    element.hidden = !Number(perDay.value);
  };
  for (const event of ["input", "change"]) perDay.addEventListener(event, follow);
  follow();
  return element;
}

/** Offers the names of the pet's series, each of which brings its unit. @param {Series[]} series @param {HTMLInputElement} name @param {{value: string}} unit */
function suggestions(series, name, unit) {
  name.setAttribute("list", "series");
  name.addEventListener("change", () => (unit.value ||= series.find((each) => each.name === name.value)?.unit ?? ""));
  return h("datalist", { id: "series" }, series.map((each) => h("option", { value: each.name })));
}
