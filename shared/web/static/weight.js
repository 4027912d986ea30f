// Weights are stored in kilograms, and shown in the unit that this person last used.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { session } from "./session.js";

const UNITS = { kg: { kg: 1, decimals: 3 }, jin: { kg: 0.5, decimals: 3 }, lb: { kg: 0.45359237, decimals: 2 }, g: { kg: 0.001, decimals: 0 } };

export const weightUnit = () => session.me.weightUnit ?? "kg";

export const unitName = () => t.weightUnits[weightUnit()];

/** The figure in this person's unit. @param {number} kg */
export function inOwnUnit(kg) {
  const unit = UNITS[weightUnit()];
  return Number((kg / unit.kg).toFixed(unit.decimals));
}

/** @param {number} kg */
export const sayWeight = (kg) => `${inOwnUnit(kg)} ${unitName()}`;

/** @template {{amount: number}} P @param {P[]} points in kilograms */
export const pointsInOwnUnit = (points) => points.map((point) => ({ ...point, amount: inOwnUnit(point.amount) }));

/** @param {string} name */
export const unitSelect = (name) =>
  h("select", { name }, Object.entries(t.weightUnits).map(([value, label]) => h("option", { value, selected: value === weightUnit() }, label)));

/**
 * A weight and its unit. A number field would drop a decimal comma.
 * @param {string} name @param {string} unit the name of the second control @param {number} [kg]
 */
export const weightControls = (name, unit, kg, required = false) =>
  [h("input", { name, value: kg && inOwnUnit(kg), required, inputmode: "decimal", autocomplete: "off", "data-unit": unit, "data-field": "kg" }), unitSelect(unit)];
