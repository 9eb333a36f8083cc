// The tab that finds a slow input, and the lines that take the time.

import { start } from "panel/actions.js";
import { h } from "panel/dom.js";
import { growthPlots } from "panel/growth.js";
import { inputsCard, setupOf } from "panel/shape.js";
import { percent, shadedSource } from "panel/source.js";
import { taskCard } from "panel/tasks.js";
import { button, fileLink, prose, sentence } from "panel/widgets.js";

/** Lines with at least this share of the time are listed above the source. */
const LISTED_SHARE = 0.1;

/**
 * @param {State} state
 * @param {Current} current
 */
export function speedTab(state, current) {
  const setup = setupOf(state, current).value;
  const lacksBounds = setup && !setup.has_real_bounds && !setup.generator;
  return h(
    "div.tool-tab",
    {},
    h("div.stack", {}, slowInputCard(current), lacksBounds && inputsCard(current, setup)),
    profileCard(state, current),
  );
}

/** @param {Current} current */
function slowInputCard(current) {
  const task = current.tasks.stress_max;
  const search = () => start("stress_max");
  return h(
    "section.card",
    { key: "slow" },
    h("h2", {}, "Find a slow input"),
    !task && h("p.muted", {}, "This tries the largest inputs that setters and hackers use."),
    !task?.is_running &&
      h("div.row", {}, button("Search", search, { icon: "play", kind: "primary", key: "m" })),
    task && taskCard(current, task),
    task?.growth && task.search && growthPlots(task.growth, task.search),
  );
}

/**
 * @param {State} state
 * @param {Current} current
 */
function profileCard(state, current) {
  const task = current.tasks.profile;
  const profile = task?.profile?.too_short ? null : task?.profile;
  const hottest = profile?.lines.filter((line) => line.share >= LISTED_SHARE) ?? [];
  const entry = (/** @type {Profile["lines"][0]} */ { file, line, share, text, cure }) =>
    h(
      "li",
      {},
      h("strong", {}, percent(share)),
      h(
        "div",
        {},
        fileLink(file, line),
        file !== current.path && h("pre", {}, text),
        cure && h("p", {}, prose(sentence(cure))),
      ),
    );
  return h(
    "section.card",
    { key: "profile" },
    h("h2", {}, "Find the hot lines"),
    !task && h("p.muted", {}, "This samples a run on the slowest case."),
    !task?.is_running &&
      h(
        "div.row",
        {},
        button("Profile", () => start("profile"), { icon: "clock", key: "p" }),
      ),
    task && taskCard(current, task),
    hottest.length > 0 && h("ul.hot-lines", {}, hottest.map(entry)),
    profile && shadedSource(state, current, profile),
  );
}
