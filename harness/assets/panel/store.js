// All that the page knows: the server's latest state, and what the user has chosen and typed.

import { ask, noteOf } from "panel/connection.js";

/** How long a note stays, and how long a warning or an error. */
const NOTE_MILLISECONDS = 6000;
const WARNING_MILLISECONDS = 20000;
const MOST_MESSAGES = 3;

export const store = {
  /** @type {State | null} */
  state: null,
  /** Why the server cannot be reached, if it cannot. @type {string | null} */
  outage: null,
  /** @type {"cases" | "stress" | "speed"} */
  tab: "cases",
  /** @type {(() => View) | null} */
  dialog: null,
  /** @type {{ note: Note, action?: Child }[]} */
  messages: [],
  showsOnlyFailures: false,
  searchSeconds: 10,
  /** The field that the user was typing in has gone, so their next keys are not meant as commands. */
  areKeysHeld: false,
  /** Draws the page. */
  redraw: () => {},
};

/** @type {Map<string, Desk>} */
const desks = new Map();

/**
 * What the user has chosen for a solution. It stays while they work on another.
 *
 * @param {{ path: string }} solution
 */
export function deskOf({ path }) {
  const desk = desks.get(path) ?? {
    selected: null,
    followedSource: null,
    draft: null,
    statement: null,
    shape: null,
    dismissedTask: null,
  };
  desks.set(path, desk);
  return desk;
}

/**
 * Changes part of an object that the page is drawn from, and draws the page again.
 *
 * @template {object} T
 * @param {T} target
 * @param {Partial<T>} changes
 */
export function change(target, changes) {
  Object.assign(target, changes);
  store.redraw();
}

/**
 * Shows a message at the bottom of the page.
 *
 * @param {Note} note
 * @param {Child} [action]
 */
export function tell(note, action) {
  const message = { note, action };
  // A note replaces the one before it, whose button would by now undo something else.
  const kept = store.messages.filter(
    (other) => other.note.text !== note.text && other.note.kind !== "note",
  );
  change(store, { messages: [...kept, message].slice(-MOST_MESSAGES) });
  setTimeout(
    () => dismiss(message),
    note.kind === "note" ? NOTE_MILLISECONDS : WARNING_MILLISECONDS,
  );
}

/** @param {object} message */
export function dismiss(message) {
  change(store, { messages: store.messages.filter((other) => other !== message) });
}

/** @type {Map<string, { subject: string, version: unknown, isLoading: boolean, value: any, error: Note | null }>} */
const replies = new Map();

/**
 * The reply to a request, which is made again whenever it or `version` changes. Until the new reply
 * has come, the old one is given, provided that it is about the same subject.
 *
 * @param {{ do: string, solution?: string } & Record<string, unknown>} request
 * @param {unknown} version
 * @param {string} subject
 * @returns {{ value: any, error: Note | null }}
 */
export function replyTo(request, version, subject = request.solution ?? "") {
  let slot = replies.get(request.do);
  if (slot?.subject !== subject) {
    slot = { subject, version: null, isLoading: false, value: null, error: null };
    replies.set(request.do, slot);
  }
  const wanted = JSON.stringify([request, version]);
  if (slot.version !== wanted && !slot.isLoading && !store.outage) {
    Object.assign(slot, { version: wanted, isLoading: true });
    ask(request).then(
      (value) => change(slot, { value, error: null, isLoading: false }),
      (error) => change(slot, { value: null, error: noteOf(error), isLoading: false }),
    );
  }
  return slot;
}
