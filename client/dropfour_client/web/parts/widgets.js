// Small pieces that several screens use.

/** @import {Content} from "../shared/view.js" */
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { notify } from "../state.js";

/** @param {Content} label @param {() => void} onclick */
export const button = (label, onclick, look = "") =>
  h("button", { type: "button", class: look, onclick: () => onclick() }, label);

/** @param {string} name */
export const playerLink = (name) =>
  h("a.name", { href: addressOf(["player", name]) }, h("bdi", {}, name));

/** @param {string} title @param {Content} aside @param {Content[]} content */
export const card = (title, aside, ...content) =>
  h("section.card", { key: title }, h("div.heading", {}, h("h2", {}, title), aside), content);

/** @param {Content} text */
export const note = (text) => h("p.note", {}, text);

/** @param {string} text */
export const deadEnd = (text) =>
  h(
    "section.card.narrow.centred",
    {},
    h("h1", {}, text),
    h("a.button.primary", { href: "#/" }, "Go to the lobby"),
  );

/** The address for other people. `localhost` is no use to them, so the server supplies one. */
export function joinUrl() {
  const isLocal = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
  const given = document.querySelector("meta[name=join-url]")?.getAttribute("content") ?? "";
  const isBetter = isLocal && !/^https?:\/\/127\./.test(given);
  return isBetter ? given : new URL(".", location.href).href;
}

/** @param {string} url */
export const qrCode = (url) =>
  h("img.qr", { src: `qr.svg?text=${encodeURIComponent(url)}`, alt: "The address as a QR code" });

/** @param {string} text @param {string} what */
export function copy(text, what) {
  // navigator.clipboard is missing on plain http, which is how a classroom connects.
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.className = "unseen";
  // Nothing outside an open dialog can be selected.
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  focused?.focus();
  notify(isCopied ? `${what} is copied.` : `${what} could not be copied. Select it by hand.`);
}

/** @param {string} name The file's. @param {BlobPart[]} parts */
export function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * One of a few options, as joined buttons.
 * @param {string} legend @param {string[]} options @param {string} chosen
 * @param {(option: string) => void} choose
 */
export const choice = (legend, options, chosen, choose) =>
  h(
    "fieldset.choice",
    {},
    h("legend", {}, legend),
    h(
      "div",
      {},
      options.map((option) => {
        const onchange = () => choose(option);
        const radio = h("input", {
          type: "radio",
          name: legend,
          checked: option === chosen,
          onchange,
        });
        return h("label", {}, radio, option);
      }),
    ),
  );

/** @param {(text: string) => void} take @returns {(event: Event) => void} */
export const typed = (take) => (event) =>
  take(/** @type {HTMLInputElement} */ (event.target).value);
