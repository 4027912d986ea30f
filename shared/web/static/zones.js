// Time zones, by the names that people know them by.

import { h } from "./dom.js";
import { t } from "./i18n.js";

const COMMON = [
  "Asia/Shanghai", "Asia/Hong_Kong", "Asia/Taipei", "Asia/Singapore", "Asia/Tokyo", "Australia/Sydney", "Pacific/Auckland",
  "Europe/London", "Europe/Paris", "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles",
];

export const deviceZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Such as "北美太平洋时间 (GMT-8)". @param {string} timeZone */
export function zoneName(timeZone) {
  const [name, offset] = /** @type {const} */ (["longGeneric", "shortOffset"]).map((timeZoneName) =>
    new Intl.DateTimeFormat(t.locale, { timeZone, timeZoneName }).formatToParts().find(({ type }) => type === "timeZoneName")?.value);
  return `${name} (${offset})`;
}

/** The likely zones come first, and each stands for the others of its name. @param {string} name @param {string} chosen */
export function zoneSelect(name, chosen) {
  const listed = new Set();
  const options = (/** @type {string[]} */ zones) => zones.flatMap((value) => {
    const label = zoneName(value);
    return listed.has(label) ? [] : listed.add(label) && h("option", { value, selected: value === chosen }, label);
  });
  return h("select", { name },
    h("optgroup", { label: t.me.commonZones }, options([chosen, deviceZone(), ...COMMON])),
    h("optgroup", { label: t.me.otherZones }, options(Intl.supportedValuesOf("timeZone")).sort((a, b) => a.text.localeCompare(b.text, t.locale))));
}
