// One memory: where it came from, its history, and the ways to change it.

import { all, call, is, withQuery } from "../api.js";
import { h, icon } from "../dom.js";
import { formatDate, formatTime, t, word } from "../i18n.js";
import { pathOf, session, today } from "../session.js";
import { actions, button, checkbox, choice, confirmed, field, form, sheet, toast } from "../ui.js";

/** @import { LogEntry, Memory, Pet, Subject } from "../types.js" */

const MAX_CONTENT = 500;
const SAFETY_SLOTS = ["allergy", "chronic_disease", "medication"];

/** @typedef {"confirm" | "edit" | "delete" | "undo"} Action */

/** @type {Record<Action, ["POST" | "PUT" | "DELETE", string]>} */
const ROUTES = { confirm: ["POST", "/confirm"], edit: ["PUT", ""], delete: ["DELETE", ""], undo: ["POST", "/undo"] };

/** @param {Pet} pet @param {Subject} subject */
export const subjectPath = (pet, subject) => (subject === "pet" ? pathOf(pet) : "me");

/** Whether forgetting this could hurt the animal. @param {Pick<Memory, "slot" | "value">} memory */
export const isRisk = ({ slot = "", value }) => SAFETY_SLOTS.includes(slot) && !value?.none;

/**
 * Changes the version of a memory that the owner is looking at, asking first if
 * it is sensitive. Returns the result, or nothing if they thought better of it.
 * @param {Pet} pet
 * @param {Memory} memory
 * @param {Action} action
 * @param {object} [body]
 * @returns {Promise<Memory | undefined>}
 */
export async function change(pet, memory, action, body) {
  // Vouching for a fact, bringing one back and rejecting a proposal take nothing away.
  const harmless = action === "confirm" || memory.status === "deleted" || (action === "delete" && memory.status === "pending" && !isRisk(memory));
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
export async function act(pet, memory, action) {
  const result = await change(pet, memory, action);
  if (result) await report(pet, result, t.fact.done[action], action !== "undo");
}

/** @param {Pet} pet @param {Memory} result @param {string} text */
async function report(pet, result, text, undoable = true) {
  await session.refresh();
  toast(text, undoable ? () => act(pet, result, "undo") : undefined);
}

/** @param {Memory} memory */
export const tags = (memory) => [
  memory.slot && h("span", { class: isRisk(memory) ? "tag risk" : "tag" }, word(t.slots, memory.slot)),
  memory.source === "vet_confirmed" && h("span", { class: "tag good" }, icon("check"), t.sources.vet_confirmed),
  memory.source === "inferred" && h("span", { class: "tag" }, t.sources.inferred),
  memory.status !== "active" && h("span", { class: "tag" }, word(t.statuses, memory.status)),
];

/** @param {Pet} pet @param {Memory} memory */
export async function showFact(pet, memory) {
  /** @type {LogEntry[]} */
  const history = await all(`${subjectPath(pet, memory.subject)}/events`, { memoryId: memory.id });
  const live = memory.status !== "deleted" && memory.status !== "outdated";
  const detail = (/** @type {string} */ term, /** @type {string} */ text) => h("div", {}, h("dt", {}, term), h("dd", {}, text));
  await sheet(word({ ...t.categories.pet, ...t.categories.owner }, memory.category), (close) => {
    const offer = (/** @type {Action} */ action, /** @type {string} */ label, className = "button") =>
      button(label, () => {
        close();
        return action === "edit" ? editFact(pet, memory) : act(pet, memory, action);
      }, { class: className });
    return [
      h("p", { class: "statement" }, memory.content),
      h("div", { class: "tags" }, tags(memory)),
      memory.quote && h("blockquote", {}, h("small", {}, t.fact.quote), memory.quote),
      h("dl", { class: "details" },
        detail(t.fact.date, formatDate(memory.date)),
        detail(t.fact.origin, word(t.origins, memory.origin)),
        detail(t.fact.source, word(t.sources, memory.source)),
        memory.validUntil && detail(t.fact.validUntil, formatDate(memory.validUntil)),
        memory.value?.until && detail(t.fact.validUntil, formatDate(memory.value.until))),
      actions(
        live && offer("confirm", t.fact.do.confirm, "button primary"),
        live && offer("edit", t.edit),
        memory.status !== "deleted" && offer("delete", t.fact.do.delete, "button danger")),
      h("div", { class: "spread" }, h("h3", {}, t.fact.history), offer("undo", t.fact.undoLast, "link")),
      h("ol", { class: "timeline" }, history.map(historyEntry)),
    ];
  });
}

/** @param {LogEntry} entry */
function historyEntry({ action, at, origin, before, after }) {
  const reworded = before && before.content !== after.content;
  return h("li", {},
    h("strong", {}, word(t.actions, action)),
    (reworded || !before) && h("p", {}, reworded && [h("s", {}, before.content), " → "], after.content),
    h("small", {}, `${formatTime(at)} · ${word(t.origins, origin)}`));
}

/** @param {Partial<Memory> & {subject: Subject}} memory @param {string} [example] */
function fields({ subject, category, content, date, source }, example) {
  const categories = t.categories[subject];
  return [
    field(t.fact.content, h("textarea", { name: "content", rows: 3, required: true, maxlength: MAX_CONTENT, autofocus: true, placeholder: example }, content)),
    category !== undefined && choice(t.fact.category, "category", categories, category),
    subject === "pet" && field(t.fact.when, h("input", { name: "date", type: "date", value: date, max: date && date > today() ? date : today() })),
    subject === "pet" && checkbox(t.fact.byVet, "vet", source === "vet_confirmed"),
  ];
}

/** Sends only what was changed, so that a date or source nobody touched keeps its meaning. @param {Pet} pet @param {Memory} memory */
function editFact(pet, memory) {
  return sheet(t.fact.edit, (close) => form(t.save, async ({ content, category, date, vet }) => {
    const sourceChanged = Boolean(vet) !== (memory.source === "vet_confirmed") && memory.subject === "pet";
    const result = await change(pet, memory, "edit", {
      content,
      category,
      date: date && date !== memory.date ? date : undefined,
      source: sourceChanged ? sourceOf(vet) : undefined,
    });
    if (!result) return;
    close();
    await report(pet, result, t.fact.done.edit);
  }, fields(memory)));
}

/** @param {string | undefined} vet the value of the checkbox */
const sourceOf = (vet) => (vet ? "vet_confirmed" : "user_stated");

/**
 * Asks for a new memory, or with a slot for the answer that fills it.
 * @param {Pet} pet
 * @param {Subject} subject
 * @param {keyof typeof t.gaps} [slot]
 */
export function addFact(pet, subject, slot) {
  const gap = slot && t.gaps[slot];
  return sheet(gap ? gap.question : t.fact.add, (close) => {
    const add = async (/** @type {Record<string, string>} */ { content, category, date, vet }) => {
      /** @type {Memory} */
      const memory = await call("POST", `${subjectPath(pet, subject)}/memories`, {
        content, slot, date: date || undefined, source: sourceOf(vet),
        category: category ?? (slot === "diet_brand" ? "diet" : "health"),
      });
      close();
      await report(pet, memory, t.chat.remembered + memory.content);
    };
    const category = gap ? undefined : Object.keys(t.categories[subject])[0];
    const element = form(t.save, add, fields({ subject, category }, gap ? gap.example : t.fact.example[subject]));
    const input = /** @type {HTMLTextAreaElement} */ (element.elements.namedItem("content"));
    const suggest = (/** @type {string} */ answer) => button(answer, () => input.setRangeText(answer, 0, input.value.length), { class: "chip" });
    return [gap && h("div", { class: "tags" }, gap.answers.map(suggest)), element];
  });
}
