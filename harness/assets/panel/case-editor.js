// Adding, editing, renaming and deleting cases, and undoing that.

import { act, attempt } from "panel/actions.js";
import { caseViewOf } from "panel/case-detail.js";
import { selectCase } from "panel/case-list.js";
import { textBlock } from "panel/case-texts.js";
import { ask, noteOf } from "panel/connection.js";
import { promptFor } from "panel/dialogs.js";
import { h } from "panel/dom.js";
import { change, deskOf, store, tell } from "panel/store.js";
import { button, fileLink, focus, form, formButtons, noteView } from "panel/widgets.js";
import { textField, valueOf } from "panel/widgets.js";

/**
 * @param {Current} current
 * @param {CaseView | null} original
 * @param {CaseView | null} model The case whose texts the draft starts with.
 */
function startDraft(current, original, model) {
  // What the user has typed is not thrown away for a slip of a key.
  deskOf(current).draft ??= { original, name: "", error: null, isSaving: false, ...textsOf(model) };
  change(store, { tab: "cases" });
}

/** @param {CaseView | null} view */
function textsOf(view) {
  return { input: view?.input.editable ?? "", answer: view?.answer?.editable ?? "" };
}

/** @param {Current} current */
export function addCase(current) {
  startDraft(current, null, null);
}

/**
 * @param {Current} current
 * @param {CaseView} view
 */
export function copyCase(current, view) {
  startDraft(current, null, view);
}

/**
 * @param {Current} current
 * @param {CaseView} view
 */
export function editCase(current, view) {
  startDraft(current, view, view);
}

/** @param {CaseView} view */
export function renameCase({ name, version }) {
  const solution = store.state?.current?.path;
  promptFor({
    heading: `Rename ${name}`,
    label: "New name",
    value: name,
    consent: "Rename",
    save: async (newName) => {
      if (newName !== name) {
        showChange(await ask({ do: "rename_case", solution, name, version, new_name: newName }));
      }
    },
  });
}

/**
 * @param {Current} current
 * @param {CaseView} view
 */
export async function deleteCase(current, { name, version }) {
  const index = current.cases.findIndex((row) => row[0] === name);
  const neighbour = current.cases[index + 1] ?? current.cases[index - 1];
  const changed = await act({ do: "delete_case", name, version });
  showChange(changed && { ...changed, case: neighbour?.[0] ?? null }, `Deleted ${name}.`);
}

/** @param {CaseView} view */
export async function acceptOutput({ name, version, result }) {
  const changed = await act({ do: "accept_output", name, version, round: result?.round ?? 0 });
  showChange(changed, `The output is now the answer of ${name}.`);
}

/** @param {CaseView} view */
export async function addFailingTest({ name }) {
  showChange(await act({ do: "add_failing_test", name }));
}

export async function undo() {
  const label = store.state?.undo;
  const changed = await attempt({ do: "undo" });
  if (changed) {
    showChange(changed);
    tell({ kind: "note", text: `Undid ${label}.` });
  }
}

/**
 * @param {Changed | undefined} changed
 * @param {string} [news] What to tell the user, with a button that undoes it.
 */
function showChange(changed, news) {
  if (!changed) {
    return;
  }
  const current = store.state?.current;
  deskOf({ path: changed.solution }).selected = changed.case;
  if (current?.path === changed.solution) {
    selectCase(current, changed.case);
  }
  for (const note of changed.notes) {
    tell(note);
  }
  if (news) {
    tell({ kind: "note", text: news }, button("Undo", undo, { key: "z" }));
  }
}

/**
 * @param {Current} current
 * @param {Draft} draft
 */
async function save(current, draft) {
  if (draft.isSaving) {
    return;
  }
  const { original, input, answer } = draft;
  const before = textsOf(original);
  const request = original
    ? {
        do: "edit_case",
        name: original.name,
        version: original.version,
        input: input === before.input ? null : input,
        answer: answer === before.answer ? null : answer,
      }
    : { do: "add_case", name: draft.name.trim() || null, input, answer };
  change(draft, { isSaving: true });
  try {
    const changed = await ask({ solution: current.path, ...request });
    deskOf(current).draft = null;
    showChange(changed);
  } catch (error) {
    change(draft, { isSaving: false, error: noteOf(error) });
  }
}

/**
 * @param {State} state
 * @param {Current} current
 * @param {Draft} draft
 */
export function caseEditor(state, current, draft) {
  const { original } = draft;
  const cancel = () => change(deskOf(current), { draft: null });
  const field = (
    /** @type {"input" | "answer"} */ part,
    /** @type {string} */ label,
    extra = {},
  ) => {
    const text = original?.[part];
    if (text && text.editable === null) {
      const where = text.file ? ["; open ", fileLink(text.file)] : [];
      return h("p.muted", {}, `${label} (${text.size}) cannot be edited here`, where, ".");
    }
    return textField(label, draft[part], (value) => change(draft, { [part]: value }), extra);
  };
  const nameField = {
    value: draft.name,
    placeholder: "the next number",
    oninput: (/** @type {Event} */ event) => change(draft, { name: valueOf(event) }),
  };
  const ifEmpty = original ? "no answer" : "the brute force's answer, or none";
  return h(
    "section.editor",
    {},
    h("h2", {}, original ? `Edit ${original.name}` : "New case"),
    form(
      () => save(current, draft),
      cancel,
      h(
        "div.fields",
        {},
        field("input", "Input", { mounted: focus }),
        field("answer", "Expected", { placeholder: `Leave empty for ${ifEmpty}`, wrap: "soft" }),
      ),
      !original && h("label.field", {}, h("span.caption", {}, "Name"), h("input", nameField)),
      conflict(state, current, draft) || (draft.error && noteView(draft.error)),
      formButtons("Save", cancel, draft.isSaving),
    ),
  );
}

/**
 * Shows what the case holds now, if that has changed since the draft was begun.
 *
 * @param {State} state
 * @param {Current} current
 * @param {Draft} draft
 */
function conflict(state, current, draft) {
  const { original } = draft;
  const now = original && caseViewOf(state, current, original.name);
  if (!original || !now || draft.isSaving) {
    return null;
  }
  if (now.error) {
    const asNew = () => change(draft, { original: null, error: null });
    return [noteView(now.error), h("div.row", {}, button("Keep mine as a new case", asNew))];
  }
  const theirs = now.value;
  if (theirs?.name !== original.name || theirs.version === original.version) {
    return null;
  }
  const keepMine = () => change(draft, { original: theirs, error: null });
  const takeTheirs = () => change(draft, { original: theirs, error: null, ...textsOf(theirs) });
  return h(
    "div.callout",
    { role: "alert" },
    h("p", {}, "This case has changed on disk, so yours cannot be saved yet. It now holds:"),
    h("div.pair", {}, textBlock("Input", theirs.input), textBlock("Expected", theirs.answer)),
    h("div.row", {}, button("Edit that instead", takeTheirs), button("Keep mine", keepMine)),
  );
}
