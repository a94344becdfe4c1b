// The page's one modal dialog.

/** @import {Content} from "../shared/view.js" */
import { iconButton } from "../shared/icons.js";
import { h, render } from "../shared/view.js";
import { button, note } from "./widgets.js";

const dialog = document.body.appendChild(document.createElement("dialog"));
dialog.setAttribute("aria-labelledby", "dialog-title");
// A tap outside its content closes it, but not a selection that is dragged out of a field.
let beganOutside = false;
dialog.onpointerdown = ({ target }) => {
  beganOutside = target === dialog;
};
dialog.onclick = ({ target }) => {
  if (beganOutside && target === dialog) closeDialog();
};
dialog.onclose = () => dialog.open || dialog.replaceChildren();
/** @type {() => Content} */
let view = () => null;

/** @param {string} title @param {() => Content} content */
export function openDialog(title, content) {
  const heading = h("h2", { id: "dialog-title" }, title);
  const close = iconButton("close", "Close", closeDialog);
  view = () => h("div", {}, h("div.heading", {}, heading, close), content());
  dialog.replaceChildren();
  render(dialog, view());
  dialog.showModal();
}

export const closeDialog = () => dialog.close();

export const drawDialog = () => dialog.open && render(dialog, view());

/** @param {string} question @param {string} detail @param {string} verb @param {() => void} then */
export function confirmThat(question, detail, verb, then) {
  const agree = () => {
    closeDialog();
    then();
  };
  openDialog(question, () => [
    note(detail),
    h("div.actions", {}, button("Cancel", closeDialog), button(verb, agree, "danger")),
  ]);
}
