// Where a search gets its inputs from: the statement, and the shape that it gives.

import { act } from "panel/actions.js";
import { ask, noteOf } from "panel/connection.js";
import { h } from "panel/dom.js";
import { change, deskOf, replyTo, store, tell } from "panel/store.js";
import { button, fileLink, fileName, focus, form, formButtons } from "panel/widgets.js";
import { noteView, sentence, textField } from "panel/widgets.js";

const EXAMPLE = "n: 1..=2e5, k: 1..=n\n[-1e9..=1e9; n]\n";
const CHEAT_SHEET = [
  ["n: 1..=2e5, k: 1..=n", "A line with two integers, which get names"],
  ["[1..=1e9; n]", "n integers on one line"],
  ["permutation(n)", "Each of 1 to n once"],
  ['string("a-z"; n)', "A word of n letters"],
  ["repeat m { l: 1..=n, l..=n }", "m lines, each with two integers in order"],
  ["tree(n)", "The n − 1 edges of a tree"],
  ["h: 1..=500, w: 1..=500 where h * w <= 2e4", "A condition on a line"],
];

/**
 * @param {State} state
 * @param {Current} current
 * @returns {{ value: SearchSetup | null, error: Note | null }}
 */
export function setupOf(state, current) {
  return replyTo({ do: "search_setup", solution: current.path }, state.files_revision);
}

/** @param {Current} current */
export function pasteStatement(current) {
  deskOf(current).statement ??= "";
  change(store, { tab: "stress" });
}

/**
 * @param {Current} current
 * @param {SearchSetup} setup
 */
export function inputsCard(current, setup) {
  const desk = deskOf(current);
  let content;
  if (desk.statement !== null) {
    content = statementForm(current, setup, desk.statement);
  } else if (desk.shape) {
    content = shapeForm(current, desk.shape);
  } else {
    content = description(current, setup);
  }
  return h("section.card", { key: "inputs" }, h("h2", {}, "Inputs"), content);
}

/**
 * @param {Current} current
 * @param {SearchSetup} setup
 */
function description(current, setup) {
  if (setup.generator) {
    return h("p", {}, "They come from ", fileLink(setup.generator), ".");
  }
  const correct = () => {
    const old = setup.is_written ? setup.shape : null;
    change(deskOf(current), { shape: { text: setup.shape ?? EXAMPLE, old, check: null } });
  };
  const advice = !setup.has_real_bounds && " The statement would give the real bounds.";
  return [
    setup.shape !== null && [
      h("pre.shape", {}, setup.shape.trimEnd()),
      h("p.muted", {}, `This shape is ${setup.origin}.`, advice),
    ],
    setup.notes.map(noteView),
    h(
      "div.row",
      {},
      button(setup.statement ? "Replace the statement" : "Paste the statement", () =>
        pasteStatement(current),
      ),
      button(setup.shape === null ? "Write a shape" : "Correct the shape", correct, {
        icon: "edit",
      }),
    ),
  ];
}

/**
 * @param {Current} current
 * @param {SearchSetup} setup
 * @param {string} text
 */
function statementForm(current, setup, text) {
  const desk = deskOf(current);
  const cancel = () => change(desk, { statement: null });
  const save = async () => {
    const hadCases = current.cases.length > 0;
    const note = await act({ do: "save_statement", text, replaces: setup.statement !== null });
    if (note) {
      cancel();
      change(store, { tab: hadCases ? store.tab : "cases" });
      tell({ ...note, text: `The statement is ${note.text}.` });
    }
  };
  const field = {
    mounted: focus,
    wrap: "soft",
    rows: 10,
    placeholder: "Select all on the problem's page, copy, and paste it here.",
  };
  return form(
    save,
    cancel,
    textField("Statement", text, (statement) => change(desk, { statement }), field),
    setup.statement && h("p.muted", {}, `This replaces ${fileName(setup.statement)}.`),
    setup.is_written && h("p.muted", {}, "The shape that you have written still goes first."),
    formButtons("Read it", cancel),
  );
}

/**
 * @param {Current} current
 * @param {NonNullable<Desk["shape"]>} draft
 */
function shapeForm(current, draft) {
  const cancel = () => change(deskOf(current), { shape: null });
  const solution = current.path;
  const { value, error } = replyTo({ do: "check_shape", solution, text: draft.text }, null);
  const save = () =>
    ask({ do: "save_shape", solution, old: draft.old, text: draft.text }).then(cancel, (failure) =>
      change(draft, { check: noteOf(failure) }),
    );
  const check = draft.check ?? error ?? (value && { ...value, text: sentence(value.text) });
  return form(
    save,
    cancel,
    textField("Shape", draft.text, (text) => change(draft, { text, check: null }), {
      mounted: focus,
    }),
    h("div", { role: "status" }, check && noteView(check)),
    formButtons("Save", cancel),
    h("details", {}, h("summary", {}, "How to write a shape"), cheatSheet()),
  );
}

function cheatSheet() {
  const entries = CHEAT_SHEET.map(([text, meaning]) => [
    h("dt", {}, h("code", {}, text)),
    h("dd", {}, meaning),
  ]);
  return h("dl.cheat-sheet", {}, entries);
}
