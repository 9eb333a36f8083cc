// Dialogs, which keep the focus until they are closed.

import { noteOf } from "panel/connection.js";
import { h } from "panel/dom.js";
import { change, store } from "panel/store.js";
import { form, formButtons, iconButton, noteView, valueOf } from "panel/widgets.js";

/**
 * @param {string} heading
 * @param {() => unknown} close
 * @param {Child[]} content
 */
export function dialog(heading, close, ...content) {
  const properties = {
    key: heading,
    "aria-label": heading,
    mounted: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    // The browser closes a dialog by itself on Escape.
    onclose: () => close(),
  };
  // The button comes last, since the first control gets the focus.
  const closer = h("div.closer", {}, iconButton("fail", "Close", close));
  return h("dialog", properties, h("h2", {}, heading), content, closer);
}

export function closeDialog() {
  change(store, { dialog: null });
}

/**
 * Asks for one line. If `save` fails, the dialog stays open and says why.
 *
 * @param {{ heading: string, label: string, value: string, consent: string, save: (value: string) => Promise<unknown> }} prompt
 */
export function promptFor(prompt) {
  const entry = { value: prompt.value, error: /** @type {Note | null} */ (null) };
  const save = () =>
    prompt.save(entry.value).then(closeDialog, (error) => change(entry, { error: noteOf(error) }));
  const field = () => ({
    value: entry.value,
    required: true,
    spellcheck: "false",
    oninput: (/** @type {Event} */ event) => change(entry, { value: valueOf(event) }),
    mounted: (/** @type {HTMLInputElement} */ element) => element.select(),
  });
  const view = () =>
    dialog(
      prompt.heading,
      closeDialog,
      form(
        save,
        closeDialog,
        h("label.field", {}, h("span.muted", {}, prompt.label), h("input", field())),
        entry.error && noteView(entry.error),
        formButtons(prompt.consent, closeDialog),
      ),
    );
  change(store, { dialog: view });
}
