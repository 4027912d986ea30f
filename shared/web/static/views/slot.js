// The fields of a slot, and the value that they make. The server says which parts
// a slot has, so one whose parts are all here needs no code of its own.

import { h } from "../dom.js";
import { day, figure, readNumber, select, text } from "../fields.js";
import { t, word } from "../i18n.js";
import { today } from "../session.js";
import { checkbox, choice, field } from "../ui.js";
import { weightControls } from "../weight.js";
import { prescriptionFields, readPrescription } from "./prescription.js";

/** @import { Child } from "../dom.js" */
/** @import { Values } from "../drafts.js" */
/** @import { Series, SlotForm, Value } from "../types.js" */

const FIGURES = ["everyDays", "amount", "low", "high"];

/**
 * @typedef {object} Asking
 * @property {SlotForm} form
 * @property {Value} value what the fields start with
 * @property {boolean} fresh whether it is a new memory, for which more than one kind may be chosen
 * @property {boolean} following whether it starts from an earlier one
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
  const name = text("name", value.name, !has("kind"));
  name.readOnly = has("dose") && asking.following; // another name would be another medicine
  const [amount, unit] = has("kg") ? weightControls("amount", "unit", value.kg, true) : [figure("amount", value.amount, true), text("unit", value.unit)];
  return [
    has("none") && !has("name") && !asking.fresh && checkbox(labelOf(form, "none"), "none", value.none),
    has("kind") && kinds(asking),
    ask("name", () => name),
    has("name") && has("unit") && suggestions(asking.series, name, unit),
    has("dose") && prescriptionFields(value),
    has("bound") ? h("div", { class: "pair bounded" }, ask("bound", () => select("bound", t.entry.bounds, value.bound ?? "")), ask("amount", () => amount), ask("unit", () => unit))
      : pair(ask("amount", () => amount), ask("unit", () => unit)),
    pair(ask("low", () => figure("low", value.low)), ask("high", () => figure("high", value.high))),
    pair(
      field(labelOf(form, "date"), day("date", value.date, { max: has("dose") ? undefined : today(), required: recurs(form) || has("amount") })),
      ask("until", () => day("until", value.until)) || ask("time", () => h("input", { name: "time", type: "time", value: value.time }))),
    recurs(form) && pair(ask("everyDays", () => interval(value.everyDays)), ask("due", () => day("due", value.due))),
  ];
}

/** Every part of the value that the fields hold, a blank one as empty. @param {SlotForm} form @param {Values} values @returns {Value} */
export function readValue({ parts }, values) {
  /** @type {Record<string, unknown>} */
  const value = {};
  for (const part of parts.filter((each) => each in values)) value[part] = FIGURES.includes(part) ? readNumber(values, part) : values[part];
  if ("none" in value) value.none = Boolean(value.none);
  return parts.includes("dose") ? { ...value, ...readPrescription(values) } : value;
}

/** The kinds that are ticked, where several may be. @param {SlotForm} form @param {Values} values */
export const readKinds = (form, values) => form.kinds.filter((kind) => values[`kind-${kind}`]);

const interval = (days = 0) => select("everyDays", { [days]: t.entry.days(days), ...t.entry.intervals, 0: t.entry.usual }, String(days));

/** @param {Asking} asking */
function kinds({ form, value, fresh }) {
  const labels = Object.fromEntries(form.kinds.map((kind) => [kind, word(t.entry.kinds, kind)]));
  const element = choice(labelOf(form, "kind"), "kind", labels, value.kind);
  if (fresh) for (const input of element.querySelectorAll("input")) Object.assign(input, { type: "checkbox", name: `kind-${input.value}` });
  return element;
}

/** Offers the names of the pet's series, each of which brings its unit. @param {Series[]} series @param {HTMLInputElement} name @param {{value: string}} unit */
function suggestions(series, name, unit) {
  name.setAttribute("list", "series");
  name.addEventListener("change", () => (unit.value ||= series.find((each) => each.name === name.value)?.unit ?? ""));
  return h("datalist", { id: "series" }, series.map((each) => h("option", { value: each.name })));
}
