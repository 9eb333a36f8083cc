// The tab that searches for a failing input.

import { act, start } from "panel/actions.js";
import { h } from "panel/dom.js";
import { inputsCard, setupOf } from "panel/shape.js";
import { change, store } from "panel/store.js";
import { taskCard } from "panel/tasks.js";
import { button, fileLink, noteView, valueOf } from "panel/widgets.js";

const DURATIONS = [10, 30, 120, 600];

/**
 * @param {State} state
 * @param {Current} current
 */
export function stressTab(state, current) {
  const { value: setup, error } = setupOf(state, current);
  const task = current.tasks.stress;
  return h(
    "div.tool-tab",
    {},
    h(
      "section.card",
      { key: "search" },
      h("h2", {}, "Find a failing input"),
      !task &&
        h("p.muted", {}, "The first random input that fails is shrunk, and saved as a case."),
      !task?.is_running && starter(),
      task && taskCard(current, task),
    ),
    h(
      "div.stack",
      {},
      error && noteView(error),
      setup && [inputsCard(current, setup), answersCard(state, setup)],
    ),
  );
}

function starter() {
  const label = (/** @type {number} */ time) => (time < 60 ? `${time} s` : `${time / 60} min`);
  const properties = {
    "aria-label": "How long to search",
    value: String(store.searchSeconds),
    onchange: (/** @type {Event} */ event) =>
      change(store, { searchSeconds: Number(valueOf(event)) }),
  };
  const options = DURATIONS.map((time) =>
    h("option", { value: String(time) }, `for ${label(time)}`),
  );
  return h(
    "div.row",
    {},
    button("Search", () => start("stress"), { icon: "play", kind: "primary", key: "s" }),
    h("select", properties, options),
  );
}

/**
 * @param {State} state
 * @param {SearchSetup} setup
 */
function answersCard(state, setup) {
  const create = (/** @type {string} */ language) => () => act({ do: "create_brute", language });
  const without = setup.has_checker
    ? "The problem's checker or interactor judges the outputs."
    : "Without a brute force, only crashes and timeouts can be found.";
  const where = !state.has_editor && setup.brute && h("p.muted.path", {}, setup.brute);
  const content = setup.brute
    ? [
        h("p", {}, "They come from ", fileLink(setup.brute), ". Keep it plain, however slow."),
        where,
      ]
    : [
        h("p", {}, without),
        h(
          "div.row",
          {},
          button("Create a brute force", create(setup.language), { icon: "plus" }),
          !["python", "pypy"].includes(setup.language) && button("in Python", create("python")),
        ),
      ];
  return h("section.card", { key: "answers" }, h("h2", {}, "Answers"), content);
}
