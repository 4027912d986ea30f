// Adding and changing a memory. Both start from what it is.

import { all, get, Problem } from "../api.js";
import { fill, h } from "../dom.js";
import { editor } from "../editor.js";
import { day } from "../fields.js";
import { t } from "../i18n.js";
import { pathOf, today } from "../session.js";
import { actions, button, checkbox, choice, field, sheet, toast } from "../ui.js";
import { change, lacksDate, subjectPath } from "./fact.js";
import { showOutcome, submit } from "./outcome.js";
import { addReminder } from "./reminder.js";
import { labelOf, readKinds, readValue, recurs, slotFields } from "./slot.js";

/** @import { Child } from "../dom.js" */
/** @import { Values } from "../drafts.js" */
/** @import { Memory, Outcome, Pet, Series, SlotForm, Subject, Value } from "../types.js" */

const MAX_CONTENT = 500;
const NOTE = "note"; // stands for no slot
const ONLY_FROM_CHAT = ["plan", "deceased"];

/** @typedef {{forms: SlotForm[], series: Series[]}} Known what the fields are made from */
/** @typedef {Partial<Memory> & {subject: Subject}} Start what they start with */

/** @param {Pet} pet @param {Subject} subject @returns {Promise<Known>} */
async function load(pet, subject) {
  if (subject === "owner") return { forms: [], series: [] };
  /** @type {[SlotForm[], Series[]]} */
  const [forms, series] = await Promise.all([all("slots"), all(`${pathOf(pet)}/measurements`)]);
  const order = Object.keys(t.entry.slots).reverse();
  forms.sort((a, b) => order.indexOf(b.slot) - order.indexOf(a.slot));
  return { forms, series: series.filter(({ name }) => name !== "weight") };
}

/**
 * Asks for a new memory.
 * @param {Pet} pet
 * @param {Subject} subject
 * @param {{slot?: string, value?: Value, note?: string, title?: string, lead?: Child}} [about] if what it is has been settled, or it follows another
 */
export async function addFact(pet, subject, { slot, value, note, title, lead } = {}) {
  const known = await load(pet, subject);
  const add = async (/** @type {object[]} */ memories) => {
    const path = `${subjectPath(pet, subject)}/memories`;
    /** @type {Memory & Outcome & {items?: Memory[]} | undefined} */
    const added = await (memories.length > 1 ? submit("POST", `${path}/batch`, { memories }, answersTo) : submit("POST", path, memories[0], answersTo));
    return added && { ...added, items: added.items ?? [added] };
  };
  await sheet(title ?? t.fact.add, (close) => {
    const done = async (/** @type {Outcome & {items: Memory[]} | undefined} */ added) => {
      if (!added) return;
      const { items, receipt } = added;
      close();
      await showOutcome(items.some(lacksDate) ? { ...added, receipt: { ...receipt, text: receipt.text + t.entry.needsDate } } : added);
      if (receipt.status === "asks") scrollTo(0, 0); // where it is asked about
    };
    const extras = (/** @type {SlotForm} */ form, /** @type {HTMLElement} */ fields) => {
      const typed = () => /** @type {Values} */ (Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (fields.closest("form")))));
      return !value && [
        form.parts.includes("dose") && checkbox(t.entry.remind, "remind"),
        answers(form, close, async (answer) => done(await add(answer(typed())))),
      ];
    };
    return editor({
      label: t.save,
      record: { subject, slot, value, note },
      fields: (start) => h("div", { class: "stack" }, lead, entryFields(known, start, { settled: Boolean(slot), extras })),
      async save(_changes, _start, values) {
        const added = await add(newMemories(formOf(known, slot ?? values.what), values));
        return added && { added, remind: values.remind && values.rhythm !== "asNeeded" };
      },
      async done({ added, remind }) {
        await done(added);
        if (remind) await addReminder(pet, added.items[0].id);
      },
    });
  });
}

/** The server asks whether a weight or a last day is right, or else whether two prescriptions are both meant. @param {Problem} question @returns {Record<string, string>} */
function answersTo({ reason, field: path }) {
  if (reason !== "unlikely") return { both: t.entry.both, confirm: t.entry.onlyNew };
  return { confirm: path.endsWith(".until") ? t.entry.lastDay : t.checkin.standBy };
}

/** One memory for each kind that is ticked. A note is left for the server to read, so that no allergy hides in one. @param {SlotForm | undefined} form @param {Values} values */
function newMemories(form, values) {
  const { category, note, date, vet } = values;
  const memory = { content: contentOf(form, values), date, source: sourceOf(vet) };
  if (!form) return [{ ...memory, category }];
  const [value, kinds] = [readValue(form, values), readKinds(form, values)];
  const named = (/** @type {string} */ kind) => (kinds.includes("other") && kind !== "other" ? "" : value.name);
  const each = kinds.length ? kinds.map((kind) => ({ ...value, kind, name: named(kind) })) : [value];
  return each.map((one) => ({ ...memory, slot: form.slot, value: one, note }));
}

/**
 * The answers that need no fields.
 * @param {SlotForm} form
 * @param {() => void} close
 * @param {(answer: (values: Values) => object[]) => Promise<void>} give
 */
function answers(form, close, give) {
  const chip = (/** @type {string} */ label, /** @type {() => unknown} */ action) => button(label, action, { class: "chip dashed" });
  const leaveOpen = () => {
    close();
    toast(t.entry.leftOpen);
  };
  return form.parts.includes("none") && actions(
    form.worded && !form.parts.includes("name") && chip(labelOf(form, "yes"), () => give((values) => newMemories(form, values))),
    chip(labelOf(form, "none"), () => give((values) => {
      const kinds = readKinds(form, values).filter((kind) => kind !== "other");
      return (kinds.length ? kinds : [undefined]).map((kind) => ({ slot: form.slot, value: { none: true, kind }, source: sourceOf(values.vet) }));
    })),
    recurs(form) && chip(t.entry.undated, () => give((values) => newMemories(form, { ...values, date: "" }))),
    chip(t.entry.dontKnow, leaveOpen));
}

/** @param {Pet} pet @param {Memory} memory @param {boolean} [settled] whether what it is stays */
export async function editFact(pet, memory, settled) {
  const known = await load(pet, memory.subject);
  const medicine = memory.slot === "medication";
  await sheet(medicine ? t.care.correctTitle : t.fact.edit, (close) => editor({
    label: t.save,
    record: memory,
    fields: (record) => h("div", { class: "stack" }, medicine && h("p", { class: "notice" }, t.care.correctOrChange), entryFields(known, record, { settled })),
    save: (changes, record, values) => change(pet, record, "edit", revision(formOf(known, values.what ?? record.slot), changes, values)),
    reload: () => /** @type {Promise<Memory>} */ (get(`${subjectPath(pet, memory.subject)}/memories/${memory.id}`)),
    done(result) {
      close();
      return showOutcome(result);
    },
  }));
}

/**
 * Names only what was changed, so that a date or source nobody touched keeps its meaning.
 * @param {SlotForm | undefined} form @param {Values} changes @param {Values} values
 */
function revision(form, { vet, ...changes }, values) {
  const source = vet === undefined ? undefined : sourceOf(vet);
  const slot = "what" in changes ? (form?.slot ?? "") : undefined;
  if (!form) return { source, slot, content: changes.content, category: changes.category, date: changes.date };
  if (!Object.keys(changes).length) return { source };
  const sameWeight = form.parts.includes("kg") && !slot && !("unit" in changes); // its figure in pounds is rounded
  return { source, slot, value: { ...readValue(form, values), ...(sameWeight && { amount: undefined, unit: undefined }) }, content: contentOf(form, values), note: values.note, date: slot ? values.date : changes.date };
}

/** Refuses the opening words that a field came with, if nothing follows them. @param {SlotForm | undefined} form @param {Values} values */
function contentOf(form, { content }) {
  const lead = form && t.entry.slots[form.slot]?.lead;
  if (lead?.startsWith(content?.trim())) throw new Problem("invalid", { field: "content", reason: "required" });
  return content;
}

/** @param {string | undefined} vet the value of the checkbox */
const sourceOf = (vet) => (vet ? "vet_confirmed" : "user_stated");

/** @param {Known} known @param {string} [slot] */
const formOf = ({ forms }, slot) => forms.find((form) => form.slot === slot);

/**
 * What it is, and then the fields that such a thing has.
 * @param {Known} known
 * @param {Start} start
 * @param {{settled?: boolean, extras?: (form: SlotForm, fields: HTMLElement) => Child}} options
 */
function entryFields(known, start, { settled, extras }) {
  if (start.subject === "owner") return noteFields(start);
  const fields = h("div", { class: "stack" });
  const show = (/** @type {string} */ what) => {
    const form = formOf(known, what);
    const own = form ? formFields(known, form, start) : noteFields(start);
    fill(fields, ...own, checkbox(t.fact.byVet, "vet", start.source === "vet_confirmed"), form && extras?.(form, fields));
  };
  const chosen = start.slot ?? (start.id && NOTE);
  if (chosen) show(chosen);
  if (settled) return fields;
  const offered = known.forms.filter(({ slot }) => slot === start.slot || !ONLY_FROM_CHAT.includes(slot));
  const labels = Object.fromEntries(offered.map(({ slot, label }) => [slot, t.entry.slots[slot]?.what ?? label]));
  const what = choice(t.entry.what, "what", { ...labels, [NOTE]: t.entry.note }, chosen);
  for (const input of what.querySelectorAll("input")) input.required = true;
  what.addEventListener("change", ({ target }) => show(/** @type {HTMLInputElement} */ (target).value));
  return [what, fields];
}

/** @param {Start} start */
function noteFields({ subject, category, content, date }) {
  const categories = t.categories[subject];
  return [
    field(t.entry.parts.content, words(content, t.fact.example[subject])),
    choice(t.fact.category, "category", categories, category ?? Object.keys(categories)[0]),
    subject === "pet" && field(t.fact.when, day("date", date, { max: today() })),
  ];
}

/** @param {Known} known @param {SlotForm} form @param {Start} start */
function formFields({ series }, form, start) {
  const value = form.slot === start.slot ? { ...start.value } : { name: start.value?.name, date: start.value?.date };
  if (form.parts.includes("amount")) value.date = start.date ?? today();
  else if (!form.parts.includes("date")) value.date = start.date ?? start.value?.date ?? "";
  return [
    !form.worded && field(labelOf(form, "content"), words(start.content ?? t.entry.slots[form.slot]?.lead)),
    ...slotFields({ form, value, fresh: !start.id, following: !start.id && Boolean(start.value), series }),
    form.worded && field(t.entry.parts.note, h("input", { name: "note", value: start.slot ? start.note : start.content, maxlength: MAX_CONTENT, autocomplete: "off" })),
  ];
}

/** @param {string} [content] @param {string} [placeholder] */
const words = (content, placeholder) => h("textarea", { name: "content", rows: 2, required: true, maxlength: MAX_CONTENT, placeholder }, content);
