// A line chart of amounts over days, or over the hours of one.
// Positions across are percentages, so it fits any width with no script and its text keeps its size.

import { fill, h, svg } from "./dom.js";
import { formatDate, t } from "./i18n.js";

/** @import { Child } from "./dom.js" */

/** @typedef {{date: string, time?: string, bound?: string, amount: number}} Point */

/**
 * @template {Point} P
 * @typedef {object} Series
 * @property {string} title
 * @property {P[]} points oldest first, at least one
 * @property {string} [unit]
 * @property {{low?: number, high?: number}} [normal] as the owner's own report gave it
 * @property {[number, number]} [range] of the vertical axis; round figures about the points unless given
 * @property {(point: P) => Child} [action] drawn beside each figure, such as a button that corrects it
 */

const HEIGHT = 150;
const TOP = 8;
const PLOT = 116;
const LEFT = 12; // per cent, for the amounts' labels
const WIDTH = 86;
const ROOM = 12; // per cent, that a time of day takes
const LABELLED = 8; // points of a day's curve, at most, that have room for their figures
const MARGIN = 0.05; // of an amount, kept clear above and below the points

/** Draws a series, with a table of the same figures for those who want or need it. @template {Point} P @param {Series<P>} series */
export function chart(series) {
  const normal = normalRange(series);
  const oneDay = series.points[0].date === series.points[series.points.length - 1].date && series.points.every(({ time }) => time);
  return [oneDay && series.points.length > 1 ? undefined : plot(series), curves(series), normal && h("small", {}, t.chart.normal(normal)), figures(series)];
}

/** The curve of any one day that has several readings with times, at first the latest. @template {Point} P @param {Series<P>} series */
function curves(series) {
  const timed = series.points.filter(({ time }) => time);
  const days = [...new Set(timed.filter(({ date }, i) => date === timed[i + 1]?.date).map(({ date }) => date))].reverse();
  if (!days.length) return undefined;
  const holder = h("div");
  const picker = h("select", { onchange: show }, days.map((date) => h("option", { value: date }, formatDate(date))));
  function show() {
    fill(holder, plot({ ...series, title: `${series.title} · ${t.chart.curve}`, points: timed.filter(({ date }) => date === picker.value) }, true));
  }
  show();
  return h("div", { class: "curve stack" }, h("label", { class: "spread" }, h("small", {}, t.chart.curve), picker), holder);
}

/** @param {Point} point */
const momentOf = ({ date, time = "12:00" }) => Date.parse(date.length > "YYYY-MM".length ? `${date}T${time}Z` : date);

/** @param {Point} point */
export const whenOf = ({ date, time }) => (time ? `${formatDate(date)} ${time}` : formatDate(date));

/** @param {Pick<Point, "amount" | "bound">} point @param {string} [unit] */
export const figureOf = ({ bound = "", amount }, unit) => withUnit(bound + amount, unit);

/** @template {Point} P @param {Series<P>} series */
function plot({ title, points: listed, unit, normal = {}, range }, hourly = false) {
  const points = [...listed].sort((a, b) => momentOf(a) - momentOf(b));
  const [low, high] = range ?? roundOut([...points.map(({ amount }) => amount), ...[normal.low, normal.high].filter((limit) => limit !== undefined)]);
  const [first, last] = [points[0], points[points.length - 1]];
  const span = momentOf(last) - momentOf(first);
  const x = (/** @type {Point} */ point) => LEFT + WIDTH * (span ? (momentOf(point) - momentOf(first)) / span : 1);
  const y = (/** @type {number} */ amount) => TOP + (PLOT * (high - amount)) / (high - low);
  const line = points.map((point) => `${x(point)},${y(point.amount)}`).join(" ");
  const dated = (/** @type {Point} */ point, /** @type {string} */ anchor) =>
    svg("text", { x: `${x(point)}%`, y: HEIGHT - 4, "text-anchor": anchor }, hourly ? point.time : formatDate(point.date, first.date.slice(0, 4) !== last.date.slice(0, 4)));
  const banded = (normal.low ?? normal.high) !== undefined;
  const [bandTop, bandFoot] = [y(normal.high ?? high), y(normal.low ?? low)];

  return svg("svg", { class: "chart", height: HEIGHT, role: "img", "aria-label": `${title}: ${t.chart.latest(figureOf(last, unit))}` },
    banded && svg("rect", { class: "normal", x: `${LEFT}%`, width: `${WIDTH}%`, y: bandTop, height: Math.max(bandFoot - bandTop, 0) }),
    [low, (low + high) / 2, high].flatMap((amount) => [
      svg("line", { x1: `${LEFT}%`, x2: `${LEFT + WIDTH}%`, y1: y(amount), y2: y(amount) }),
      svg("text", { x: `${LEFT - 2}%`, y: y(amount) + 4, "text-anchor": "end" }, String(Number(amount.toPrecision(4)))),
    ]),
    svg("svg", { viewBox: `0 0 100 ${HEIGHT}`, preserveAspectRatio: "none" },
      !banded && svg("polygon", { points: `${x(first)},${y(low)} ${line} ${x(last)},${y(low)}` }),
      svg("polyline", { points: line })),
    points.map((point) => svg("circle", { class: outside(point, normal) && "outside", cx: `${x(point)}%`, cy: y(point.amount), r: point === last ? 4.5 : 2.5 })),
    hourly && points.length <= LABELLED && points.map((point) => svg("text", {
      class: "figure", x: `${x(point)}%`, y: y(point.amount) - 8, "text-anchor": point === first ? "start" : point === last ? "end" : "middle",
    }, figureOf(point))),
    hourly && points.filter((point, i) => i > 0 && x(point) - x(points[i - 1]) > ROOM && x(point) - LEFT > 1.5 * ROOM && x(last) - x(point) > 1.5 * ROOM).map((point) => dated(point, "middle")),
    span > 0 && dated(first, "start"),
    dated(last, "end"));
}

/** @template {Point} P @param {Series<P>} series */
const figures = ({ points, unit, normal = {}, action }) =>
  h("details", { class: "figures" },
    h("summary", {}, t.chart.figures),
    h("table", {}, [...points].reverse().map((point) => {
      const flag = outside(point, normal);
      return h("tr", {},
        h("th", { scope: "row" }, whenOf(point)),
        h("td", {}, figureOf(point, unit), flag && [" ", h("span", { class: "tag risk" }, flag)]),
        action && h("td", {}, action(point)));
    })));

/** @param {number | string} amount @param {string} [unit] */
const withUnit = (amount, unit) => (unit ? `${amount} ${unit}` : String(amount));

/** The word for a point beyond the normal range. @param {Point} point @param {{low?: number, high?: number}} normal */
const outside = ({ amount, bound }, { low = -Infinity, high = Infinity }) =>
  ((bound === ">" ? amount >= high : !bound && amount > high) && t.chart.above) || ((bound === "<" ? amount <= low : !bound && amount < low) && t.chart.below);

/** The latest normal range that came with any of these readings. @param {{low?: number, high?: number}[]} readings oldest first */
export const normalOf = (readings) => readings.filter(({ low, high }) => low || high).pop();

/** @param {Pick<Series<Point>, "normal" | "unit">} series */
export function normalRange({ normal: { low, high } = {}, unit }) {
  if (low === undefined) return high !== undefined && withUnit(`≤ ${high}`, unit);
  return withUnit(high === undefined ? `≥ ${low}` : `${low}–${high}`, unit);
}

/** Round figures either side of some amounts, for a budgie as for a mastiff. @param {number[]} amounts @returns {[number, number]} */
function roundOut(amounts) {
  const low = Math.min(...amounts.map((amount) => amount - Math.abs(amount) * MARGIN));
  const high = Math.max(...amounts.map((amount) => amount + Math.abs(amount) * MARGIN));
  if (low === high) return [0, 1]; // every amount is 0
  const step = 2 * 10 ** Math.floor(Math.log10((high - low) / 2));
  return [Math.floor(low / step) * step, Math.ceil(high / step) * step];
}
