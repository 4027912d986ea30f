// Today's check-in, the days before it, and what they add up to.

import { all, get } from "../api.js";
import { chart, figureOf } from "../chart.js";
import { emoji, h, icon } from "../dom.js";
import { draft } from "../drafts.js";
import { formatDate, formatTime, t, word } from "../i18n.js";
import { caresFor, pathOf, today } from "../session.js";
import { addDays } from "../time.js";
import { button, card, field, form, paged, sheet } from "../ui.js";
import { pointsInOwnUnit, sayWeight, unitName } from "../weight.js";
import { BEST, dayForm, draftKeyOf, faceOf, moodOf, noteLine, weightsOf } from "./day.js";
import { loadEmergencies, warning } from "./warning.js";

/** @import { Page } from "../api.js" */
/** @import { Checkin, Mood, Pet, Series } from "../types.js" */

const MOOD_DAYS = 30;
const YEAR_DAYS = 365;
const FIRST_ROWS = 7;
const MORE_ROWS = 30;
const READINGS = 5;

/** @param {number} days */
const daysAgo = (days) => addDays(today(), -days);

/** @param {Pet} pet @param {string} from @param {string} to @returns {Promise<[Checkin[], Series[]]>} */
const load = (pet, from, to) => Promise.all([all(`${pathOf(pet)}/checkins`, { from, to }), all(`${pathOf(pet)}/measurements`)]);

/** @param {Pet} pet */
export async function checkinView(pet) {
  const date = today();
  /** @type {[[Checkin[], Series[]], Page<Mood>, unknown]} */
  const [[checkins, series], moods] = await Promise.all([load(pet, daysAgo(YEAR_DAYS - 1), date), get(`${pathOf(pet)}/moods`, { limit: READINGS }), loadEmergencies()]);
  const checkin = checkins.find((each) => each.date === date);
  return [
    h("div", { class: "spread" },
      h("div", {}, h("h1", {}, pet.deceased ? t.tab.checkin : t.checkin.title(pet.name)), h("small", {}, formatDate(date))),
      checkin && h("span", { class: "tag good" }, icon("check"), t.checkin.done)),
    warning(pet),
    unsaved(pet, daysAgo(1)),
    !pet.deceased && caresFor(pet) && h("div", { class: "card" }, dayForm(pet, { date, checkin, series })),
    moodCard(checkins),
    weightCard(pet, series),
    card(t.checkin.past,
      await pastDays(pet, checkins.filter((each) => each !== checkin || !caresFor(pet)).reverse()),
      caresFor(pet) && button(t.checkin.anotherDay, () => chooseDay(pet), { id: "another-day" })),
    moods.items.length > 0 && card(t.checkin.readings, h("ul", { class: "rows" }, moods.items.map(({ emotion, time }) =>
      h("li", { class: "row spread" }, emotion, h("small", {}, formatTime(time)))))),
  ];
}

/** Points to what was typed for a day that has since ended. @param {Pet} pet @param {string} date */
const unsaved = (pet, date) =>
  Object.keys(draft(draftKeyOf(pet, date))).length > 0 &&
  h("p", { class: "notice spread" }, t.checkin.unsaved(formatDate(date, false)), button(t.checkin.resume, () => editDay(pet, date), { class: "link" }));

/** @param {Pet} pet @param {string} date */
async function editDay(pet, date) {
  const [[checkin], series] = await load(pet, date, date);
  await sheet(`${pet.name} · ${formatDate(date)}`, (close) => dayForm(pet, { date, checkin, series }, close));
}

/** @param {Pet} pet */
const chooseDay = (pet) =>
  sheet(t.checkin.anotherDay, (close) => form(t.checkin.resume, ({ date }) => editDay(pet, date).then(close),
    field(t.checkin.date, h("input", { name: "date", type: "date", required: true, value: daysAgo(1), max: today() }))));

/** @param {Pet} pet @param {Checkin[]} checkins newest first */
function pastDays(pet, checkins) {
  const next = async (cursor = "0") => {
    const start = Number(cursor);
    const end = start + (start ? MORE_ROWS : FIRST_ROWS);
    return { items: checkins.slice(start, end), nextCursor: end < checkins.length ? String(end) : undefined };
  };
  return checkins.length > 0 && paged(next, (shown) => h("ul", { class: "rows" }, shown.map((checkin) => dayRow(pet, checkin))));
}

/** @param {Pet} pet @param {Checkin} checkin */
function dayRow(pet, { date, score, appetite, weightKg, note, notes = note ? [{ text: note }] : [], measurements = [] }) {
  const figures = [
    score !== undefined && moodOf(score),
    appetite && `${t.checkin.appetite}${t.checkin.colon}${word(t.checkin.appetites, appetite)}`,
    weightKg && sayWeight(weightKg),
    ...measurements.map((reading) => [reading.time, reading.name, figureOf(reading, reading.unit)].filter(Boolean).join(" ")),
  ];
  return h("li", {}, button([
    emoji(faceOf(score)),
    h("span", { class: "grow" }, formatDate(date), h("small", {}, figures.filter(Boolean).join(" · ")), ...notes.map(noteLine)),
    caresFor(pet) && icon("next"),
  ], () => editDay(pet, date), { id: `day-${date}`, class: "row", disabled: !caresFor(pet) }));
}

/** @param {Checkin[]} checkins */
function moodCard(checkins) {
  const from = daysAgo(MOOD_DAYS - 1);
  const points = checkins.flatMap(({ date, score }) => (date >= from && score !== undefined ? [{ date, amount: score }] : []));
  return card(t.checkin.mood, points.length ? chart({ title: t.checkin.mood, points, range: [0, BEST] }) : h("p", { class: "muted" }, t.checkin.noScores));
}

/** @param {Pet} pet @param {Series[]} series */
function weightCard(pet, series) {
  const from = daysAgo(YEAR_DAYS - 1);
  const points = pointsInOwnUnit(weightsOf(series)).filter(({ date }) => date >= from);
  const action = (/** @type {{date: string}} */ { date }) =>
    caresFor(pet) && date.length > "YYYY-MM".length && button(t.edit, () => editDay(pet, date), { class: "link", "aria-label": `${t.edit} ${formatDate(date)}` });
  return card(t.checkin.weights, points.length ? chart({ title: t.checkin.weights, unit: unitName(), points, action }) : h("p", { class: "muted" }, t.checkin.noWeights));
}
