// The small parts that every screen uses.

import { act } from "panel/actions.js";
import { h } from "panel/dom.js";
import { store } from "panel/store.js";

/** Each icon is one path on a grid of 16 by 16. */
const ICONS = {
  pass: "M3 8.5l3.5 3.5L13 4.5",
  fail: "M4 4l8 8M12 4l-8 8",
  clock: "M8 2a6 6 0 100 12A6 6 0 008 2M8 5v3.3l2.2 1.4",
  alert: "M8 2.5l6 11H2zM8 7v2.8M8 11.6v.1",
  unknown: "M5.5 6a2.5 2.5 0 113.6 2.2C8.4 8.6 8 9 8 10M8 12.6v.1",
  idle: "M5 8h6",
  busy: "M8 2.5a5.5 5.5 0 11-5.5 5.5",
  play: "M5 3l8 5-8 5z",
  stop: "M4 4h8v8H4z",
  send: "M8 13V3M3.5 7.5L8 3l4.5 4.5",
  plus: "M8 3v10M3 8h10",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  rename: "M2.5 4h7M6 4v8M12.5 3v10M11 3h3M11 13h3",
  copy: "M6 6h7v7H6zM10 3.5V3H3v7h.5",
  trash: "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9",
  bug: "M5 7a3 3 0 016 0v3a3 3 0 01-6 0zM2.5 8.5H5M11 8.5h2.5M3 4.5l2 1.5M13 4.5L11 6M3 13l2-1.5M13 13l-2-1.5",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.5 10.5L14 14",
  link: "M9 3h4v4M13 3L7.5 8.5M11.5 9.5V13H3V4.5h3.5",
  keys: "M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.5h6",
};

/** @typedef {keyof typeof ICONS} Icon */

/** Each verdict's words, colour and icon. @type {Record<Verdict, [string, string, Icon]>} */
const VERDICTS = {
  AC: ["Accepted", "good", "pass"],
  PC: ["Partly correct", "doubtful", "alert"],
  WA: ["Wrong answer", "bad", "fail"],
  TLE: ["Time limit exceeded", "slow", "clock"],
  MLE: ["Memory limit exceeded", "slow", "alert"],
  OLE: ["Output limit exceeded", "slow", "alert"],
  RE: ["Runtime error", "crash", "alert"],
  CE: ["Compile error", "crash", "alert"],
  JE: ["Judge error", "doubtful", "alert"],
  UNCHECKED: ["Not checked", "doubtful", "unknown"],
};

/** @param {Icon} name */
export function icon(name) {
  const properties = { viewBox: "0 0 16 16", "aria-hidden": "true", class: `icon-${name}` };
  return h("svg.icon", properties, h("path", { d: ICONS[name] }));
}

/** @param {Verdict} verdict */
export function verdictStyle(verdict) {
  const [words, tone, iconName] = VERDICTS[verdict];
  return { words, tone, iconName };
}

/**
 * A verdict as an icon and its letters, so that colour is never all that tells it.
 *
 * @param {Verdict | "running" | null} verdict
 */
export function badge(verdict) {
  if (verdict === null || verdict === "running") {
    const label = verdict ?? "not run";
    const properties = { role: "img", "aria-label": label, title: label };
    return h("span.badge.neutral", properties, icon(verdict ? "busy" : "idle"));
  }
  const { words, tone, iconName } = verdictStyle(verdict);
  const letters = verdict === "UNCHECKED" ? "N/A" : verdict;
  return h("span.badge", { class: tone, title: words }, icon(iconName), letters);
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{ icon?: Icon, key?: string, kind?: string, isDisabled?: boolean }} options
 */
export function button(label, onclick, options = {}) {
  const properties = {
    type: "button",
    class: options.kind,
    title: options.key && `${label} (${options.key})`,
    disabled: options.isDisabled,
    onclick: () => onclick(),
  };
  return h("button.button", properties, options.icon && icon(options.icon), h("span", {}, label));
}

/**
 * @param {Icon} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [key]
 */
export function iconButton(name, label, onclick, key) {
  const title = key ? `${label} (${key})` : label;
  const properties = { type: "button", "aria-label": label, title, onclick: () => onclick() };
  return h("button.icon-button", properties, icon(name));
}

/**
 * A link to a judge. An address comes from a file or a web page, so any but a web address is left out.
 *
 * @param {string | null | undefined} address
 * @param {Child[]} content
 */
export function webLink(address, ...content) {
  const isWeb = /^https?:\/\//i.test(address ?? "");
  return isWeb && h("a", { href: address, target: "_blank", rel: "noreferrer" }, content);
}

/**
 * A case's name without the start that only repeats its solution's, as in `a.` and `a/`.
 *
 * @param {Current} current
 * @param {string} name
 */
export function caseLabel(current, name) {
  const stem = current.name.split(".")[0];
  const isRepeated =
    name.startsWith(`${stem}/`) || (stem.length > 2 && name.startsWith(`${stem}.`));
  return isRepeated ? name.slice(stem.length + 1) : name;
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * A file's name, which opens the file if there is an editor.
 *
 * @param {string} file
 * @param {number | null} [line]
 */
export function fileLink(file, line) {
  const text = line ? `${fileName(file)}:${line}` : fileName(file);
  if (!store.state?.has_editor) {
    return h("code", { title: file }, text);
  }
  const onclick = () => act({ do: "open", file, line });
  return h("button.link", { type: "button", title: `Open ${file}`, onclick }, text);
}

/**
 * A message, with its first line as prose and the rest as it was laid out.
 *
 * @param {Note} note
 */
export function noteView(note) {
  const [first, ...rest] = note.text.split("\n");
  const kind = note.kind === "warning" || note.kind === "note" ? note.kind : "error";
  return h(
    "div.note",
    { class: `note-${kind}` },
    h("p", {}, kind !== "note" && icon("alert"), prose(first)),
    rest.length > 0 && h("pre", {}, rest.join("\n")),
    note.help && h("p.help", {}, prose(note.help)),
  );
}

/**
 * Sets what a message has between backticks as code.
 *
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A bar that moves by itself if the share is not known.
 *
 * @param {number | null} share
 */
export function progressBar(share) {
  const percent = share === null ? null : Math.round(Math.min(share, 1) * 100);
  const properties = { role: "progressbar", "aria-label": "Progress", "aria-valuenow": percent };
  const fill = { class: percent === null && "moving", style: { width: `${percent ?? 30}%` } };
  return h("div.progress", properties, h("div.fill", fill));
}

/**
 * What a screen shows when it has nothing else, which says what to do next.
 *
 * @param {string} heading
 * @param {Child[]} content
 */
export function emptyState(heading, ...content) {
  return h("div.empty", {}, h("h2", {}, heading), content);
}

/**
 * A field for several lines, which grows with its text.
 *
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} onchange
 * @param {Record<string, unknown>} properties
 */
export function textField(label, value, onchange, properties = {}) {
  const rows = Math.min(Math.max(value.split("\n", 16).length, 3), 16);
  const oninput = (/** @type {Event} */ event) => onchange(valueOf(event));
  const field = { rows, value, oninput, spellcheck: "false", wrap: "off", ...properties };
  return h("label.field", {}, h("span.caption", {}, label), h("textarea", field));
}

/** @param {Event} event */
export function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/** @param {HTMLElement} element */
export function focus(element) {
  element.focus();
}

/**
 * A form that Ctrl+Enter sends and Escape leaves.
 *
 * @param {() => unknown} save
 * @param {() => unknown} cancel
 * @param {Child[]} content
 */
export function form(save, cancel, ...content) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      onsubmit(event);
    } else if (event.key === "Escape") {
      event.stopPropagation();
      cancel();
    }
  };
  return h("form.form", { onsubmit, onkeydown }, content);
}

/**
 * The buttons that end a form.
 *
 * @param {string} label
 * @param {() => unknown} cancel
 * @param {boolean} [isBusy]
 */
export function formButtons(label, cancel, isBusy) {
  const properties = { type: "submit", title: `${label} (Ctrl+Enter)`, disabled: isBusy };
  return h(
    "div.row",
    {},
    h("button.button.primary", properties, isBusy && icon("busy"), label),
    button("Cancel", cancel, { key: "Escape" }),
  );
}
