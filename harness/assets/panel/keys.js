// The keys that work anywhere on the page, but for within a field or a dialog.

import { start, stopEverything, test } from "panel/actions.js";
import { caseViewOf } from "panel/case-detail.js";
import { acceptOutput, addCase, copyCase, deleteCase } from "panel/case-editor.js";
import { editCase, renameCase, undo } from "panel/case-editor.js";
import { selectedRow, stepThroughCases } from "panel/case-list.js";
import { closeDialog, dialog } from "panel/dialogs.js";
import { h } from "panel/dom.js";
import { TABS } from "panel/header.js";
import { findProblem, newProblem, stepThroughProblems } from "panel/problems.js";
import { editSettings } from "panel/settings.js";
import { pasteStatement } from "panel/shape.js";
import { change, deskOf, store } from "panel/store.js";

export const TEXT_FIELDS = "input:not([type=checkbox]), textarea";

/**
 * Makes an action that needs a current solution.
 *
 * @param {(current: Current) => unknown} action
 */
function onSolution(action) {
  return () => store.state?.current && action(store.state.current);
}

/**
 * Makes an action on the selected case. It does nothing unless the user can see that case.
 *
 * @param {(current: Current, view: CaseView) => unknown} action
 */
function onCase(action) {
  return onSolution((current) => {
    const name = selectedRow(current)?.[0];
    const isShown = store.tab === "cases" && deskOf(current).draft === null;
    const view = store.state && name && isShown && caseViewOf(store.state, current, name).value;
    return view && view.name === name && action(current, view);
  });
}

/** Each key, with what it does in words and in fact. @type {[string, string, () => unknown][]} */
const KEYS = [
  ["r", "Run the cases", test],
  ["x", "Stop", stopEverything],
  ["s", "Find a failing input", () => start("stress")],
  ["m", "Find a slow input", () => start("stress_max")],
  ["p", "Profile", () => start("profile")],
  ["u", "Submit", () => start("submit")],
  ["j", "Next case", onSolution((current) => stepThroughCases(current, 1))],
  ["k", "Previous case", onSolution((current) => stepThroughCases(current, -1))],
  ["a", "Add a case", onSolution(addCase)],
  ["e", "Edit the case", onCase((current, view) => !view.why_read_only && editCase(current, view))],
  ["c", "Duplicate the case", onCase(copyCase)],
  ["F2", "Rename the case", onCase((_, view) => renameCase(view))],
  ["Delete", "Delete the case", onCase(deleteCase)],
  ["A", "Accept the output", onCase((_, view) => acceptOutput(view))],
  ["d", "Debug the case, in VS Code", onCase(debug)],
  ["z", "Undo", undo],
  ["t", "Paste the statement", onSolution(pasteStatement)],
  ["l", "Address and limits", onSolution(editSettings)],
  ["]", "Next problem", () => stepThroughProblems(1)],
  ["[", "Previous problem", () => stepThroughProblems(-1)],
  ["/", "Find a problem", findProblem],
  ["n", "New problem", newProblem],
  ...TABS.map(([tab, title], index) => {
    /** @type {[string, string, () => unknown]} */
    const key = [String(index + 1), `The tab ${title}`, () => change(store, { tab })];
    return key;
  }),
  ["?", "These keys", showKeys],
];

/**
 * @param {Current} _
 * @param {CaseView} view
 */
function debug(_, view) {
  return store.state?.has_debugger && start("debug", { case: view.name });
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (store.areKeysHeld) {
    if (event.key === "Escape") {
      releaseKeys();
    }
    return;
  }
  const isTyping = target.closest(`${TEXT_FIELDS}, select, dialog`);
  const isChord = event.metaKey || event.ctrlKey !== event.altKey;
  const action = KEYS.find(([key]) => key === event.key)?.[2];
  // A key that is held down must not delete one case after another.
  const isUnwantedRepeat = event.repeat && !["j", "k"].includes(event.key);
  if (action && !isTyping && !isChord && !isUnwantedRepeat && !store.outage) {
    event.preventDefault();
    action();
  }
}

export function releaseKeys() {
  if (store.areKeysHeld) {
    change(store, { areKeysHeld: false });
  }
}

export function showKeys() {
  const spelled = (/** @type {string} */ key) => (/^[A-Z]$/.test(key) ? `Shift+${key}` : key);
  const entries = KEYS.map(([key, words]) =>
    h("div", {}, h("dt", {}, h("kbd", {}, spelled(key))), h("dd", {}, words)),
  );
  change(store, { dialog: () => dialog("Keys", closeDialog, h("dl.keys", {}, entries)) });
}
