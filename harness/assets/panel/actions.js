// What the user can ask of the server. A button and its key both lead here.

import { ask, noteOf } from "panel/connection.js";
import { change, store, tell } from "panel/store.js";

/** The tab that shows each job's task. @type {Partial<Record<Job, typeof store.tab>>} */
export const TAB_OF_JOB = { stress: "stress", stress_max: "speed", profile: "speed" };

/**
 * Makes a request, and shows any error. Returns `undefined` after an error.
 *
 * @param {{ do: string } & Record<string, unknown>} request
 */
export async function attempt(request) {
  try {
    return await ask(request);
  } catch (error) {
    tell(noteOf(error));
    return undefined;
  }
}

/**
 * Makes a request about the current solution, as {@link attempt} does.
 *
 * @param {{ do: string } & Record<string, unknown>} request
 */
export async function act(request) {
  const solution = store.state?.current?.path;
  return solution === undefined ? undefined : attempt({ solution, ...request });
}

/**
 * Turns to a problem. One that has no solution yet gets one.
 *
 * @param {Listed} problem
 */
export function showProblem({ id, path }) {
  change(store, { tab: "cases", dialog: null });
  return attempt(path === null ? { do: "new_problem", name: id } : { do: "show", solution: path });
}

export function test() {
  change(store, { tab: "cases" });
  return act({ do: "test" });
}

/**
 * @param {Job} job
 * @param {{ case?: string, force?: boolean }} options
 */
export function start(job, options = {}) {
  change(store, { tab: TAB_OF_JOB[job] ?? store.tab });
  const seconds = job === "stress" ? store.searchSeconds : null;
  return act({ do: "start", job, seconds, ...options });
}

export function stopEverything() {
  act({ do: "stop_testing" });
  for (const task of Object.values(store.state?.current?.tasks ?? {})) {
    if (task.is_running) {
      act({ do: "stop", job: task.job });
    }
  }
}
