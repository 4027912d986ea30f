// A line chart of values by day. Positions across are percentages, so it fits
// any width with no script and its text keeps its size.

import { h, svg } from "./dom.js";
import { formatDate, t } from "./i18n.js";

/** @typedef {{date: string, value: number}} Point */

const HEIGHT = 150;
const TOP = 8;
const PLOT = 116;
const LEFT = 10; // per cent, for the values' labels
const WIDTH = 88;

/**
 * Draws the points, with a table of the same figures for those who want or need it.
 * @param {string} title
 * @param {Point[]} points oldest first, at least one
 * @param {[number, number]} range of the vertical axis
 */
export function chart(title, points, [low, high]) {
  const [first, last] = [points[0], points[points.length - 1]];
  const span = Date.parse(last.date) - Date.parse(first.date);
  const x = (/** @type {Point} */ { date }) => LEFT + WIDTH * (span ? (Date.parse(date) - Date.parse(first.date)) / span : 1);
  const y = (/** @type {number} */ value) => TOP + (PLOT * (high - value)) / (high - low);
  const line = points.map((point) => `${x(point)},${y(point.value)}`).join(" ");
  const dated = (/** @type {Point} */ point, /** @type {string} */ anchor) =>
    svg("text", { x: `${x(point)}%`, y: HEIGHT - 4, "text-anchor": anchor }, formatDate(point.date, first.date.slice(0, 4) !== last.date.slice(0, 4)));

  return [
    svg("svg", { class: "chart", height: HEIGHT, role: "img", "aria-label": `${title}: ${t.checkin.latest(String(last.value))}` },
      [low, (low + high) / 2, high].flatMap((value) => [
        svg("line", { x1: `${LEFT}%`, x2: `${LEFT + WIDTH}%`, y1: y(value), y2: y(value) }),
        svg("text", { x: `${LEFT - 2}%`, y: y(value) + 4, "text-anchor": "end" }, String(Number(value.toPrecision(3)))),
      ]),
      svg("svg", { viewBox: `0 0 100 ${HEIGHT}`, preserveAspectRatio: "none" },
        svg("polygon", { points: `${x(first)},${y(low)} ${line} ${x(last)},${y(low)}` }),
        svg("polyline", { points: line })),
      points.map((point) => svg("circle", { cx: `${x(point)}%`, cy: y(point.value), r: point === last ? 4.5 : 2.5 })),
      span > 0 && dated(first, "start"),
      dated(last, "end")),
    h("details", { class: "figures" },
      h("summary", {}, t.checkin.figures),
      h("table", {}, [...points].reverse().map(({ date, value }) =>
        h("tr", {}, h("th", { scope: "row" }, formatDate(date)), h("td", {}, String(value)))))),
  ];
}
