// Lines of the user's source: a few round a place, or all of them with their shares of the time.

import { h } from "panel/dom.js";
import { replyTo } from "panel/store.js";
import { fileLink } from "panel/widgets.js";

/** A snippet has this many lines on each side of its own. */
const CONTEXT = 1;
/** A line with a smaller share of the time is not shaded. */
const LEAST_SHARE = 0.005;

/**
 * @param {State} state
 * @param {Current} current
 * @returns {string[]}
 */
function linesOf(state, current) {
  return replyTo({ do: "source", solution: current.path }, state.files_revision).value ?? [];
}

/**
 * The line that a message is about, if it is about one.
 *
 * @param {State} state
 * @param {Current} current
 * @param {Note} note
 */
export function snippet(state, current, { file, line }) {
  if (!file || !line) {
    return null;
  }
  const link = h("div.place", {}, fileLink(file, line));
  if (file !== current.path) {
    return state.has_editor && link;
  }
  const first = Math.max(line - CONTEXT, 1);
  const lines = linesOf(state, current).slice(first - 1, line + CONTEXT);
  const filled = lines.filter((text) => text.trim() !== "");
  const indent = Math.min(...filled.map((text) => text.length - text.trimStart().length));
  const rows = lines.map((text, offset) => {
    const isIt = first + offset === line;
    const number = h("th.number", {}, isIt && "▸ ", first + offset);
    return h("tr", { class: isIt && "marked" }, number, h("td", {}, text.slice(indent)));
  });
  return h("div.snippet", {}, h("div.frame", {}, h("table", {}, rows)), state.has_editor && link);
}

/**
 * The whole source, with each line shaded by its share of the time.
 *
 * @param {State} state
 * @param {Current} current
 * @param {Profile} profile
 */
export function shadedSource(state, current, profile) {
  const own = profile.lines.filter((hot) => hot.file === current.path && hot.share >= LEAST_SHARE);
  const shares = new Map(own.map((hot) => [hot.line, hot.share]));
  const reveal = (/** @type {HTMLElement} */ row) => {
    const frame = row.closest(".frame");
    frame?.scrollTo(0, row.offsetTop - frame.clientHeight / 2);
  };
  const rows = linesOf(state, current).map((text, index) => {
    const share = shares.get(index + 1);
    const properties = {
      key: index,
      class: share && "hot",
      style: { "--share": share ?? 0 },
      mounted: index + 1 === own[0]?.line && reveal,
    };
    return h(
      "tr",
      properties,
      h("td.share", {}, share !== undefined && percent(share)),
      h("th.number", {}, index + 1),
      h("td", {}, text),
    );
  });
  const frame = { tabindex: 0, "aria-label": "The source, with each line's share of the time" };
  return h("div.snippet.shaded", {}, h("div.frame", frame, h("table", {}, rows)));
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}
