// The top of the page: which problem this is, how the solution stands, and the tabs.

import { act, start, test } from "panel/actions.js";
import { h } from "panel/dom.js";
import { editSettings } from "panel/settings.js";
import { change, store } from "panel/store.js";
import { button, icon, progressBar, sentence, verdictStyle, webLink } from "panel/widgets.js";

/** Each tab, with the jobs that it shows. @type {[typeof store.tab, string, Job[]][]} */
export const TABS = [
  ["cases", "Cases", []],
  ["stress", "Stress", ["stress"]],
  ["speed", "Speed", ["stress_max", "profile"]],
];

/** @param {Round | null} round */
export function isTesting(round) {
  return round?.phase === "building" || round?.phase === "running";
}

/** @param {Current} current */
export function header(current) {
  return h("header.header", {}, heading(current), standing(current));
}

/** @param {Current} current */
function heading(current) {
  const { name, path, problem } = current;
  const editing = {
    title: "Change the address and the limits (l)",
    onclick: () => editSettings(current),
  };
  const facts = [
    problem?.title && h("span", { title: path }, name),
    problem &&
      h(
        "button.link",
        editing,
        `${problem.time_limit_ms / 1000} s, ${problem.memory_limit_mib} MiB`,
      ),
    problem?.is_interactive && h("span", {}, "interactive"),
    webLink(problem?.url, "Statement", icon("link")),
  ];
  const title = problem?.title ?? name;
  return h("div.heading", {}, h("h1", { title }, title), h("div.facts", {}, facts));
}

/** @param {Current} current */
function standing(current) {
  const { round } = current;
  const { words, tone, iconName, remark } = describe(current);
  const isSubmitting = current.tasks.submit?.is_running;
  const stop = () => act({ do: "stop_testing" });
  const share = round?.phase === "running" ? round.share_done : null;
  return h(
    "div.standing",
    { class: tone },
    h(
      "div.verdict",
      { role: "status" },
      icon(iconName),
      h("div", {}, h("strong", {}, words), h("span.remark", {}, remark)),
    ),
    h(
      "div.row",
      {},
      isTesting(round)
        ? button("Stop", stop, { icon: "stop", key: "x", kind: "run" })
        : button("Run", test, { icon: "play", key: "r", kind: "run" }),
      button("Submit", () => start("submit"), {
        icon: "send",
        key: "u",
        kind: round?.verdict === "AC" ? "primary" : undefined,
        isDisabled: isSubmitting,
      }),
    ),
    round && round.phase !== "done" && progressBar(share),
  );
}

/**
 * @param {Current} current
 * @returns {{ words: string, tone: string, iconName: import("panel/widgets.js").Icon, remark: string }}
 */
function describe({ round, problem, cases }) {
  const tone = "neutral";
  if (round && isTesting(round)) {
    return { words: "Testing", tone, iconName: "busy", remark: round.summary };
  }
  if (problem && cases.length === 0 && round?.verdict !== "CE") {
    return { words: "No cases", tone, iconName: "idle", remark: "nothing to test yet" };
  }
  if (round?.verdict) {
    const isSeeking = round.phase === "diagnosing" && round.verdict !== "AC";
    const remark = isSeeking ? "looking for the cause" : round.summary;
    const style = verdictStyle(round.verdict);
    // Only the judge accepts a solution.
    return { ...style, words: round.verdict === "AC" ? "All passed" : style.words, remark };
  }
  if (round) {
    return { words: "No verdict", tone, iconName: "idle", remark: sentence(round.summary) };
  }
  const words = problem?.is_untouched ? "Not started" : "Not tested";
  return { words, tone, iconName: "idle", remark: "each save runs the cases" };
}

/**
 * @param {Current} current
 * @param {Child} tools Buttons for the end of the bar.
 */
export function tabBar(current, tools) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      const index = TABS.findIndex(([tab]) => tab === store.tab);
      const [tab] = TABS[(index + step + TABS.length) % TABS.length];
      change(store, { tab });
      document.getElementById(`tab-${tab}`)?.focus();
    }
  };
  const tabs = TABS.map(([tab, title, jobs], index) => {
    const isSelected = tab === store.tab;
    const properties = {
      id: `tab-${tab}`,
      role: "tab",
      title: `${title} (${index + 1})`,
      "aria-selected": String(isSelected),
      tabindex: isSelected ? 0 : -1,
      onclick: () => change(store, { tab }),
    };
    const isBusy = jobs.some((job) => current.tasks[job]?.is_running);
    return h("button.tab", properties, title, isBusy && icon("busy"));
  });
  return h(
    "div.tab-bar",
    {},
    h("div.tabs", { role: "tablist", onkeydown }, tabs),
    h("div.tools", {}, tools),
  );
}
