// Plots how time and memory grow with the input's size. Both axes are logarithmic, so that a power of
// the size is a straight line.

import { h } from "panel/dom.js";

const WIDTH = 300;
const HEIGHT = 170;
const MARGIN = { left: 46, right: 14, top: 14, bottom: 22 };
/** An axis has at most this many labels. */
const MOST_TICKS = 5;

/**
 * @typedef {object} Plot
 * @property {string} name
 * @property {[number, number][]} points Each size, with what it cost.
 * @property {Trend} trend
 * @property {number} trendUnit What a trend's unit is in that of the points.
 * @property {number} limit
 * @property {(cost: number) => string} format
 */

/**
 * @param {Growth} growth
 * @param {Search} search
 */
export function growthPlots(growth, search) {
  /** @type {Plot[]} */
  const plots = [
    {
      name: "Time",
      points: growth.points.map(({ size, cpu_ms: cost }) => [size, Math.max(cost, 1)]),
      trend: growth.time,
      trendUnit: 1000,
      limit: search.time_limit_ms,
      format: (cost) => (cost < 1000 ? `${round(cost)} ms` : `${round(cost / 1000)} s`),
    },
    {
      name: "Memory",
      points: growth.points.map(({ size, memory_kib: cost }) => [size, Math.max(cost / 1024, 1)]),
      trend: growth.memory,
      trendUnit: 2 ** -20,
      limit: search.memory_limit_kib / 1024,
      format: (cost) => `${round(cost)} MiB`,
    },
  ];
  const isWorthIt = (/** @type {Plot} */ plot) =>
    plot.points.length > 1 && (plot.name === "Time" || plot.trend.trend !== "too_small");
  return plots.filter(isWorthIt).map((plot) => figure(plot, growth));
}

/** @param {number} number */
function round(number) {
  return number >= 1e5 ? number.toExponential(0).replace("+", "") : Number(number.toPrecision(3));
}

/**
 * An axis that spans these values, from one place on the screen to another.
 *
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 */
function axis(values, from, to) {
  const powers = values.map((value) => Math.log10(Math.max(value, 1)));
  const low = Math.floor(Math.min(...powers));
  const high = Math.max(Math.max(...powers) + 0.1, low + 1);
  const ticks = [];
  for (let power = low; power <= high; power += Math.ceil((high - low + 1) / MOST_TICKS)) {
    ticks.push(10 ** power);
  }
  const place = (/** @type {number} */ value) =>
    from + ((to - from) * (Math.log10(Math.max(value, 1)) - low)) / (high - low);
  return { ticks, place };
}

/**
 * @param {Plot} plot
 * @param {Growth} growth
 */
function figure({ name, points, trend, trendUnit, limit, format }, { variable, maximum }) {
  const atMaximum = trend.trend === "power" ? trend.at_maximum * trendUnit : null;
  const right = WIDTH - MARGIN.right;
  const x = axis([...points.map(([size]) => size), maximum], MARGIN.left, right);
  const costs = [...points.map(([, cost]) => cost), limit, atMaximum ?? limit];
  const y = axis(costs, HEIGHT - MARGIN.bottom, MARGIN.top);
  const at = (/** @type {number[]} */ [size, cost]) => `${x.place(size)},${y.place(cost)}`;
  const rule = (/** @type {string} */ selector, /** @type {number} */ cost) =>
    h(selector, { x1: MARGIN.left, x2: right, y1: y.place(cost), y2: y.place(cost) });

  const last = points[points.length - 1];
  const law = trend.trend === "power" ? `as ${variable}^${trend.exponent.toFixed(1)}` : "";
  const svg = h(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${name} by ${variable} ${law}`,
    },
    y.ticks.map((cost) => [
      rule("line.grid", cost),
      h("text", { x: MARGIN.left - 5, y: y.place(cost) + 3, "text-anchor": "end" }, format(cost)),
    ]),
    x.ticks.map((size) =>
      h("text", { x: x.place(size), y: HEIGHT - 7, "text-anchor": "middle" }, round(size)),
    ),
    rule("line.limit", limit),
    h("text.limit", { x: MARGIN.left + 3, y: y.place(limit) - 4 }, `limit ${format(limit)}`),
    atMaximum !== null &&
      last[0] < maximum &&
      h("polyline.projected", { points: `${at(last)} ${at([maximum, atMaximum])}` }),
    h("polyline.measured", { points: points.map(at).join(" ") }),
    points.map(([size, cost]) =>
      h(
        "circle",
        { cx: x.place(size), cy: y.place(cost), r: 2.5 },
        h("title", {}, `${variable} = ${size}: ${format(cost)}`),
      ),
    ),
  );
  const caption = h(
    "figcaption.caption",
    {},
    `${name} by size`,
    h("span.aside", {}, law || variable),
  );
  return h("figure.plot", { key: name }, caption, svg);
}
