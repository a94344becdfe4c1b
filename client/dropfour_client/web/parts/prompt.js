// A dialog that asks for one line of text, and stays open while that is refused.

import { h } from "../shared/view.js";
import { changed } from "../state.js";
import { sentence } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { note, typed } from "./widgets.js";

/**
 * @param {{title: string, label: string, about: string, verb: string}} words
 * @param {{value?: string} & Record<string, unknown>} props The field's.
 * @param {(text: string) => Promise<unknown>} take Rejects with the server's `error`.
 */
export function askForText({ title, label, about, verb }, { value = "", ...props }, take) {
  let problem = "";
  const oninput = typed((text) => {
    value = text;
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    take(value).then(closeDialog, (refusal) => {
      problem = sentence(refusal);
      changed();
    });
  };
  openDialog(title, () =>
    h(
      "form",
      { onsubmit },
      h("label.field", {}, label, h("input", { ...props, value, oninput, autofocus: true })),
      note(about),
      h("p.problem", { role: "alert" }, problem),
      h("button.primary.large", {}, verb),
    ),
  );
}
