// The dialog for a problem's address and limits.

import { ask, noteOf } from "panel/connection.js";
import { closeDialog, dialog } from "panel/dialogs.js";
import { h } from "panel/dom.js";
import { change, store } from "panel/store.js";
import { fileName, form, formButtons, noteView, valueOf } from "panel/widgets.js";

/** @param {Current} current */
export function editSettings({ path, problem }) {
  if (!problem) {
    return;
  }
  const fields = [
    { key: "url", label: "The problem's address, for submitting", old: problem.url ?? "" },
    { key: "time_limit", label: "Time limit, in seconds", old: `${problem.time_limit_ms / 1000}` },
    { key: "memory_limit", label: "Memory limit, in MiB", old: `${problem.memory_limit_mib}` },
  ].map((field) => ({ ...field, value: field.old }));
  const outcome = { error: /** @type {Note | null} */ (null) };

  const save = () => {
    const changed = fields.filter(({ old, value }) => value !== old);
    const changes = Object.fromEntries(changed.map(({ key, value }) => [key, value]));
    return ask({ do: "save_settings", solution: path, ...changes }).then(closeDialog, (error) =>
      change(outcome, { error: noteOf(error) }),
    );
  };
  const fieldView = (/** @type {(typeof fields)[0]} */ field) => {
    const oninput = (/** @type {Event} */ event) => change(field, { value: valueOf(event) });
    const input = h("input", { value: field.value, spellcheck: "false", oninput });
    return h("label.field", {}, h("span.muted", {}, field.label), input);
  };
  const view = () =>
    dialog(
      "Address and limits",
      closeDialog,
      form(
        save,
        closeDialog,
        fields.map(fieldView),
        h("p.muted", {}, `Other settings go in ${fileName(problem.settings_file)} too.`),
        outcome.error && noteView(outcome.error),
        formButtons("Save", closeDialog),
      ),
    );
  change(store, { dialog: view });
}
