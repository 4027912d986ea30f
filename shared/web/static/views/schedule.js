// When something is due, in words, and the field for its days of the week.

import { Problem } from "../api.js";
import { formatDate, t, word } from "../i18n.js";
import { today } from "../session.js";
import { choice } from "../ui.js";

/** @import { Values } from "../drafts.js" */
/** @import { Reminder } from "../types.js" */

/** A date, with its year only if that is not this one. @param {string} date */
export const shortDate = (date) => formatDate(date, date.slice(0, 4) !== today().slice(0, 4));

/** A date with its day of the week, if it is known to the day. @param {string} date */
export const weekDate = (date) => (date.length > "YYYY-MM".length
  ? new Date(date).toLocaleDateString(t.locale, { timeZone: "UTC", weekday: "short", month: "short", day: "numeric" })
  : shortDate(date));

/** Such as "Every day 08:00, 20:00 · until 3 Mar". @param {Reminder} reminder */
export function scheduleOf({ date, times, everyDays, weekdays, everyMonths, lastDay }) {
  const words = t.reminders;
  const at = times.join(words.and);
  if (!everyDays && !everyMonths && !weekdays) return `${shortDate(date)} ${at}`;
  const every = weekdays ? words.everyWeek(weekdays.map((day) => word(t.weekdays, day)).join(words.and))
    : everyMonths ? words.everyMonths(everyMonths, Number(date.slice(-2))) : words.everyDays(Number(everyDays));
  return [`${every} ${at}`, date > today() && words.from(shortDate(date)), lastDay && words.to(shortDate(lastDay))].filter(Boolean).join(" · ");
}

/** @param {string[]} [days] those that are ticked */
export function weekdaysField(days = []) {
  const element = choice(t.reminders.whichDays, "weekdays", t.weekdays);
  for (const input of element.querySelectorAll("input")) {
    Object.assign(input, { type: "checkbox", name: `weekday-${input.value}`, checked: days.includes(input.value) }).dataset.field = "weekdays";
  }
  return element;
}

/** @param {Values} values */
export function readWeekdays(values) {
  const days = Object.keys(t.weekdays).filter((day) => values[`weekday-${day}`]);
  if (!days.length) throw new Problem("invalid", { field: "weekdays", reason: "required" });
  return days;
}
