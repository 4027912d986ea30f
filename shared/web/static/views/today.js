// What is to be given and whether it was: every pet's day, and the chosen pet's reminders.

import { all, get, getText, LONGEST_PAGE, newId } from "../api.js";
import { h, icon } from "../dom.js";
import { formatDate, t } from "../i18n.js";
import { caresFor, consents, pathOf, petWith, session, today, zoneOf } from "../session.js";
import { addDays, clockOf } from "../time.js";
import { button, card, empty, iconButton, sheet } from "../ui.js";
import { zoneName } from "../zones.js";
import { annotate, give, giveInDetail, lastGiven, mark, noteOf, putOff, question, signature, traces } from "./dose.js";
import { editFact } from "./entry.js";
import { showFamily } from "./family.js";
import { showOutcome, showRefusal } from "./outcome.js";
import { addReminder, editReminder, needsReminder } from "./reminder.js";
import { scheduleOf, shortDate, weekDate } from "./schedule.js";
import { loadEmergencies, warning } from "./warning.js";

/** @import { Page } from "../api.js" */
/** @import { Attributes } from "../dom.js" */
/** @import { Medicine, Notice, Occurrence, OnHand, Outcome, Pet, Reminder } from "../types.js" */

/** @typedef {{occurrences: Occurrence[], onHand: OnHand[]}} Day */
/** @typedef {{memoryId: string, name: string, due?: string}} Care */

const ADDRESS = "#/today";
const CATCH_UP_MS = 30_000;

/** How many days from today the list is. */
let offset = 0;
/** The gist of the day that is drawn. */
let drawn = "";

const watched = () => !document.hidden && location.hash === ADDRESS && !document.querySelector("dialog");

/** @param {[Day, Notice[]]} loaded */
const gist = ([day, emergencies]) => JSON.stringify([session.pets.map((pet) => today(pet)), day, emergencies, day.onHand.map(({ last }) => last && lastGiven(last))]);

// Someone may have given a dose, or the day ended, while this device lay in a pocket or open on a table.
document.addEventListener("visibilitychange", () => watched() && session.refresh());
setInterval(async () => {
  const now = watched() && session.pets.length > 0 && await Promise.all([dayAt(offset), loadEmergencies()]).then(gist, () => "unknown");
  if (now && now !== drawn && watched()) await session.refresh();
}, CATCH_UP_MS);
addEventListener("hashchange", () => (offset = 0));

/** @param {string} [date] by default each pet's today @returns {Promise<Day>} */
async function dayOn(date) {
  /** @type {Page<Occurrence> & Pick<Day, "onHand">} */
  const { items, nextCursor, onHand } = await get("me/today", { date, limit: LONGEST_PAGE });
  return { occurrences: nextCursor ? await all("me/today", { date }) : items, onHand };
}

/** The day that is so many from today, which for each pet is counted where it lives. @param {number} days @returns {Promise<Day>} */
async function dayAt(days) {
  if (!days) return dayOn();
  const dateOf = (/** @type {Pet | undefined} */ pet) => addDays(today(pet), days);
  const lists = await Promise.all([...new Set(session.pets.map(dateOf))].map(async (date) =>
    (await dayOn(date)).occurrences.filter(({ petId }) => dateOf(petWith(petId)) === date)));
  return { occurrences: lists.flat().sort((a, b) => Date.parse(a.due) - Date.parse(b.due)), onHand: [] };
}

/** @param {number} days */
function show(days) {
  offset = days;
  return session.refresh();
}

/** @param {Pet} pet */
export async function todayView(pet) {
  const path = pathOf(pet);
  drawn = "";
  /** @type {[Day, Notice[], Day | undefined, Reminder[], Medicine[], Care[]]} */
  const [day, emergencies, yesterday, reminders, medicines, care] = await Promise.all([
    dayAt(offset), loadEmergencies(), offset ? undefined : dayAt(-1), all(`${path}/reminders`), all(`${path}/medicines`), all(`${path}/due`),
  ]);
  drawn = gist([day, emergencies]);
  const { occurrences, onHand } = day;
  const missed = yesterday?.occurrences.filter(({ overdue }) => overdue).length ?? 0;
  const firstAsked = (/** @type {Occurrence} */ one) => one === occurrences.find(({ questionId }) => questionId === one.questionId);
  return [
    dayBar(),
    ...session.pets.map((each) => warning(each)),
    missed > 0 && h("p", { class: "notice spread" }, t.today.missed(missed), button(t.today.look, () => show(-1), { class: "link" })),
    occurrences.length > 0 && h("div", { class: "card" }, h("ul", { class: "rows doses" }, occurrences.map((one) => h("li", {}, firstAsked(one) && question(one), dose(one))))),
    onHand.length > 0 && card(t.today.onHand, h("ul", { class: "rows" }, onHand.map((one) => h("li", {}, question(one), spare(one))))),
    !occurrences.length && !onHand.length && empty("⏰", reminders.length || pet.deceased ? t.today.nothing : t.today.noReminders),
    ...session.pets.filter(isAbroad).map((each) => h("p", { class: "muted" }, t.family.zone(each.name, zoneName(zoneOf(each))))),
    !pet.deceased && (caresFor(pet) || reminders.length > 0) && remindersCard(pet, reminders, medicines),
    care.length > 0 && careCard(pet, care),
    button(pet.members === undefined ? t.family.share(pet.name) : t.family.title(pet.name), () => showFamily(pet), { class: "link", id: "family" }),
  ];
}

/** @param {Pet} pet */
const isAbroad = (pet) => zoneOf(pet) !== session.me.timezone;

function dayBar() {
  const name = { "-1": t.today.yesterday, 0: t.tab.today, 1: t.today.tomorrow }[offset];
  const date = weekDate(addDays(today(), offset));
  const step = (/** @type {string} */ id, /** @type {string} */ label, /** @type {number} */ days) =>
    Object.assign(iconButton("next", label, () => show(offset + days)), { id });
  return h("div", { class: "spread" },
    h("div", { class: "grow" }, h("h1", {}, name ?? date), name && h("small", {}, date)),
    offset !== 0 && button(t.today.back, () => show(0), { class: "link" }),
    step("day-before", t.today.before, -1), step("day-after", t.today.after, 1));
}

/** The pet's name, if there are several. @param {string} petId */
const whose = (petId) => session.pets.length > 1 && petWith(petId)?.name;

/** Makes the buttons of a row, each named in full for a screen reader. A viewer has none. @param {string} petId @param {string} what */
const controlsOf = (petId, what) => (/** @type {string} */ label, /** @type {() => Promise<Outcome | undefined>} */ write, /** @type {Attributes} */ attributes) =>
  petWith(petId)?.role !== "viewer" &&
  button(label, () => write().then(showOutcome, showRefusal), { "aria-label": [label, whose(petId), what].filter(Boolean).join(" "), ...attributes });

/** @param {Occurrence} occurrence */
function dose(occurrence) {
  const { petId, reminderId, memoryId, text, date, due, status, overdue, extra, directions, tooSoon } = occurrence;
  const control = controlsOf(petId, `${clockOf(due)} ${text}`);
  const [id, pet, markable] = [(reminderId || memoryId) + due, whose(petId), status === "open" && offset <= 0];
  return h("div", { class: `row dose ${status}` },
    h("div", { class: "grow" },
      h("span", { class: "tags" },
        h("time", { datetime: due }, !due.startsWith(addDays(today(), offset)) && `${shortDate(due.slice(0, 10))} `, clockOf(due)),
        pet && h("span", { class: "tag" }, pet),
        extra && h("span", { class: "tag" }, t.today.extra),
        overdue && h("span", { class: "tag risk" }, date < today(petWith(petId)) ? t.today.unmarked : t.today.due)),
      h("p", {}, text),
      directions && h("span", { class: "directions" }, directions),
      tooSoon && h("strong", { class: "failure too-soon" }, icon("warning"), tooSoon),
      noteOf(occurrence.note),
      // Undo is kept away from where a double tap on Done would land.
      status !== "open" && h("small", { class: "tags" }, signature(occurrence),
        control(t.undo, () => mark(occurrence, { status: "open" }), { class: "link", id }),
        consents() && control(t.today.addNote, () => annotate(occurrence), { class: "link quiet" })),
      markable && h("small", { class: "tags lesser" },
        control(t.today.skip, () => mark(occurrence, { status: "skipped" }), { class: "link quiet" }),
        control(t.today.putOff, () => putOff(occurrence), { class: "link quiet" }),
        consents() && control(t.today.addNote, () => giveInDetail(occurrence), { class: "link quiet" })),
      traces(occurrence)),
    status !== "open" && h("span", { class: status === "done" ? "tag good" : "tag" }, status === "done" && icon("check"), t.today.marked[status]),
    markable && control(t.today.done, () => give(occurrence), { class: overdue && !tooSoon ? "button primary" : "button", id }));
}

/** A medicine that no reminder asks for. @param {OnHand} medicine */
function spare({ petId, memoryId, name, prescription, directions, last, tooSoon }) {
  const [aim, control, pet] = [{ petId, memoryId, text: name }, controlsOf(petId, name), whose(petId)];
  const requestId = newId(); // a second tap, after an answer that was lost, logs nothing more
  return h("div", { class: "row on-hand" },
    h("div", { class: "grow" },
      h("span", { class: "tags" }, h("strong", {}, name), pet && h("span", { class: "tag" }, pet)),
      h("p", {}, prescription),
      directions && h("span", { class: "directions" }, directions),
      h("small", {}, last ? lastGiven(last) : t.today.noneLately),
      tooSoon && h("strong", { class: "failure too-soon" }, icon("warning"), tooSoon)),
    control(t.today.giveNow, () => mark(aim, { requestId }), { class: "button", id: memoryId }));
}

/** @param {Pet} pet @param {Reminder[]} reminders @param {Medicine[]} medicines */
function remindersCard(pet, reminders, medicines) {
  const running = reminders.filter(({ state }) => state !== "over");
  const over = reminders.filter(({ state }) => state === "over");
  const row = (/** @type {Reminder} */ reminder) => h("li", {}, button([
    h("span", { class: "grow" }, reminder.label, h("small", {}, scheduleOf(reminder))),
    caresFor(pet) && icon("next"),
  ], () => editReminder(pet, reminder, medicines.find(({ reminderId }) => reminderId === reminder.id)), { class: "row", disabled: !caresFor(pet) }));
  return card(t.reminders.of(pet.name),
    running.length > 0 && h("ul", { class: "rows" }, running.map(row)),
    caresFor(pet) && h("div", { class: "tags" },
      button([icon("plus"), t.reminders.add], () => addReminder(pet), { class: "chip dashed", id: "add-reminder" }),
      medicines.filter((medicine) => needsReminder(medicine, reminders))
        .map(({ name, memory }) => button([icon("plus"), name], () => addReminder(pet, memory.id), { class: "chip dashed" }))),
    over.length > 0 && h("details", {}, h("summary", { class: "muted" }, t.reminders.over(over.length)), h("ul", { class: "rows" }, over.map(row))),
    running.length > 0 && button(t.reminders.calendar, () => saveCalendar(pet), { class: "link" }));
}

/** @param {Pet} pet */
async function saveCalendar(pet) {
  const href = URL.createObjectURL(new Blob([await getText(`${pathOf(pet)}/reminders.ics`)], { type: "text/calendar" }));
  h("a", { href, download: "petlore.ics" }).click();
  await sheet(t.reminders.calendar, () => [h("p", {}, t.reminders.calendarSaved), h("p", { class: "muted" }, t.reminders.calendarRefused)]);
  URL.revokeObjectURL(href);
}

/** @param {Pet} pet @param {Care[]} care */
const careCard = (pet, care) => card(t.today.care, h("ul", { class: "rows" }, care.map(({ memoryId, name, due }) => h("li", { class: "row" },
  h("span", { class: "grow care" }, name, !due && h("small", {}, t.today.undated)),
  due ? h("span", { class: due < today() ? "tag risk" : "muted" }, due < today() ? t.today.wasDue(formatDate(due)) : formatDate(due))
    : caresFor(pet) && button(t.today.giveDate, async () => editFact(pet, await get(`${pathOf(pet)}/memories/${memoryId}`)), { class: "link" })))));
