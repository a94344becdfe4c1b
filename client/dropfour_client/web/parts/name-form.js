// A form that asks for a name first if there is none, and for a token only when it must.

/** @import {Content} from "../shared/view.js" */
/** @import {Messages} from "../wire" */
import { h } from "../shared/view.js";
import { changed, signIn, state } from "../state.js";
import { recall } from "../storage.js";
import { sentence } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { button, note, typed } from "./widgets.js";

export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
const WHERE =
  "It is under Account in the browser where you last played, or behind the key k in the " +
  "terminal's lobby. If it is lost, or the server has moved, the operator can give you a new one.";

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
      else if (!this.#isBusy) this.#submit(then);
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
      ...VERBATIM,
      type: "password",
      value: this.#token,
      autocomplete: "current-password",
      maxlength: 256,
      oninput: typed((text) => {
        this.#token = text;
      }),
    });
    const offerToken = () => {
      this.#wantsToken = true;
      changed();
    };
    return [
      h("label.field", { key: "name" }, "Your name", name),
      this.#wantsToken
        ? [h("label.field", { key: "token" }, "Token", token), note(WHERE)]
        : button("I have a token", offerToken, "link"),
    ];
  }

  /** @param {() => void} then */
  async #submit(then) {
    [this.#isBusy, this.#problem] = [true, ""];
    try {
      await signIn(this.#name, this.#token);
      this.#token = "";
      then();
    } catch (refusal) {
      const error = /** @type {Messages["error"]} */ (refusal);
      const isAboutToken = ["bad_token", "registration_closed"].includes(error.code);
      this.#wantsToken ||= isAboutToken;
      this.#problem =
        isAboutToken && this.#token
          ? "The server did not accept that token for that name. Check both."
          : sentence(error);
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
