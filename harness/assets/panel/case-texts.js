// The ways to show a text of a case: alone, against another, or as a dialogue.

import { noteOf } from "panel/connection.js";
import { h } from "panel/dom.js";
import { store, tell } from "panel/store.js";
import { fileLink } from "panel/widgets.js";

/**
 * @param {string} label
 * @param {CaseText | null} text
 */
export function textBlock(label, text) {
  if (!text) {
    return h("div.text", {}, h("h3.caption", {}, label), h("pre.muted", {}, "(none)"));
  }
  const aside = [
    !text.is_whole && `start of ${text.size} `,
    text.file && store.state?.has_editor && !text.is_whole && fileLink(text.file),
    text.editable && copyButton(label, text.editable),
  ];
  const properties = { class: !text.shown && "muted", "aria-label": label };
  return h(
    "div.text",
    {},
    h("h3.caption", {}, label, h("span.aside", {}, aside)),
    h("pre", properties, text.shown || "(empty)", !text.is_whole && "…"),
  );
}

/**
 * @param {string} label
 * @param {string} text
 */
function copyButton(label, text) {
  const onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => tell({ kind: "note", text: "Copied." }),
      (error) => tell(noteOf(error)),
    );
  return h("button.link.copy", { type: "button", title: `Copy: ${label}`, onclick }, "Copy");
}

/** @param {Diff} diff */
export function diffTable(diff) {
  const firstWrong = diff.rows.find((row) => !row.is_equal);
  const rowView = (/** @type {Diff["rows"][0]} */ row) =>
    h(
      "tr",
      {
        class: !row.is_equal && "differs",
        key: row === firstWrong,
        mounted: row === firstWrong && reveal,
      },
      h("th.number", { scope: "row" }, row.is_equal ? "" : "≠ ", (row.got ?? row.expected)?.number),
      cell("expected", row.expected),
      cell("got", row.got),
    );
  const more = h("tr", {}, h("th.number"), h("td.muted", { colspan: 2 }, "…"));
  return h(
    "div.text.diff",
    {},
    h(
      "div.diff-captions",
      { "aria-hidden": "true" },
      h("span.caption", {}, "Expected"),
      h("span.caption", {}, "Output"),
    ),
    h(
      "div.frame",
      {},
      h(
        "table",
        { "aria-label": "Expected, and output" },
        diff.rows.map(rowView),
        diff.has_more && more,
      ),
    ),
  );
}

/**
 * Scrolls a row's frame to it, and leaves the page where it is.
 *
 * @param {HTMLElement} row
 */
function reveal(row) {
  const frame = row.closest(".frame");
  if (frame) {
    frame.scrollTop = row.offsetTop - frame.clientHeight / 2;
  }
}

/**
 * @param {string} side
 * @param {DiffCell | null} content
 */
function cell(side, content) {
  if (!content || content.pieces.every((piece) => piece.text === "")) {
    return h("td", { class: side }, h("span.muted", {}, content ? "(empty line)" : "(no line)"));
  }
  const pieces = content.pieces.map(({ text, is_wrong }) =>
    is_wrong ? h("mark", {}, text) : text,
  );
  return h("td", { class: side }, pieces);
}

/** @param {CaseResult["transcript"]} turns */
export function transcript(turns) {
  const rows = turns.map(({ by_solution: isOwn, text }) =>
    h(
      "tr",
      { class: isOwn && "own" },
      h("th", { scope: "row" }, isOwn ? "you" : "judge"),
      h("td", {}, text),
    ),
  );
  const mounted = (/** @type {Element} */ frame) => frame.scrollTo(0, frame.scrollHeight);
  return h(
    "div.text.transcript",
    {},
    h("h3.caption", {}, "Dialogue", h("span.aside", {}, "its last turns")),
    h("div.frame", { mounted }, h("table", {}, rows)),
  );
}
