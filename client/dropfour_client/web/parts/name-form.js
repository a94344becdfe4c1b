// A form that asks for a name first if there is none, or for a token, which needs no name.

/** @import {Content} from "../shared/view.js" */
/** @import {Messages} from "../wire" */
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";
import { recall } from "../storage.js";
import { sentence } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { secretIn, signInByName, signInByToken } from "./own-account.js";
import { button, note, typed } from "./widgets.js";

export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
export const SECRET = { ...VERBATIM, type: "password", required: true, maxlength: 512 };
const WHERE =
  "The operator may have sent it to you, and can replace a lost one. It is also under Account in " +
  "the browser where you last played, or behind the key k in the terminal's lobby.";

export class NameForm {
  #name = recall("account")?.name ?? `Guest ${1000 + Math.floor(9000 * Math.random())}`;
  #token = "";
  #problem = "";
  #isBusy = false;
  #wantsToken = false;
  #isSwitching;

  /** @param {boolean} isSwitching Whether it is for another account than the one in use. */
  constructor(isSwitching = false) {
    this.#isSwitching = isSwitching;
    if (isSwitching) this.#name = "";
  }

  /** @param {string} verb @param {() => void} then @param {Content} [fields] */
  view(verb, then, fields) {
    const asks = this.#isSwitching || !state.name;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (!asks) then();
      else this.#submit(then);
    };
    return h(
      "form",
      { onsubmit },
      asks && this.#identity(),
      fields,
      h("p.problem", { role: "alert" }, this.#problem),
      h("button.primary.large", { autofocus: true }, this.#isBusy ? "Signing in…" : verb),
    );
  }

  #identity() {
    const name = h("input", {
      ...VERBATIM,
      value: this.#name,
      required: true,
      autocomplete: "username",
      maxlength: 64,
      oninput: typed((text) => {
        this.#name = text;
      }),
      onfocus: (/** @type {any} */ event) => event.target.select(),
    });
    const token = h("input", {
      ...SECRET,
      value: this.#token,
      autocomplete: "current-password",
      oninput: typed((text) => {
        this.#token = text;
      }),
    });
    const toggle = () => {
      [this.#wantsToken, this.#problem] = [!this.#wantsToken, ""];
      changed();
    };
    return this.#wantsToken
      ? [
          h("label.field", { key: "token" }, "Token or sign-in link", token),
          button("I have no token", toggle, "link"),
          note(WHERE),
        ]
      : [
          h("label.field", { key: "name" }, "Your name", name),
          button("I have a token", toggle, "link"),
        ];
  }

  /** @param {() => void} then */
  async #submit(then) {
    [this.#isBusy, this.#problem] = [true, ""];
    changed();
    try {
      const byToken = () => signInByToken(secretIn(this.#token));
      const isOperator = await (this.#wantsToken ? byToken() : signInByName(this.#name));
      this.#token = "";
      if (isOperator) location.hash = "#/operator";
      else then();
    } catch (refusal) {
      const error = /** @type {Messages["error"]} */ (refusal);
      this.#wantsToken ||= error.code === "registration_closed";
      this.#problem = sentence(error);
    }
    this.#isBusy = false;
    changed();
  }
}

/** @param {string} verb @param {() => void} then */
export function signInThen(verb, then) {
  const form = new NameForm();
  openDialog("What shall we call you?", () =>
    form.view(verb, () => {
      closeDialog();
      then();
    }),
  );
}
