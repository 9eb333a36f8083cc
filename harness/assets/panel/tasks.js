// The card that shows a task: what it is doing, or what has come of it.

import { act } from "panel/actions.js";
import { selectCase } from "panel/case-list.js";
import { h } from "panel/dom.js";
import { button, icon, noteView, progressBar, prose, sentence } from "panel/widgets.js";

/**
 * @param {Task} task
 * @returns {[string, import("panel/widgets.js").Icon]}
 */
function styleOf(task) {
  if (task.is_running) {
    return ["neutral", "busy"];
  }
  if (task.search?.doubtful_crashes && !task.search.failure) {
    return ["doubtful", "alert"];
  }
  if (task.outcome === "failed" && task.verdict !== "UNCHECKED") {
    return ["bad", "fail"];
  }
  // A submission that is only handed over has no verdict, and a search may have compared nothing.
  const isProven =
    task.job === "submit" ? task.online_verdict?.state === "accepted" : task.verdict === "AC";
  if (task.outcome === "passed" && isProven) {
    return ["good", "pass"];
  }
  const isDoubtful = task.outcome === "broken" || task.verdict === "UNCHECKED";
  return isDoubtful ? ["doubtful", "alert"] : ["neutral", task.profile ? "clock" : "idle"];
}

/**
 * @param {Current} current
 * @param {Task} task
 * @param {{ buttons?: Child, tools?: Child }} extras
 */
export function taskCard(current, task, { buttons, tools } = {}) {
  const [tone, iconName] = styleOf(task);
  const stop = () => act({ do: "stop", job: task.job });
  const found = current.cases.find(([name]) => name === task.search?.failure?.case)?.[0];
  const share = task.seconds_allowed ? task.seconds_spent / task.seconds_allowed : null;
  const isImportant = (/** @type {Note} */ note) => note.kind !== "note";
  const showsAll = task.job === "submit" || !task.is_running;
  const log = task.log.filter((note) => showsAll || isImportant(note));
  // The headline of a broken task is the first line of its last error.
  const repeats = (/** @type {Note} */ note) => note.text === task.headline && !note.help;
  return h(
    "div.task",
    { class: tone, "data-job": task.job },
    h(
      "div.task-head",
      {},
      icon(iconName),
      h(
        "strong",
        { role: !task.is_running && "status" },
        prose(
          task.outcome === "broken" && task.log.some(repeats)
            ? task.headline
            : sentence(task.headline),
        ),
      ),
      task.is_running ? button("Stop", stop, { key: "x" }) : tools,
    ),
    task.is_confirmed &&
      task.is_outdated &&
      h("p", {}, "This is about the code that you submitted. You have saved since."),
    task.is_running && progressBar(share),
    h(
      "div.row",
      {},
      found && button(`Show ${found}`, () => selectCase(current, found), { kind: "primary" }),
      buttons,
    ),
    h("div.log", {}, log.filter((note) => !repeats(note)).map(noteView)),
  );
}
