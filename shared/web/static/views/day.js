// The form for one day's check-in. It saves to the day that it was drawn for,
// whatever the clock says by then.

import { call, is, Problem, withQuery } from "../api.js";
import { emoji, fill, h } from "../dom.js";
import { editor } from "../editor.js";
import { figure, readNumber } from "../fields.js";
import { everyLanguage, formatDate, t, withDates, word } from "../i18n.js";
import { consents, pathOf } from "../session.js";
import { button, choice, confirmed, field, sheet, toast, urgentCard } from "../ui.js";
import { sayWeight, weightControls } from "../weight.js";
import { showOutcome } from "./outcome.js";
import { keepWarning } from "./warning.js";

/** @import { Values } from "../drafts.js" */
/** @import { Checkin, CheckinOutcome, Pet, Receipt, Series } from "../types.js" */

export const BEST = 100;
const FACES = ["🤒", "😔", "😐", "🙂", "🥰"];
const USUAL = 75;
const MAX_NOTE = 4000;
const MEASURES = /** @type {const} */ (["breathing", "water"]);

/** A date, with its check-in if it has one and the series that may have a point on it. @typedef {{date: string, checkin?: Checkin, series: Series[]}} Day */

/** @param {number} score */
const levelOf = (score) => Math.min(Math.floor((score / BEST) * FACES.length), FACES.length - 1);

/** @param {number} [score] */
export const faceOf = (score) => (score === undefined ? "🐾" : FACES[levelOf(score)]);

/** @param {number} score */
export const moodOf = (score) => `${t.checkin.levels[levelOf(score)]} · ${score}`;

/** @param {{text: string, by?: string}} note */
export const noteLine = ({ text, by }) => h("span", { class: "day-note" }, by && h("strong", {}, t.checkin.wrote(by)), text);

/** @param {Series[]} series */
export const weightsOf = (series) => series.find(({ name }) => name === "weight")?.points ?? [];

/** @param {Pet} pet @param {string} date */
export const draftKeyOf = (pet, date) => `checkin/${pet.id}/${date}`;

/** @param {Series["points"]} points @param {string} date */
const pointsOn = (points, date) => points.filter((point) => point.date === date);

/** The series of a home reading, in whichever language it was begun. @param {Day} day @param {typeof MEASURES[number]} measure @returns {Series} */
function seriesOf({ series }, measure) {
  const spellings = everyLanguage.map((strings) => strings.checkin.measures[measure]);
  const begun = series.find(({ name, unit }) => spellings.some((spelling) => spelling.name === name && spelling.unit === unit));
  const { name, unit } = t.checkin.measures[measure];
  return begun ?? { name, unit, points: [] };
}

/** @param {Pet} pet @param {Day} day @param {() => void} [close] the sheet that it is in */
export const dayForm = (pet, day, close) =>
  editor({
    label: close ? t.save : day.checkin ? t.checkin.update : t.checkin.submit,
    record: day,
    draftKey: draftKeyOf(pet, day.date),
    fields,
    save: (changes, _, values) => save(pet, day, changes, values),
    async done({ receipt }, more) {
      if (!more) close?.();
      await showOutcome(receipt && { receipt });
      if (more || !receipt) toast(more ? t.checkin.savedSoFar : t.saved);
    },
  });

/** @param {Day} day */
function fields(day) {
  const { score, appetite = "", note, notes } = day.checkin ?? {};
  const own = notes ? notes.find(({ yours }) => yours)?.text : note;
  return [
    moodSlider(score),
    choice(t.checkin.appetite, "appetite", { ...t.checkin.appetites, "": t.checkin.unknown }, appetite),
    weightFields(t.checkin.weight, pointsOn(weightsOf(day.series), day.date).pop()?.amount),
    ...(notes ?? []).filter(({ yours }) => !yours).map(noteLine),
    consents() ? field(t.checkin.note, h("textarea", { name: "note", rows: 2, maxlength: MAX_NOTE }, own)) : h("p", { class: "notice" }, t.checkin.figuresOnly),
    consents() && measureFields(day),
  ];
}

/** @param {string} label @param {number} [kg] */
export function weightFields(label, kg) {
  const [weight, unit] = weightControls("weight", "weightUnit", kg);
  return h("div", { class: "pair" }, field(label, weight), field(t.checkin.unit, unit));
}

/** @param {Day} day */
function measureFields(day) {
  const inUse = MEASURES.some((measure) => seriesOf(day, measure).points.length);
  const [breathing, water] = MEASURES.map((measure) => pointsOn(seriesOf(day, measure).points, day.date).pop());
  const element = h("details", { class: "figures", open: inUse },
    h("summary", {}, t.checkin.more),
    h("div", { class: "pair" },
      field(t.checkin.measures.breathing.label, figure("breathing", breathing?.amount)),
      field(t.checkin.countedAt, h("input", { name: "breathingTime", type: "time", value: breathing?.time })),
      field(t.checkin.measures.water.label, figure("water", water?.amount))));
  element.addEventListener("change", () => (element.open = true)); // as when a draft comes back
  return element;
}

/** There is no score until the slider is touched. @param {number} [score] */
function moodSlider(score) {
  const given = h("input", { type: "hidden", name: "score", value: score, onchange: show });
  const give = (/** @type {string} */ value) => {
    given.value = value;
    given.dispatchEvent(new Event("input", { bubbles: true }));
    show();
  };
  const slider = h("input", { type: "range", min: 0, max: BEST, "aria-label": t.checkin.score });
  for (const touch of ["input", "click"]) slider.addEventListener(touch, () => give(slider.value));
  const [face, words] = [emoji(""), h("span", { "aria-hidden": true })];
  const clear = button(t.checkin.clearScore, () => give(""), { class: "link quiet" });
  function show() {
    const value = given.value ? Number(given.value) : undefined;
    const text = value === undefined ? t.checkin.unscored : moodOf(value);
    slider.valueAsNumber = value ?? USUAL;
    slider.setAttribute("aria-valuetext", text);
    slider.classList.toggle("unset", value === undefined);
    clear.hidden = value === undefined;
    fill(face, faceOf(value));
    fill(words, text);
  }
  show();
  return h("div", { class: "mood" }, face, words, slider, clear, given);
}

/**
 * Sends what was changed, and gives nothing if the owner goes back to their weight.
 * @param {Pet} pet @param {Day} day @param {Values} changes @param {Values} values
 * @returns {Promise<{receipt?: Receipt} | undefined>}
 */
async function save(pet, day, changes, values) {
  const entry = entryOf(day, changes, values);
  if (Object.values(entry).every((part) => part === undefined)) {
    if (!day.checkin) throw new Problem("empty_checkin");
    return {};
  }
  /** @param {boolean} confirm @returns {Promise<CheckinOutcome | undefined>} */
  const put = (confirm) => call("PUT", withQuery(`${pathOf(pet)}/checkins/${day.date}`, { confirm }), entry);
  const outcome = await put(false).catch(async (error) => {
    if (!is(error, "confirmation_required")) throw error;
    return (await standsBy(pet, day, values)) ? put(true) : undefined;
  });
  if (!outcome) return undefined;
  const { saved, urgent, alerts } = outcome;
  // A warning is shown first, so that it does not depend on the charts loading.
  if (urgent) keepWarning(pet, urgent);
  if (urgent || alerts.length) {
    await sheet(t.checkin.heed, () => [urgent && urgentCard(urgent), ...alerts.map(({ message }) => h("p", { class: "notice" }, withDates(message)))]);
  }
  if (!saved) throw new Problem("not_saved");
  return outcome;
}

/** @param {Day} day @param {Values} changes @param {Values} values */
function entryOf(day, changes, values) {
  const reweighed = "weight" in changes || ("weightUnit" in changes && values.weight !== "");
  const measurements = MEASURES.filter((measure) => measure in changes || `${measure}Time` in changes).flatMap((measure) => readingsOf(day, measure, values));
  return {
    score: changes.score ? Number(changes.score) : undefined,
    unscored: changes.score === "" || undefined,
    appetite: changes.appetite,
    note: changes.note,
    weight: reweighed ? values.weight : undefined,
    weightUnit: reweighed ? values.weightUnit : undefined,
    measurements: measurements.length ? measurements : undefined,
  };
}

/**
 * The day's readings of one measure, as they are to be. What is typed corrects the one
 * that was shown, unless it is for another time of day.
 * @param {Day} day @param {typeof MEASURES[number]} measure @param {Values} values
 */
function readingsOf(day, measure, values) {
  const { name, unit, points } = seriesOf(day, measure);
  const typed = { amount: values[measure].trim() ? readNumber(values, measure) : undefined, time: values[`${measure}Time`], bound: undefined };
  const kept = pointsOn(points, day.date);
  const shown = kept.at(-1);
  const another = shown?.time && typed.time && shown.time !== typed.time;
  return [...kept.filter((point) => another || point !== shown), typed].map(({ amount, time, bound }) => ({ name, unit, amount, time, bound }));
}

/** Asks whether an unlikely weight is right. @param {Pet} pet @param {Day} day @param {Values} values */
function standsBy(pet, { date, series }, { weight, weightUnit }) {
  const typed = /\p{L}/u.test(weight) ? weight : `${weight} ${word(t.weightUnits, weightUnit)}`;
  const others = weightsOf(series).filter((point) => point.date !== date);
  const nearest = others.filter((point) => point.date < date).pop() ?? others[0];
  return confirmed(t.checkin.doubt(pet.name, typed), [
    nearest && h("p", {}, t.checkin.weighed(formatDate(nearest.date), sayWeight(nearest.amount))),
    h("p", {}, t.checkin.checkUnit),
  ], t.checkin.standBy);
}
