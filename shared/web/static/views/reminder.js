// The form that sets or changes a reminder.

import { all, call } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { editor } from "../editor.js";
import { reveal } from "../fields.js";
import { t } from "../i18n.js";
import { consents, pathOf, today } from "../session.js";
import { button, choice, confirmed, field, iconButton, sheet } from "../ui.js";
import { consentNotice } from "./consent.js";
import { showOutcome } from "./outcome.js";
import { perDayOf } from "./prescription.js";
import { readWeekdays, scheduleOf, weekdaysField } from "./schedule.js";

/** @import { Values } from "../drafts.js" */
/** @import { Medicine, Outcome, Pet, Reminder } from "../types.js" */

const MOST_TIMES = 12;
const HOURS = 24;
const FIRST_HOUR = 8;

/** A medicine has one reminder at most, and none if it is given as needed. @param {Medicine} medicine @param {Reminder[]} reminders the pet's */
export const needsReminder = ({ state, memory, reminderId }, reminders) =>
  state !== "over" && !memory.value?.asNeeded && !reminders.some((reminder) => reminder.id === reminderId && reminder.state !== "over");

/**
 * What a new reminder's form starts with. A prescription that gives only a number of doses
 * gets evenly spaced times, for the owner to change.
 * @param {Medicine} [medicine]
 * @returns {Partial<Reminder>}
 */
function suggestion(medicine) {
  const value = medicine?.memory.value ?? {};
  const perDay = perDayOf(value) ?? 1;
  const spaced = Array.from({ length: perDay }, (_, i) => `${String((FIRST_HOUR + Math.floor((i * HOURS) / perDay)) % HOURS).padStart(2, "0")}:00`);
  return { memoryId: medicine?.memory.id, text: medicine?.name, times: value.times?.length === perDay ? value.times : spaced.sort(), everyDays: 1, date: today() };
}

/** @param {Pet} pet @param {string} [memoryId] any entry of a medicine for it to follow */
export async function addReminder(pet, memoryId) {
  if (!consents()) return sheet(t.reminders.add, () => consentNotice());
  /** @type {[Medicine[], Reminder[]]} */
  const [taken, reminders] = await Promise.all([all(`${pathOf(pet)}/medicines`), all(`${pathOf(pet)}/reminders`)]);
  const asked = taken.find((medicine) => [medicine, ...medicine.next, ...medicine.earlier].some(({ memory }) => memory.id === memoryId));
  const existing = asked && !needsReminder(asked, reminders) && reminders.find(({ id }) => id === asked.reminderId);
  if (existing) return editReminder(pet, existing, asked);
  const medicines = taken.filter((medicine) => needsReminder(medicine, reminders));
  return sheet(t.reminders.addFor(pet.name), (close) => {
    const holder = h("div");
    const show = (/** @type {string} */ id) => {
      const medicine = medicines.find(({ memory }) => memory.id === id);
      fill(holder, editor({
        label: t.save,
        record: suggestion(medicine),
        fields: (record) => fields(record, medicine),
        save: (_, record, values) => call("POST", `${pathOf(pet)}/reminders`, { ...request(values), memoryId: record.memoryId }),
        done: finish(close),
      }));
    };
    const first = asked?.memory.id ?? "";
    show(first);
    const kinds = choice(t.reminders.follows, "medicine", { "": t.reminders.anything, ...Object.fromEntries(medicines.map(({ memory, name }) => [memory.id, name])) }, first);
    kinds.addEventListener("change", (event) => show(/** @type {HTMLInputElement} */ (event.target).value));
    return [medicines.length > 0 && kinds, holder];
  });
}

/** @param {Pet} pet @param {Reminder} reminder @param {Medicine} [medicine] that it follows */
export function editReminder(pet, reminder, medicine) {
  const path = `${pathOf(pet)}/reminders/${reminder.id}`;
  return sheet(t.reminders.edit, (close) => [
    editor({
      label: t.save,
      record: reminder,
      fields: (record) => fields(record, medicine),
      save(changes, _, values) {
        const rhythm = Object.keys(changes).some((name) => /^(repeat|every|weekday)/.test(name)) && { everyDays: "", weekdays: "", everyMonths: "", until: "" };
        return call("PUT", path, Object.fromEntries(Object.entries(request(values)).filter(([name]) => name in { ...changes, ...rhythm })));
      },
      done: finish(close),
    }),
    button(t.reminders.remove, async () => {
      const warning = [h("p", {}, `${reminder.label} · ${scheduleOf(reminder)}`), h("p", { class: "muted" }, t.reminders.removeNote)];
      if (!(await confirmed(t.reminders.remove, warning, t.reminders.removeYes))) return;
      /** @type {Outcome} */
      const outcome = await call("DELETE", path);
      close();
      await showOutcome(outcome);
    }, { class: "link danger" }),
  ]);
}

/** @param {() => void} close */
const finish = (close) => (/** @type {Reminder & Outcome} */ { state, receipt }) => {
  close();
  return showOutcome({ receipt: state === "over" ? { ...receipt, text: t.reminders.neverDue } : receipt });
};

/** @param {Values} values */
function request(values) {
  const { text, times, date, until, repeat, every } = values;
  return {
    text, times: times.split(" "),
    ...(repeat && {
      date,
      until: repeat === "once" ? "" : until,
      everyDays: repeat === "daily" ? 1 : repeat === "days" ? Number(every) : 0,
      weekdays: repeat === "weekdays" ? readWeekdays(values) : [],
      everyMonths: repeat === "months" ? Number(every) : 0,
    }),
  };
}

/** A prescription that says how often leaves only the times to its reminder. @param {Partial<Reminder>} reminder @param {Medicine} [medicine] */
function fields(reminder, medicine) {
  const { text, memoryId, times = [] } = reminder;
  const value = medicine?.memory.value ?? {};
  const prescribed = Boolean(perDayOf(value) || value.everyDays || value.weekdays);
  return [
    field(t.reminders.text, h("input", { name: "text", required: !memoryId, maxlength: 200, placeholder: t.reminders.example, value: text })),
    memoryId && h("small", {}, t.reminders.following),
    ...(prescribed ? [h("p", { class: "notice" }, t.reminders.prescribed(String(medicine?.prescription))), timesField(times, Boolean(perDayOf(value)))] : scheduleFields(reminder)),
  ];
}

/** @param {Partial<Reminder>} reminder */
function scheduleFields({ times = [], date, until, everyDays, weekdays, everyMonths }) {
  const words = t.reminders;
  const chosen = weekdays ? "weekdays" : everyMonths ? "months" : everyDays === 1 ? "daily" : everyDays ? "days" : "once";
  const repeat = choice(words.repeat, "repeat", words.repeats, chosen);
  const [every, days, first, last] = [
    field("", h("input", { name: "every", type: "number", inputmode: "numeric", min: 1, required: true, value: everyMonths ?? everyDays })),
    weekdaysField(weekdays),
    field("", h("input", { name: "date", type: "date", required: true, value: date })),
    field(words.until, h("input", { name: "until", type: "date", value: until })),
  ];
  const arrange = (/** @type {string} */ how) => {
    reveal(every, how === "days" || how === "months");
    reveal(days, how === "weekdays");
    reveal(last, how !== "once");
    fill(every.children[0], how === "months" ? words.months : words.days);
    fill(first.children[0], how === "once" ? words.on : words.first);
  };
  arrange(chosen);
  repeat.addEventListener("change", (event) => arrange(/** @type {HTMLInputElement} */ (event.target).value));
  return [repeat, every, days, timesField(times), h("div", { class: "pair" }, first, last)];
}

/** Times of day that can be added and removed, unless their number is fixed. They are one value, with spaces between. @param {string[]} first */
function timesField(first, fixed = false) {
  const value = h("input", { name: "times", type: "hidden" });
  const list = h("div", { class: "times" });
  const read = () => [...list.querySelectorAll("input")].map((input) => input.value);
  const draw = (/** @type {string[]} */ times) => {
    value.value = times.join(" ");
    fill(list,
      times.map((time, i) => h("div", { class: "field time" },
        h("input", { type: "time", required: true, value: time, "aria-label": t.reminders.time(i + 1) }),
        !fixed && times.length > 1 && iconButton("close", t.reminders.dropTime(i + 1), () => draw(read().filter((_, j) => j !== i))))),
      !fixed && times.length < MOST_TIMES && button([icon("plus"), t.reminders.addTime], () => {
        draw([...read(), times.length === 1 && read()[0] < "12" ? `${Number(read()[0].slice(0, 2)) + HOURS / 2}${read()[0].slice(2)}` : ""]);
        list.querySelectorAll("input")[times.length].focus();
      }, { class: "chip dashed" }));
  };
  draw(first);
  list.addEventListener("input", () => (value.value = read().join(" ")));
  return h("fieldset", { class: "choice" }, h("legend", {}, t.reminders.times), value, list);
}
