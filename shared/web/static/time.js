// Days, and the clock on the wall where a pet lives.

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** @param {string} date YYYY-MM-DD @param {number} days */
export const addDays = (date, days) => new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** The time of day in an RFC 3339 time, which the server gives in the pet's zone. @param {string} time */
export const clockOf = (time) => time.slice(11, 16);

/** What a zone's clocks show at a moment, as YYYY-MM-DDTHH:MM. @param {number} moment @param {string} timeZone */
export function wallClock(moment, timeZone) {
  const format = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  const part = Object.fromEntries(format.formatToParts(moment).map(({ type, value }) => [type, value]));
  return `${part.year}-${part.month}-${part.day}T${part.hour}:${part.minute}`;
}

/** The moment at which they show that, in RFC 3339. @param {string} shown @param {string} timeZone */
export function instantAt(shown, timeZone) {
  const closer = (/** @type {number} */ guess) => guess + Date.parse(`${shown}Z`) - Date.parse(`${wallClock(guess, timeZone)}Z`);
  return new Date(closer(closer(Date.parse(`${shown}Z`)))).toISOString(); // twice, as the clocks may change in between
}
