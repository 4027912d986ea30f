// What is to be given and whether it was: every pet's day, and the chosen pet's reminders.

import { all, call, get, getText, is } from "../api.js";
import { h, icon } from "../dom.js";
import { formatDate, t } from "../i18n.js";
import { caresFor, pathOf, session, today } from "../session.js";
import { button, card, confirmed, empty, iconButton, sheet, toast } from "../ui.js";
import { zoneName } from "../zones.js";
import { editFact } from "./entry.js";
import { showFamily } from "./family.js";
import { addReminder, editReminder, medicinesOf, nameOf } from "./reminder.js";
import { scheduleOf, shortDate } from "./schedule.js";

/** @import { Pet } from "../types.js" */
/** @import { Medicine } from "./reminder.js" */
/** @import { Reminder } from "./schedule.js" */

/** @typedef {"open" | "done" | "skipped"} Status */
/** @typedef {{petId: string, reminderId: string, text: string, due: string, status: Status, overdue?: boolean, by?: string, markedAt?: string}} Occurrence */
/** @typedef {{memoryId: string, name: string, due?: string}} Care */

const ADDRESS = "#/today";
const CATCH_UP_MS = 30_000;
const DAY_MS = 86_400_000;
const EARLY_MS = 3 * 3_600_000; // a mark this far ahead is probably a tap on the wrong row

/** How many days from today the list is. */
let offset = 0;

addEventListener("hashchange", () => (offset = 0));
// Someone may have given a dose while this device lay in a pocket, or open on a table.
const catchUp = () => !document.hidden && location.hash === ADDRESS && !document.querySelector("dialog") && session.refresh();
document.addEventListener("visibilitychange", catchUp);
setInterval(() => session.pets.some(({ members }) => members !== undefined) && catchUp(), CATCH_UP_MS);

const dayAt = (/** @type {number} */ days) => new Date(Date.parse(today()) + days * DAY_MS).toISOString().slice(0, 10);

/** The time in an RFC 3339 one, which the server gives in the owner's zone. @param {string} time */
const clockOf = (time) => time.slice(11, 16);

/** @param {number} days @returns {Promise<Occurrence[]>} */
const occurrencesAt = (days) => all("me/today", { date: dayAt(days) });

/** @param {number} days */
function show(days) {
  offset = days;
  return session.refresh();
}

/** @param {Pet} pet */
export async function todayView(pet) {
  const [occurrences, yesterday, reminders, medicines, care] = await Promise.all([
    occurrencesAt(offset), offset ? [] : occurrencesAt(-1), all(`${pathOf(pet)}/reminders`), medicinesOf(pet), all(`${pathOf(pet)}/due`),
  ]);
  const missed = yesterday.filter(({ overdue }) => overdue).length;
  return [
    dayBar(),
    missed > 0 && h("p", { class: "notice spread" }, t.today.missed(missed), button(t.today.look, () => show(-1), { class: "link" })),
    occurrences.length
      ? h("div", { class: "card" }, h("ul", { class: "rows doses" }, occurrences.map(dose)))
      : empty("⏰", reminders.length || pet.deceased ? t.today.nothing : t.today.noReminders),
    pet.timezone && pet.timezone !== session.me.timezone && h("p", { class: "muted" }, t.family.zone(pet.name, zoneName(pet.timezone))),
    !pet.deceased && (caresFor(pet) || reminders.length > 0) && remindersCard(pet, reminders, medicines),
    care.length > 0 && careCard(pet, care),
    button(pet.members === undefined ? t.family.share(pet.name) : t.family.title(pet.name), () => showFamily(pet), { class: "link", id: "family" }),
  ];
}

function dayBar() {
  const name = { "-1": t.today.yesterday, 0: t.tab.today, 1: t.today.tomorrow }[offset];
  const date = new Date(dayAt(offset)).toLocaleDateString(t.locale, { timeZone: "UTC", weekday: "short", month: "short", day: "numeric" });
  const step = (/** @type {string} */ id, /** @type {string} */ label, /** @type {number} */ days) =>
    Object.assign(iconButton("next", label, () => show(offset + days)), { id });
  return h("div", { class: "spread" },
    h("div", { class: "grow" }, h("h1", {}, name ?? date), name && h("small", {}, date)),
    offset !== 0 && button(t.today.back, () => show(0), { class: "link" }),
    step("day-before", t.today.before, -1), step("day-after", t.today.after, 1));
}

/** @param {Occurrence} occurrence */
function dose(occurrence) {
  const { petId, reminderId, text, due, status, overdue, by, markedAt = "" } = occurrence;
  const whose = session.pets.find(({ id }) => id === petId);
  const pet = session.pets.length > 1 && whose?.name;
  const control = (/** @type {string} */ label, /** @type {Status} */ to, /** @type {string} */ look) =>
    whose?.role !== "viewer" && button(label, () => mark(occurrence, to), { class: look, "aria-label": [label, pet, clockOf(due), text].filter(Boolean).join(" "), id: to !== "skipped" && reminderId + due });
  const when = markedAt.slice(0, 10) === due.slice(0, 10) ? clockOf(markedAt) : markedAt && `${shortDate(markedAt.slice(0, 10))} ${clockOf(markedAt)}`;
  return h("li", { class: `row dose ${status}` },
    h("div", { class: "grow" },
      h("span", { class: "tags" },
        h("time", { datetime: due }, clockOf(due)),
        pet && h("span", { class: "tag" }, pet),
        overdue && h("span", { class: "tag risk" }, offset ? t.today.unmarked : t.today.due)),
      h("p", {}, text),
      // Undo is kept away from where a double tap on Done would land.
      status !== "open" && h("small", { class: "tags" }, [by, when].filter(Boolean).join(" · "), control(t.undo, "open", "link"))),
    status !== "open" ? h("span", { class: status === "done" ? "tag good" : "tag" }, status === "done" && icon("check"), t.today.marked[status])
      : offset <= 0 && [control(t.today.skip, "skipped", "link quiet"), control(t.today.done, "done", overdue ? "button primary" : "button")]);
}

/** @param {Occurrence} occurrence @param {Status} status */
async function mark({ petId, reminderId, text, due }, status) {
  const early = status === "done" && Date.parse(due) - Date.now() > EARLY_MS;
  if (early && !(await confirmed(t.today.early(clockOf(due)), t.today.earlyWarning(text), t.today.doneEarly))) return;
  try {
    await call("POST", `pets/${petId}/reminders/${reminderId}/log`, { due, status });
  } catch (error) {
    if (!is(error, "conflict") && !is(error, "invalid")) throw error;
    const first = (await occurrencesAt(offset)).find((other) => other.reminderId === reminderId && other.due === due);
    toast(first?.markedAt ? t.today.already(first.by ?? "", clockOf(first.markedAt), t.today.marked[first.status]) : t.today.changed);
  } finally {
    await session.refresh();
  }
}

/** @param {Pet} pet @param {Reminder[]} reminders @param {Medicine[]} medicines */
function remindersCard(pet, reminders, medicines) {
  const running = reminders.filter(({ state }) => state !== "over");
  const over = reminders.filter(({ state }) => state === "over");
  const rows = (/** @type {Reminder[]} */ some) => h("ul", { class: "rows" }, some.map((reminder) => reminderRow(pet, reminder)));
  return card(t.reminders.of(pet.name),
    running.length > 0 && rows(running),
    caresFor(pet) && h("div", { class: "tags" },
      button([icon("plus"), t.reminders.add], () => addReminder(pet), { class: "chip dashed", id: "add-reminder" }),
      medicines.filter(({ id }) => !running.some(({ memoryId }) => memoryId === id))
        .map((medicine) => button([icon("plus"), nameOf(medicine)], () => addReminder(pet, medicine.id), { class: "chip dashed" }))),
    over.length > 0 && h("details", {}, h("summary", { class: "muted" }, t.reminders.over(over.length)), rows(over)),
    running.length > 0 && button(t.reminders.calendar, () => saveCalendar(pet), { class: "link" }));
}

/** @param {Pet} pet @param {Reminder} reminder */
const reminderRow = (pet, reminder) => h("li", {},
  button([
    h("span", { class: "grow" }, reminder.label, h("small", {}, scheduleOf(reminder)), reminder.state === "paused" && h("small", { class: "failure" }, t.reminders.paused)),
    caresFor(pet) && icon("next"),
  ], () => editReminder(pet, reminder), { class: "row", disabled: !caresFor(pet) }));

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
