// Submitting: the question before anything is sent, and what then becomes of it.

import { attempt, start } from "panel/actions.js";
import { dialog } from "panel/dialogs.js";
import { h } from "panel/dom.js";
import { editSettings } from "panel/settings.js";
import { change, deskOf, store } from "panel/store.js";
import { taskCard } from "panel/tasks.js";
import { badge, button, fileName, icon, iconButton, noteView, webLink } from "panel/widgets.js";

/** The button for each job that may follow a rejection. @type {Partial<Record<Job, [string, string]>>} */
const NEXT_STEPS = {
  stress: ["Find a failing input", "s"],
  stress_max: ["Find a slow input", "m"],
  profile: ["Profile", "p"],
};

/** @param {Question} question */
export function confirmation({ number, text, consent, task }) {
  const answer = (/** @type {boolean} */ agrees) => () =>
    attempt({ do: "answer", question: number, agrees });
  const { submission, verdict } = task;
  const check = verdict === "AC" ? "passed, built as the judge would" : "did not pass";
  const facts = submission && [
    ["File", `${fileName(submission.solution)}, ${submission.bytes} bytes`],
    ["Problem", [submission.judge_problem, submission.contest].filter(Boolean).join(" in ")],
    ["Judge", submission.site ?? submission.judge],
    ["Language", submission.language],
  ];
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const agrees = { y: true, n: false }[event.key];
    if (
      agrees !== undefined &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.repeat &&
      !store.areKeysHeld
    ) {
      answer(agrees)();
    }
  };
  const view = dialog(
    text,
    answer(false),
    h(
      "dl.summary",
      {},
      facts?.map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
      verdict && [h("dt", {}, "Check"), h("dd", {}, badge(verdict), ` ${check}`)],
    ),
    task.log.filter((note) => note.kind !== "note").map(noteView),
    // Cancel comes first and so has the focus, since the dialog may open while the user is typing.
    h(
      "div.row",
      {},
      button("Cancel", answer(false), { key: "n" }),
      button(consent, answer(true), { icon: "send", kind: "primary", key: "y" }),
    ),
  );
  return { ...view, properties: { ...view.properties, key: number, onkeydown } };
}

/** @param {Current} current */
export function submissionCard(current) {
  const task = current.tasks.submit;
  const desk = deskOf(current);
  if (!task || desk.dismissedTask === task.number) {
    return null;
  }
  const hasFailedCheck = !task.is_running && task.outcome === "failed" && !task.submission;
  const nextStep = (/** @type {Job} */ job) => {
    const [label, key] = NEXT_STEPS[job] ?? [job, ""];
    return button(`${label} (${key})`, () => start(job));
  };
  const buttons = [
    task.next_jobs.map(nextStep),
    hasFailedCheck &&
      task.verdict !== "CE" &&
      button("Submit anyway", () => start("submit", { force: true })),
    task.outcome === "broken" &&
      !current.problem?.url &&
      button("Give the address", () => editSettings(current), { key: "l" }),
    webLink(task.link, "Open on the judge", icon("link")),
  ];
  const tools = iconButton("fail", "Dismiss", () => change(desk, { dismissedTask: task.number }));
  return h("div.submission", {}, taskCard(current, task, { buttons, tools }));
}
