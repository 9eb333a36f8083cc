// Follows the server's state, and draws the page from it.

import { TAB_OF_JOB } from "panel/actions.js";
import { addCase, undo } from "panel/case-editor.js";
import { casesTab, followRound } from "panel/case-list.js";
import { ask, isInEditor, noteOf } from "panel/connection.js";
import { draw, h } from "panel/dom.js";
import { header, tabBar } from "panel/header.js";
import { TEXT_FIELDS, onKey, releaseKeys, showKeys } from "panel/keys.js";
import { problemList, welcome } from "panel/problems.js";
import { speedTab } from "panel/speed.js";
import { change, deskOf, dismiss, store, tell } from "panel/store.js";
import { stressTab } from "panel/stress.js";
import { confirmation, submissionCard } from "panel/submit.js";
import { taskCard } from "panel/tasks.js";
import { icon, iconButton, noteView } from "panel/widgets.js";

const RETRY_MILLISECONDS = 1000;

const KEYS_ARE_HELD =
  "The page changed while you were typing. Your text is kept with its problem. " +
  "Keys do nothing until you press Escape or click.";

const TAB_VIEWS = { cases: casesTab, stress: stressTab, speed: speedTab };

/**
 * @param {State} state
 * @param {Current} current
 */
function solutionView(state, current) {
  const tools = [
    state.undo && iconButton("undo", `Undo ${state.undo}`, undo, "z"),
    iconButton("plus", "Add a case", () => addCase(current), "a"),
    iconButton("keys", "Keys", showKeys, "?"),
  ];
  const debugging = current.tasks.debug;
  const properties = { role: "tabpanel", key: store.tab, "aria-labelledby": `tab-${store.tab}` };
  return [
    header(current),
    submissionCard(current),
    debugging &&
      debugging.outcome !== "passed" &&
      h("div.submission", {}, taskCard(current, debugging)),
    tabBar(current, tools),
    h("div.tab-content", properties, TAB_VIEWS[store.tab](state, current)),
  ];
}

function outageBanner() {
  const advice = !isInEditor && [
    " Start ",
    h("code", {}, "judge ui"),
    " again, and this page goes on.",
  ];
  return h("div.outage", { role: "alert" }, icon("busy"), h("p", {}, store.outage, advice));
}

function messages() {
  const views = store.messages.map((message) =>
    h(
      "div.message",
      {},
      noteView(message.note),
      message.action,
      iconButton("fail", "Dismiss", () => dismiss(message)),
    ),
  );
  return h("div.messages", { "aria-live": "polite" }, views);
}

function page() {
  const { state, outage } = store;
  return [
    outage && outageBanner(),
    store.areKeysHeld && h("p.outage", { role: "alert" }, KEYS_ARE_HELD),
    state &&
      h(
        "div.panel",
        { inert: outage !== null },
        problemList(state),
        h("main.main", {}, state.current ? solutionView(state, state.current) : welcome(state)),
      ),
    messages(),
    state?.question && !outage ? confirmation(state.question) : store.dialog?.(),
  ];
}

/** The number of the server's last message that the user has been told. */
let lastMessage = 0;
/** The tasks whose tab has been shown. @type {Set<number>} */
const seenTasks = new Set();
/** The searches whose failing case has been selected. @type {Set<number>} */
const followedSearches = new Set();

/** @param {State} state */
function takeIn(state) {
  const isFirst = store.state === null || store.outage !== null;
  for (const [number, note] of state.messages) {
    if (isFirst ? note.kind !== "note" : number > lastMessage) {
      tell(note);
    }
  }
  lastMessage = state.messages.at(-1)?.[0] ?? 0;

  const { current } = state;
  if (current) {
    for (const { number, job, is_running: isRunning, search } of Object.values(current.tasks)) {
      // The task may have been started with one of the editor's keys.
      if (isRunning && !seenTasks.has(number)) {
        seenTasks.add(number);
        store.tab = TAB_OF_JOB[job] ?? store.tab;
      }
      if (search?.failure && !followedSearches.has(number)) {
        followedSearches.add(number);
        deskOf(current).selected = search.failure.case;
      }
    }
    followRound(current);
  }
  document.title = [current?.round?.verdict, current?.name, "judge"].filter(Boolean).join(" · ");
  // A save elsewhere or a question may take the focus from a field, in the middle of a word.
  const field = document.activeElement?.closest(TEXT_FIELDS);
  change(store, { state, outage: null });
  if (field && field !== document.activeElement) {
    change(store, { areKeysHeld: true });
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function followServer() {
  for (;;) {
    /** @type {State} */
    let state;
    try {
      state = await ask({ do: "state", after: store.outage ? null : store.state?.revision });
    } catch (error) {
      change(store, { outage: noteOf(error).text });
      await sleep(RETRY_MILLISECONDS);
      continue;
    }
    takeIn(state);
  }
}

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
store.redraw = () => draw(app, page());
document.addEventListener("keydown", onKey);
document.addEventListener("click", (event) => event.detail > 0 && releaseKeys());
window.addEventListener("resize", store.redraw);
followServer();
