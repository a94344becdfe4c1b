// Where a sign-in link and a join link lead. Each takes its secret out of the address at once, so
// that it is not left on the screen or behind Back.

/** @import {Address} from "../shared/address.js" */
/** @import {Screen} from "../routes.js" */
import { askToSignOut } from "../parts/belongings.js";
import { signInByToken, useJoinCode } from "../parts/own-account.js";
import { button, note } from "../parts/widgets.js";
import { addressOf, amendAddress, currentAddress } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, notify, state } from "../state.js";
import { recall } from "../storage.js";
import { sentence } from "../words.js";

const NO_ACCOUNT =
  "No account here has this link. It may have been cut short, or replaced by a newer one. " +
  "The operator can give you another.";

/** @param {Address} address @returns {Screen} */
export function signInLink({ path: [, token = ""] }) {
  async function use() {
    // Signing in connects again, which brings the screen here a second time.
    if (!token || (state.name && recall("account")?.token === token)) return "#/account";
    return (await signInByToken(token)) ? "#/operator" : "#/account";
  }
  return linkScreen("Signing in", use, (refusal) => {
    if (refusal.code === "bad_token") return [note(NO_ACCOUNT)];
    if (refusal.code !== "other_account") return [note(sentence(refusal))];
    const name = h("b", {}, h("bdi", {}, recall("account")?.name));
    const next = () => askToSignOut(addressOf(["signin", token]));
    return [
      note(["This browser is signed in as ", name, ", and the link is for another account."]),
      button("Sign out and use the link", next, "primary"),
    ];
  });
}

/** @param {Address} address @returns {Screen} */
export function joinLink({ path: [, code = ""] }) {
  async function use() {
    if (!code) return "#/";
    await useJoinCode(code);
    notify("You are let in, so you can upload a bot as well as play.");
    return "#/";
  }
  return linkScreen("Joining", use, (refusal) => [note(sentence(refusal))]);
}

/**
 * @param {string} title
 * @param {() => Promise<string>} use Gives the address to go on to.
 * @param {(refusal: import("../wire").Messages["error"]) => import("../shared/view.js").Content[]} explain
 * @returns {Screen}
 */
function linkScreen(title, use, explain) {
  /** @type {import("../wire").Messages["error"] | null} */
  let refusal = null;
  let isClosed = false;
  amendAddress(addressOf([currentAddress().path[0]]));

  async function connected() {
    if (refusal) return;
    try {
      const next = await use();
      if (!isClosed) location.replace(next);
    } catch (error) {
      refusal = /** @type {any} */ (error);
      changed();
    }
  }

  const view = () =>
    h(
      "section.card.narrow.centred",
      {},
      h("h1", {}, refusal ? "The link was not used" : `${title}…`),
      refusal && [explain(refusal), h("a.button", { href: "#/" }, "Go to the lobby")],
    );
  const close = () => {
    isClosed = true;
  };
  return { title: () => title, view, connected, close };
}
