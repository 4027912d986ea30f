// One dose, or one occurrence of another reminder: marking it, putting it off, and what is known of it.

import { all, call, is, newId } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { caresFor, consents, pathOf, petWith, today, zoneOf } from "../session.js";
import { actions, button, choice, confirmed, empty, field, form, paged, sheet } from "../ui.js";
import { addDays, clockOf, HOUR_MS, instantAt, MINUTE_MS, wallClock } from "../time.js";
import { settle, showOutcome, submit } from "./outcome.js";
import { shortDate, weekDate } from "./schedule.js";

/** @import { Child } from "../dom.js" */
/** @import { Medicine, Occurrence, Outcome, Pet, Question, Status } from "../types.js" */

/** Enough to mark it. One with no `due` is a dose that no reminder asked for. @typedef {Pick<Occurrence, "petId" | "text"> & Partial<Occurrence>} Aim */
/** @typedef {{status?: Status, at?: string, dose?: string, note?: string, extra?: boolean, requestId?: string}} Marking */

const EARLY_MS = 3 * HOUR_MS; // a mark this far ahead is probably a tap on the wrong row
const LATE_MS = HOUR_MS; // one this far behind may be for a dose that was given on time
const DELAYS = [30, 60, 120]; // minutes
const LOG_DAYS = 30;
const MAX_NOTE = 200;
const MAX_DOSE = 80;

/** A time by the pet's clock, with its date unless that is `day`. @param {string} time RFC 3339, in the pet's zone @param {string} day */
const timeOn = (time, day) => (time.startsWith(day) ? clockOf(time) : `${shortDate(time.slice(0, 10))} ${clockOf(time)}`);

/** @param {Aim} aim */
const routeOf = ({ petId, memoryId, reminderId }) => `pets/${petId}/${memoryId ? `medicines/${memoryId}/doses` : `reminders/${reminderId}/log`}`;

/** Marks the version that the owner saw. @param {Aim} aim @param {Marking} marking @returns {Promise<Outcome | undefined>} */
export const mark = (aim, marking) =>
  submit("POST", routeOf(aim), { due: aim.due, version: aim.version, ...marking }, ({ reason }) => ({ confirm: reason === "too_soon" ? t.today.givenAnyway : t.today.given }));

/** Marks it as done, asking first if that is far from its time. @param {Aim & {due: string}} aim */
export async function give(aim) {
  const late = Date.now() - Date.parse(aim.due);
  if (late > LATE_MS && aim.memoryId) return giveInDetail(aim);
  const early = -late > EARLY_MS;
  if (early && !(await confirmed(t.today.early(clockOf(aim.due)), t.today.earlyWarning(aim.text), t.today.doneEarly))) return undefined;
  return mark(aim, { status: "done" });
}

/**
 * Opens a sheet for one write, and gives its outcome if it was made.
 * @param {string} title
 * @param {(finish: (write: Promise<Outcome | undefined>) => Promise<void>) => Child} build
 */
async function writeIn(title, build) {
  /** @type {Promise<Outcome | undefined> | undefined} the owner may close the sheet while it is on its way */
  let made;
  await sheet(title, (close) => build(async (write) => {
    made = write;
    try {
      if (await write) close();
    } catch (error) {
      made = undefined;
      if (!is(error, "conflict")) throw error;
      made = write; // nothing in the sheet could put that right
      close();
    }
  }));
  return made;
}

/** @param {string} [note] */
const noteField = (note, required = false) =>
  field(t.today.note, h("input", { name: "note", value: note, required, maxlength: MAX_NOTE, placeholder: t.today.noteExample, autocomplete: "off" }));

/** Asks when it was given, and how it went. @param {Aim} aim */
export function giveInDetail(aim) {
  const { due, memoryId } = aim;
  const zone = zoneOf(petWith(aim.petId));
  const late = due ? Date.now() - Date.parse(due) : 0;
  const requestId = newId();
  const when = choice(t.today.when, "when", {
    ...(due && late > 0 && { due: t.today.onTime(timeOn(due, today(petWith(aim.petId)))) }), now: t.today.justNow, other: t.today.otherTime,
  }, late > LATE_MS ? undefined : "now");
  for (const input of when.querySelectorAll("input")) input.required = true;
  const time = h("input", { name: "at", type: "datetime-local", required: true, disabled: true, value: wallClock(late > 0 ? Date.parse(String(due)) : Date.now(), zone) });
  const other = Object.assign(field(t.today.otherTime, time), { hidden: true });
  when.addEventListener("change", ({ target }) => (other.hidden = time.disabled = /** @type {HTMLInputElement} */ (target).value !== "other"));
  return writeIn(memoryId ? t.today.whenGiven : t.today.whenDone, (finish) => form(memoryId ? t.today.given : t.today.done, ({ when: chosen, at, dose, note }) => {
    const moment = { due, now: new Date().toISOString(), other: at && instantAt(at, zone) }[chosen];
    return finish(mark(aim, { status: "done", at: moment, dose, note, extra: !due, requestId }));
  }, h("p", { class: "statement" }, aim.text), when, other,
  consents() && memoryId && field(t.today.otherDose, h("input", { name: "dose", maxlength: MAX_DOSE, placeholder: aim.dose, autocomplete: "off" })),
  consents() && noteField()));
}

/** Adds a note to what is marked already. @param {Occurrence} marked */
export const annotate = (marked) => writeIn(t.today.addNote, (finish) =>
  form(t.save, ({ note }) => finish(mark(marked, { status: marked.status, note })), h("p", { class: "statement" }, marked.text), noteField(marked.note, true)));

/** @param {Occurrence} occurrence */
export function putOff({ petId, reminderId, text, due }) {
  const zone = zoneOf(petWith(petId));
  const from = Math.max(Date.now(), Date.parse(due));
  return writeIn(t.today.putOffTitle, (finish) => {
    const until = (/** @type {string} */ to) => finish(call("POST", `pets/${petId}/reminders/${reminderId}/later`, { due, to }));
    return [
      h("p", { class: "statement" }, `${clockOf(due)} ${text}`),
      actions(DELAYS.map((minutes) => from + minutes * MINUTE_MS).map((to) =>
        button(t.today.until(clockOf(wallClock(to, zone))), () => until(new Date(to).toISOString()), { class: "chip" }))),
      form(t.today.putOff, ({ to }) => until(instantAt(to, zone)),
        field(t.today.otherTime, h("input", { name: "to", type: "datetime-local", required: true, value: wallClock(from + HOUR_MS, zone) }))),
    ];
  });
}

/** Who marked it and when, and also when it was given if that was another time. @param {Occurrence} marked */
export function signature({ by, at, markedAt = "", date, due }) {
  if (at && Date.parse(markedAt) - Date.parse(at) > LATE_MS) return [by, t.today.markedLater(timeOn(at, date), timeOn(markedAt, date))].filter(Boolean).join(" · ");
  return [by, timeOn(at && at !== due ? at : markedAt, date)].filter(Boolean).join(" · ");
}

/** @param {string} [note] */
export const noteOf = (note) => note && h("span", { class: "dose-note" }, note);

/** The marks that were taken back. @param {Occurrence} occurrence */
export const traces = ({ takenBack = [], date }) => takenBack.map(({ status, markedBy, markedAt, by, at }) =>
  h("small", { class: "trace" }, t.today.takenBack(markedBy, timeOn(markedAt, date), t.today.marked[status], by, timeOn(at, date))));

/** How long ago the last dose was given, and by whom. @param {Occurrence} last */
export function lastGiven({ petId, at = "", by }) {
  const minutes = Math.max(Math.floor((Date.now() - Date.parse(at)) / MINUTE_MS), 0);
  return [t.today.last(t.today.ago(Math.floor(minutes / 60), minutes % 60)), timeOn(at, today(petWith(petId))), by].filter(Boolean).join(" · ");
}

/** A stop or a change that waits for the owner's word, with its answers. @param {Question & {petId: string}} about */
export function question({ petId, question: text, questionId }) {
  if (!questionId) return false;
  const answer = (/** @type {string} */ label, /** @type {boolean} */ yes) => button(label, () => settle(petId, questionId, yes).then(showOutcome), { class: "chip" });
  const pet = petWith(petId);
  return h("div", { class: "notice question", role: "group", "aria-label": text },
    h("p", {}, text), pet && caresFor(pet) && actions(answer(t.chat.answers.no, false), answer(t.chat.answers.yes, true)));
}

/** Every dose of a medicine that was given, skipped or taken back, newest first. @param {Pet} pet @param {Medicine} medicine */
export async function showLog(pet, { name, state, ended, memory, earlier }) {
  const began = (earlier.at(-1)?.memory ?? memory).date;
  const load = async (to = today(pet)) => {
    const from = addDays(ended?.length === to.length && ended < to ? ended : to, 1 - LOG_DAYS);
    /** @type {Occurrence[]} */
    const doses = await all(`${pathOf(pet)}/doses`, { from, to });
    return { items: doses.filter((dose) => dose.name === name).reverse(), nextCursor: from > began ? addDays(from, -1) : undefined };
  };
  const row = (/** @type {Occurrence} */ dose) => h("li", { class: `row dose ${dose.status}` },
    h("div", { class: "grow" },
      h("p", {}, h("strong", {}, weekDate(dose.date), " ", clockOf(dose.due ?? dose.at ?? dose.takenBack?.[0].markedAt)), " ", dose.dose),
      noteOf(dose.note), dose.status !== "open" && h("small", {}, signature(dose)), traces(dose)),
    h("span", { class: dose.status === "done" ? "tag good" : "tag" }, t.today.logged[dose.status]));
  const list = await paged(load, (doses) => (doses.length ? h("ul", { class: "rows" }, doses.map(row)) : empty("💊", t.care.noDoses)));
  await sheet(t.care.logOf(name), (close) => [
    state === "current" && caresFor(pet) && button(t.care.logExtra, async () => {
      const outcome = await giveInDetail({ petId: pet.id, memoryId: memory.id, text: name, dose: memory.value?.dose });
      if (outcome) close();
      await showOutcome(outcome);
    }, { class: "chip dashed" }),
    list,
  ]);
}
