// Changing one memory, and the marks that it is listed with.

import { call, is, withQuery } from "../api.js";
import { h, icon } from "../dom.js";
import { formatDate, t, word } from "../i18n.js";
import { pathOf, session, today } from "../session.js";
import { confirmed } from "../ui.js";
import { showOutcome } from "./outcome.js";

/** @import { Memory, Outcome, Pet, Subject } from "../types.js" */

const SAFETY_SLOTS = ["allergy", "chronic_disease", "medication"];
const RECURRING_SLOTS = ["vaccine_date", "deworm_date"];

/** @typedef {"confirm" | "edit" | "delete" | "undo"} Action */

/** @type {Record<Action, ["POST" | "PUT" | "DELETE", string]>} */
const ROUTES = { confirm: ["POST", "/confirm"], edit: ["PUT", ""], delete: ["DELETE", ""], undo: ["POST", "/undo"] };

/** @param {Pet} pet @param {Subject} subject */
export const subjectPath = (pet, subject) => (subject === "pet" ? pathOf(pet) : "me");

/** Whether forgetting this could hurt the animal. @param {Pick<Memory, "slot" | "value" | "ended">} memory */
export const isRisk = ({ slot = "", value, ended }) => SAFETY_SLOTS.includes(slot) && !ended && !value?.none && !value?.stopped;

/** Whether this is care that comes due again, but nothing says when. @param {Pick<Memory, "slot" | "value">} memory */
export const lacksDate = ({ slot = "", value = {} }) => RECURRING_SLOTS.includes(slot) && !value.none && !value.date && !value.due;

/** The day that a memory is about. For care, the day it was mentioned would pass for the day it was done. @param {Memory} memory */
export const dateOf = ({ slot = "", value = {}, date }) =>
  ([...RECURRING_SLOTS, "spayed"].includes(slot) && !value.none && !value.date ? t.fact.noDate : formatDate(date));

/**
 * Changes the version of a memory that the owner is looking at, asking first if
 * it is sensitive. Returns the result, or nothing if they thought better of it.
 * @param {Pet} pet
 * @param {Memory} memory
 * @param {Action} action
 * @param {object} [body]
 * @returns {Promise<Outcome | undefined>}
 */
export async function change(pet, memory, action, body) {
  // Vouching for a fact, bringing one back, taking back a death and rejecting a proposal take nothing away.
  const harmless = action === "confirm" || memory.status === "deleted" || memory.slot === "deceased" || (action === "delete" && memory.status === "pending" && !isRisk(memory));
  if (memory.sensitive && !harmless) {
    const warning = [h("blockquote", {}, memory.content), h("p", {}, isRisk(memory) ? t.fact.riskWarning : t.fact.sensitiveWarning)];
    if (!(await confirmed(t.fact.sure, warning, t.fact.do[action]))) return undefined;
  }
  const [method, suffix] = ROUTES[action];
  const path = `${subjectPath(pet, memory.subject)}/memories/${memory.id}${suffix}`;
  try {
    return await call(method, withQuery(path, { version: memory.version, confirm: memory.sensitive || harmless }), body);
  } catch (error) {
    // The fact that it replaced, or what it used to be, may be the sensitive one.
    if (is(error, "confirmation_required")) return change(pet, { ...memory, sensitive: true }, action, body);
    if (is(error, "conflict")) await session.refresh();
    throw error;
  }
}

/** Changes a memory and shows the outcome. @param {Pet} pet @param {Memory} memory @param {Action} action */
export const act = (pet, memory, action) => change(pet, memory, action).then(showOutcome);

/** @param {Memory} memory */
export const tags = (memory) => [
  memory.slot && h("span", { class: isRisk(memory) ? "tag risk" : "tag" }, word(t.slots, memory.slot)),
  memory.status === "active" && lacksDate(memory) && h("span", { class: "tag risk" }, t.fact.needsDate),
  memory.source === "vet_confirmed" && h("span", { class: "tag good" }, icon("check"), t.sources.vet_confirmed),
  memory.source === "inferred" && h("span", { class: "tag" }, t.sources.inferred),
  memory.ended && h("span", { class: "tag" }, t.care.finished),
  memory.slot === "medication" && memory.date > today() && h("span", { class: "tag" }, t.care.upcoming),
  memory.status !== "active" && !memory.ended && h("span", { class: "tag" }, word(t.statuses, memory.status)),
];
