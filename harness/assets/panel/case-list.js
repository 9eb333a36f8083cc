// The tab with the cases: their list, and the one that is selected.

import { caseDetail } from "panel/case-detail.js";
import { addCase, caseEditor } from "panel/case-editor.js";
import { h } from "panel/dom.js";
import { pasteStatement } from "panel/shape.js";
import { snippet } from "panel/source.js";
import { change, deskOf, store } from "panel/store.js";
import { badge, button, caseLabel, emptyState, noteView } from "panel/widgets.js";

/** The height of a row in pixels, as the style has it. */
const ROW_HEIGHT = 28;
/** Only the rows in view are drawn, and this many on each side. */
const SPARE_ROWS = 10;
/** A longer list than this can be narrowed to its failures. */
const SHORT_LIST = 7;

const scroll = { top: 0 };

/** @param {CaseRow} row */
function hasFailed([, verdict]) {
  return verdict !== null && verdict !== "running" && verdict !== "AC";
}

/** @param {Current} current */
function listedRows({ cases }) {
  return store.showsOnlyFailures && cases.length > SHORT_LIST ? cases.filter(hasFailed) : cases;
}

/**
 * The selected case or, if that is gone, the first.
 *
 * @param {Current} current
 * @returns {CaseRow | undefined}
 */
export function selectedRow(current) {
  const { selected } = deskOf(current);
  return current.cases.find(([name]) => name === selected) ?? current.cases[0];
}

/**
 * @param {Current} current
 * @param {string | null} name
 */
export function selectCase(current, name) {
  deskOf(current).selected = name;
  change(store, { tab: "cases" });
  revealSelected(current);
}

/** @param {Current} current */
function revealSelected(current) {
  const list = document.getElementById("cases");
  const top =
    listedRows(current).indexOf(selectedRow(current) ?? ["", null, null, null]) * ROW_HEIGHT;
  if (list && top >= 0) {
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  }
}

/**
 * @param {Current} current
 * @param {number} step
 */
export function stepThroughCases(current, step) {
  const rows = listedRows(current);
  const index = rows.findIndex((row) => row === selectedRow(current));
  const row = rows[Math.min(Math.max(index + step, 0), rows.length - 1)];
  if (row) {
    selectCase(current, row[0]);
  }
}

/**
 * Selects the first failure after a save, unless the user is looking at another failure. After a change
 * of a case the selection stays, or the user's next key would act on another case than they mean.
 *
 * @param {Current} current
 */
export function followRound(current) {
  const desk = deskOf(current);
  const { round } = current;
  if (!round?.verdict || desk.followedSource === round.source_version) {
    return;
  }
  desk.followedSource = round.source_version;
  const chosen = current.cases.find(([name]) => name === desk.selected);
  if (round.first_failure && !(chosen && hasFailed(chosen))) {
    desk.selected = round.first_failure;
    requestAnimationFrame(() => revealSelected(current));
  }
}

/**
 * @param {State} state
 * @param {Current} current
 */
export function casesTab(state, current) {
  const { draft } = deskOf(current);
  const row = selectedRow(current);
  if (!row) {
    return [remarks(state, current), draft ? caseEditor(state, current, draft) : noCases(current)];
  }
  return [
    remarks(state, current),
    h(
      "div.cases",
      {},
      h("div.case-column", {}, subtasks(current.round), failureFilter(current), list(current, row)),
      draft ? caseEditor(state, current, draft) : caseDetail(state, current, row),
    ),
  ];
}

/**
 * What there is to say about the solution as a whole, such as a compile error.
 *
 * @param {State} state
 * @param {Current} current
 */
function remarks(state, current) {
  const { round, error } = current;
  const notes = round?.notes.filter((note) => note.kind !== "likely_cause") ?? [];
  if (error && !notes.some((note) => note.text === error.text)) {
    notes.unshift(error);
  }
  const withSource = (/** @type {Note} */ note) => [noteView(note), snippet(state, current, note)];
  const warnings = round?.compiler_warnings;
  return h(
    "div.remarks",
    {},
    notes.map(withSource),
    warnings && h("details", {}, h("summary", {}, "The compiler warned"), h("pre", {}, warnings)),
  );
}

/** @param {Current} current */
function noCases(current) {
  const reason = current.problem?.why_no_cases;
  return (
    reason &&
    emptyState(
      "No cases yet",
      h("p", {}, "Type one in, or paste the statement to get its samples and limits."),
      h(
        "div.row",
        {},
        button("Add a case", () => addCase(current), { icon: "plus", kind: "primary", key: "a" }),
        button("Paste the statement", () => pasteStatement(current)),
      ),
      h("details", {}, h("summary", {}, "Where cases were looked for"), noteView(reason)),
    )
  );
}

/** @param {Round | null} round */
function subtasks(round) {
  const rows = round?.groups.map(({ name, verdict, score, max }) =>
    h(
      "li",
      {},
      badge(verdict),
      h("span.name", {}, name),
      max !== null && h("span.figure", {}, `${score ?? "?"} / ${max}`),
    ),
  );
  return Boolean(rows?.length) && h("ul.subtasks", { "aria-label": "Subtasks" }, rows);
}

/** @param {Current} current */
function failureFilter({ cases }) {
  const properties = {
    type: "checkbox",
    checked: store.showsOnlyFailures,
    onchange: () => change(store, { showsOnlyFailures: !store.showsOnlyFailures }),
  };
  const label = `Only failures (${cases.filter(hasFailed).length} of ${cases.length})`;
  return cases.length > SHORT_LIST && h("label.filter", {}, h("input", properties), label);
}

/**
 * @param {Current} current
 * @param {CaseRow} selected
 */
function list(current, selected) {
  const rows = listedRows(current);
  const inView = Math.ceil(window.innerHeight / ROW_HEIGHT);
  const firstInView = Math.min(Math.floor(scroll.top / ROW_HEIGHT), rows.length - inView);
  const first = Math.max(firstInView - SPARE_ROWS, 0);
  const drawn = rows.slice(first, first + inView + 2 * SPARE_ROWS);
  const rowView = (/** @type {CaseRow} */ row, /** @type {number} */ offset) => {
    const [name, verdict, time, memory] = row;
    const properties = {
      key: name,
      id: `case-${first + offset}`,
      role: "option",
      "aria-selected": String(row === selected),
      "aria-posinset": first + offset + 1,
      "aria-setsize": rows.length,
      style: { top: `${(first + offset) * ROW_HEIGHT}px` },
      onclick: () => selectCase(current, name),
    };
    return h(
      "div.case-row",
      properties,
      badge(verdict),
      h("span.name", { title: name }, caseLabel(current, name)),
      h("span.figure", {}, time),
      h("span.figure", {}, memory),
    );
  };
  const noteScroll = (/** @type {Element} */ element) => change(scroll, { top: element.scrollTop });
  const properties = {
    id: "cases",
    key: current.path,
    role: "listbox",
    "aria-label": "Cases",
    "aria-activedescendant": `case-${rows.indexOf(selected)}`,
    tabindex: 0,
    mounted: (/** @type {Element} */ element) => {
      revealSelected(current);
      noteScroll(element);
    },
    onscroll: (/** @type {Event} */ event) => noteScroll(/** @type {Element} */ (event.target)),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 };
      const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
      if (step) {
        event.preventDefault();
        stepThroughCases(current, step);
      }
    },
  };
  const height = `${rows.length * ROW_HEIGHT}px`;
  return h("div.case-list", properties, h("div.rows", { style: { height } }, drawn.map(rowView)));
}
