// The controls for words, figures and dates.

import { Problem } from "./api.js";
import { h } from "./dom.js";

/** @import { Values } from "./drafts.js" */

const MAX_TEXT = 80;

/** Reads 4.3 and 4,3 alike, but does not guess at 1,200. @param {Values} values @param {string} field */
export function readNumber(values, field) {
  const plain = values[field].normalize("NFKC").trim().replace("。", ".");
  if (!/^-?\d*[.,]?\d*$/.test(plain) || /[1-9]\d*,\d{3}$/.test(plain) || (plain && !/\d/.test(plain))) throw new Problem("invalid", { field, reason: "not_a_number" });
  return Number(plain.replace(",", "."));
}

/** @param {string} name @param {string} [value] */
export const text = (name, value, required = false) => h("input", { name, value, required, maxlength: MAX_TEXT, autocomplete: "off" });

/** @param {string} name @param {number | undefined} value @param {number} max */
export const count = (name, value, max) => h("input", { name, value: value || undefined, type: "number", inputmode: "numeric", min: 1, max });

/** A number field would drop a decimal comma. @param {string} name @param {number} [value] */
export const figure = (name, value, required = false) => h("input", { name, value, required, inputmode: "decimal", autocomplete: "off" });

/** A date that is known only to its month is shown so. @param {string} name @param {string} [value] @param {{min?: string, max?: string, required?: boolean}} [rules] */
export function day(name, value = "", { min, max, required } = {}) {
  const month = value.length === "YYYY-MM".length;
  return h("input", { name, value, required, type: month ? "month" : "date", min: min && min <= value && min, max: max && value <= max && max.slice(0, month ? value.length : undefined) });
}

/** @param {string} name @param {Record<string, string>} options labels by value @param {string} chosen */
export const select = (name, options, chosen) =>
  h("select", { name }, Object.entries(options).map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** Shows a part of a form, or hides it so that its controls hold nothing up. @param {HTMLElement} part @param {boolean} shown */
export function reveal(part, shown) {
  part.hidden = !shown;
  for (const control of part.querySelectorAll("input")) control.disabled = !shown;
}
