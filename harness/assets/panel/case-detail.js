// One case: its verdict and the reason for it, its texts, and what can be done with it.

import { start } from "panel/actions.js";
import { acceptOutput, addFailingTest, copyCase } from "panel/case-editor.js";
import { deleteCase, editCase, renameCase } from "panel/case-editor.js";
import { diffTable, textBlock, transcript } from "panel/case-texts.js";
import { h } from "panel/dom.js";
import { isTesting } from "panel/header.js";
import { snippet } from "panel/source.js";
import { change, replyTo } from "panel/store.js";
import { badge, button, caseLabel, fileLink, iconButton, noteView, prose } from "panel/widgets.js";

/** The last result that was shown. It stays, dimmed, while its case runs again. */
const last = { subject: "", result: /** @type {CaseResult | null} */ (null) };
/** The passing case whose picture the user has asked for, and whether pictures may overflow. */
const drawing = { subject: "", isFullSize: false };

/**
 * @param {State} state
 * @param {Current} current
 * @param {string} name
 * @returns {{ value: CaseView | null, error: Note | null }}
 */
export function caseViewOf(state, current, name) {
  const { round } = current;
  const verdict = current.cases.find((row) => row[0] === name)?.[1];
  // While the case is running there is nothing new to ask for.
  const result =
    verdict && verdict !== "running" ? [round?.number, round?.notes.length, round?.phase] : null;
  return replyTo({ do: "case", solution: current.path, name }, [state.files_revision, result]);
}

/**
 * @param {State} state
 * @param {Current} current
 * @param {CaseRow} row
 */
export function caseDetail(state, current, [name]) {
  const { value: view, error } = caseViewOf(state, current, name);
  if (!view) {
    return h("section.detail", {}, error && noteView(error));
  }
  const subject = JSON.stringify([current.path, view.name]);
  const earlier = last.subject === subject && isTesting(current.round) ? last.result : null;
  const result = view.result ?? earlier;
  Object.assign(last, { subject, result });
  const isStale = result !== null && result.round !== current.round?.number;

  return h(
    "section.detail",
    { "aria-label": `Case ${view.name}` },
    head(state, current, view, isStale ? null : result),
    h(
      "div.evidence",
      { class: isStale && "stale" },
      h(
        "div.findings",
        {},
        result && reasons(state, current, result),
        result?.subtest && subtest(view, result.subtest),
        texts(current, view, result),
        result && messages(result),
      ),
      picture(state, current, view, result, subject),
    ),
  );
}

/**
 * @param {State} state
 * @param {Current} current
 * @param {CaseView} view
 * @param {CaseResult | null} result
 */
function head(state, current, view, result) {
  const isEditable = view.why_read_only === null;
  const facts = [
    view.group,
    result && result.score !== null && `score ${result.score}`,
    view.why_read_only && `read-only, as ${view.why_read_only}`,
  ];
  return h(
    "div.detail-head",
    {},
    badge(result?.verdict ?? null),
    h("h2", { title: view.name }, caseLabel(current, view.name)),
    h(
      "div.tools",
      {},
      state.has_debugger &&
        iconButton("bug", "Debug", () => start("debug", { case: view.name }), "d"),
      isEditable && iconButton("edit", "Edit", () => editCase(current, view), "e"),
      isEditable && !view.is_in_cph && iconButton("rename", "Rename", () => renameCase(view), "F2"),
      view.input.editable !== null &&
        iconButton("copy", "Duplicate", () => copyCase(current, view), "c"),
      isEditable && iconButton("trash", "Delete", () => deleteCase(current, view), "Delete"),
    ),
    facts.some(Boolean) && h("p.muted", {}, facts.filter(Boolean).join(" · ")),
  );
}

/**
 * @param {State} state
 * @param {Current} current
 * @param {CaseResult} result
 */
function reasons(state, current, { message, likely_cause: cause, lenient_settings: settings }) {
  const settingsFile = current.problem?.settings_file;
  return [
    message.text && noteView(message),
    !cause?.line && snippet(state, current, message),
    cause &&
      h(
        "div.callout.cause",
        {},
        h("h3.caption", {}, "Likely cause"),
        h("p", {}, prose(cause.text)),
        snippet(state, current, cause),
      ),
    settings.length > 0 &&
      h(
        "div.callout",
        {},
        h("p", {}, "If the statement allows it, this passes with these lines in ", [
          settingsFile && h("code", {}, settingsFile.split("/").pop()),
          ":",
        ]),
        h("pre", {}, settings.join("\n")),
      ),
  ];
}

/**
 * @param {CaseView} view
 * @param {Subtest} test
 */
function subtest(view, test) {
  const leak = "It passes alone, so state is leaking from the tests before it.";
  return h(
    "div.callout.subtest",
    {},
    h(
      "h3.caption",
      {},
      `Test ${test.number} of ${test.total} fails`,
      h(
        "span.aside",
        {},
        view.input.file ? fileLink(view.input.file, test.line) : `line ${test.line}`,
      ),
    ),
    h(
      "div.texts",
      {},
      textBlock(test.has_known_end ? "Input" : "Input, with later tests", test.input),
      h(
        "div.pair",
        {},
        test.expected && textBlock("Expected", test.expected),
        textBlock("Output", test.got),
      ),
    ),
    test.passes_alone
      ? h("p", {}, leak)
      : h(
          "div.row",
          {},
          button("Save it as a case", () => addFailingTest(view), { icon: "plus" }),
        ),
  );
}

/**
 * @param {Current} current
 * @param {CaseView} view
 * @param {CaseResult | null} result
 */
function texts(current, view, result) {
  const isInteractive = current.problem?.is_interactive;
  const output = result?.output;
  const pair = h(
    "div.pair",
    {},
    (view.answer || !isInteractive) && textBlock("Expected", view.answer),
    output && textBlock("Output", output),
  );
  const diff = result?.diff;
  const isPartial = diff && (diff.has_more || (diff.rows[0]?.got?.number ?? 1) > 1);
  const accept = () => acceptOutput(view);
  return [
    h("div.texts", {}, textBlock("Input", view.input), diff ? diffTable(diff) : pair),
    isPartial && h("details", {}, h("summary", {}, "Both texts from their start"), pair),
    result?.can_accept &&
      view.why_read_only === null &&
      h("div.row", {}, button("Accept the output as the answer", accept, { key: "Shift+A" })),
  ];
}

/** @param {CaseResult} result */
function messages(result) {
  const stderr = { shown: result.stderr, size: result.stderr_size, is_whole: true };
  const label = result.stderr.length < 4000 ? "Stderr" : "End of stderr";
  return [
    result.transcript.length > 0 && transcript(result.transcript),
    result.stderr && textBlock(label, { ...stderr, editable: null, file: null }),
  ];
}

/**
 * A failing case is drawn at once, and a passing one if the user asks.
 *
 * @param {State} state
 * @param {Current} current
 * @param {CaseView} view
 * @param {CaseResult | null} result
 * @param {string} subject
 */
function picture(state, current, view, result, subject) {
  const hasFailed = result && result.verdict !== "AC";
  if (!hasFailed && drawing.subject !== subject) {
    const onclick = () => change(drawing, { subject });
    return h("div.row", {}, h("button.link", { onclick }, "Draw the input"));
  }
  const request = { do: "picture", solution: current.path, name: view.name };
  const { value, error } = replyTo(request, [view.version, state.files_revision], subject);
  if (!value) {
    return error && h("p.muted.no-picture", {}, prose(error.text.split("\n")[0]));
  }
  const zoom = () => change(drawing, { isFullSize: !drawing.isFullSize });
  const source = `data:image/svg+xml,${encodeURIComponent(value.svg)}`;
  return h(
    "figure.picture",
    {},
    h("figcaption.caption", {}, "Picture"),
    h(
      "button.zoom",
      { class: drawing.isFullSize && "full-size", title: "Zoom", onclick: zoom },
      h("img", { src: source, alt: value.description }),
    ),
  );
}
