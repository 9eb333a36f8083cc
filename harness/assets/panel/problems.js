// The contest's problems, and the ways to find or start another.

import { attempt, showProblem } from "panel/actions.js";
import { ask } from "panel/connection.js";
import { closeDialog, dialog, promptFor } from "panel/dialogs.js";
import { h } from "panel/dom.js";
import { change, replyTo, store } from "panel/store.js";
import { badge, button, emptyState, fileName, icon, iconButton } from "panel/widgets.js";
import { noteView, valueOf } from "panel/widgets.js";

/** The search lists at most this many problems. */
const MOST_FOUND = 50;

/**
 * @param {State} state
 * @returns {{ value: Overview | null, error: Note | null }}
 */
function overviewOf(state) {
  const { current } = state;
  const version = [state.catalogue_revision, current?.path, current?.problem?.is_untouched];
  return replyTo({ do: "problems" }, version);
}

/** @param {State} state */
export function problemList(state) {
  const { value: overview, error } = overviewOf(state);
  const contest = overview?.contest ?? [];
  const solutions = contest.flatMap((problem) => problem.path ?? []);
  const testAll = () => attempt({ do: "test_each", solutions });
  const name = overview?.contest_name || fileName(state.folder);
  return h(
    "nav.problems",
    { "aria-label": "Problems" },
    h(
      "div.problems-head",
      {},
      h("h2", { title: state.folder }, name),
      solutions.length > 1 && iconButton("play", "Test all these problems", testAll),
      iconButton("search", "Find a problem", findProblem, "/"),
      iconButton("plus", "New problem", newProblem, "n"),
    ),
    error && noteView(error),
    h(
      "div.problem-list",
      {},
      contest.map((problem) => problemButton(state, problem, shortName(problem, contest))),
    ),
    state.companion_port &&
      h("p.listening", {}, `Receiving from Competitive Companion on port ${state.companion_port}`),
  );
}

/**
 * The shortest name that tells a problem from the others, such as `B` for `B_Two_Sum.cpp`.
 *
 * @param {ContestProblem} problem
 * @param {ContestProblem[]} contest
 */
function shortName(problem, contest) {
  /** @type {((label: string) => string)[]} */
  const shortenings = [
    (label) => label.match(/^[a-z]\d?(?![a-z\d])/i)?.[0].toUpperCase() ?? label.split(/[./]/)[0],
    (label) => label.split(/[./]/)[0],
  ];
  for (const shorten of shortenings) {
    const short = shorten(problem.label);
    if (contest.filter((other) => shorten(other.label) === short).length === 1) {
      return short;
    }
  }
  return problem.label;
}

/**
 * @param {State} state
 * @param {ContestProblem} problem
 * @param {string} name
 */
function problemButton(state, problem, name) {
  const standing = state.standings[problem.path ?? ""];
  const online = standing?.online_verdict;
  let remark = fileName(problem.path ?? "");
  if (online) {
    remark = `judge: ${online.message.split("\n")[0]}`;
  } else if (problem.path === null) {
    remark = "no solution yet";
  } else if (!standing?.verdict && !problem.has_cases) {
    remark = "no cases";
  } else if (!standing?.verdict && !problem.is_started) {
    remark = "not started";
  }
  const title = problem.title?.replace(/^[A-Z]\d?(\.| -) /, "") ?? problem.label;
  const isCurrent = problem.path !== null && problem.path === state.current?.path;
  const properties = {
    key: problem.id,
    title: `${title}: ${remark}`,
    "aria-current": isCurrent && "true",
    onclick: () => showProblem(problem),
  };
  return h(
    "button.problem",
    properties,
    h("span.letter", { class: name.length > 2 && "long" }, name),
    h("span.about", {}, h("span.title", {}, title), remark !== title && h("small", {}, remark)),
    online?.state === "accepted" && h("span.sent", { title: online.message }, icon("send")),
    badge(standing?.is_busy ? "running" : (standing?.verdict ?? null)),
  );
}

/** @param {number} step */
export function stepThroughProblems(step) {
  const { state } = store;
  const started = (state && overviewOf(state).value?.contest.filter(({ path }) => path)) ?? [];
  const index = started.findIndex((problem) => problem.path === state?.current?.path);
  if (started.length > 0) {
    showProblem(started[(index + step + started.length) % started.length]);
  }
}

export function newProblem() {
  const example = store.state?.is_workspace ? "abc300/c" : "c.cpp";
  promptFor({
    heading: "New problem",
    label: `A name, such as ${example}`,
    value: "",
    consent: "Create",
    save: async (name) => {
      await ask({ do: "new_problem", name });
      change(store, { tab: "cases" });
    },
  });
}

export function findProblem() {
  const search = { text: "" };
  const view = () => {
    const all = (store.state && overviewOf(store.state).value?.all) ?? [];
    const words = search.text.toLowerCase().split(/\s+/);
    const found = all.filter(({ id }) => words.every((word) => id.toLowerCase().includes(word)));
    const field = {
      type: "search",
      "aria-label": "Part of a name",
      placeholder: "Part of a name",
      oninput: (/** @type {Event} */ event) => change(search, { text: valueOf(event) }),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Enter" && found.length > 0) {
          event.preventDefault();
          showProblem(found[0]);
        }
      },
    };
    const row = (/** @type {Listed} */ problem) =>
      h(
        "button.found",
        { key: problem.id, onclick: () => showProblem(problem) },
        h("span", {}, problem.id),
        badge(store.state?.standings[problem.path ?? ""]?.verdict ?? null),
      );
    return dialog(
      "Find a problem",
      closeDialog,
      h("input", field),
      h("div.found-list", {}, found.slice(0, MOST_FOUND).map(row)),
      found.length > MOST_FOUND && h("p.muted", {}, `and ${found.length - MOST_FOUND} more`),
      found.length === 0 && h("p.muted", {}, "No problem has that in its name."),
    );
  };
  change(store, { dialog: view });
}

/** @param {State} state */
export function welcome(state) {
  const hasProblems = (overviewOf(state).value?.all.length ?? 0) > 0;
  return emptyState(
    hasProblems ? "Choose a problem" : "No problems here yet",
    hasProblems && h("p", {}, "Open or save a solution, and its cases appear here."),
    state.companion_port &&
      h("p", {}, "To get a contest, open it in your browser and click Competitive Companion."),
    h("p.muted", {}, "New problems go into ", h("code", {}, state.folder), "."),
    h(
      "div.row",
      {},
      button("New problem", newProblem, { icon: "plus", kind: "primary", key: "n" }),
    ),
  );
}
