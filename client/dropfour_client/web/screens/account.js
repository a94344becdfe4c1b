// The user's name and token, how to take them elsewhere, and signing out.

import { belongings, hasBelongings, restoreCard, signOutButton } from "../parts/belongings.js";
import { NameForm } from "../parts/name-form.js";
import { button, card, copy, joinUrl, note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";
import { recall } from "../storage.js";

/** @returns {import("../routes.js").Screen} */
export function account() {
  const form = new NameForm(true);
  let showsToken = false;

  function toggleToken() {
    showsToken = !showsToken;
    changed();
  }

  /** @param {import("../storage.js").Account} account */
  const signedIn = ({ name, token }) => [
    h(
      "section.card",
      {},
      h("h1", {}, h("bdi", {}, name)),
      note("This browser keeps the token that makes the name yours."),
      h(
        "div.actions",
        {},
        h("a.button", { href: addressOf(["player", name]) }, "Your games"),
        signOutButton(),
      ),
    ),
    card(
      "On another device",
      null,
      note("Sign in there with your name and this token. Whoever has it can play as you."),
      h("code.token", {}, showsToken ? token : "•••••-•••••-•••••-•••••"),
      h(
        "div.actions",
        {},
        button(showsToken ? "Hide token" : "Show token", toggleToken),
        button("Copy token", () => copy(token, "The token")),
      ),
    ),
    card(
      "In a terminal",
      null,
      note("Run this, and paste the token when it asks."),
      h("code", {}, `dropfour play --server ${joinUrl()} --name "${name}"`),
    ),
  ];

  const signedOut = () => [
    hasBelongings() && card("In this browser", signOutButton(), belongings()),
    h(
      "section.card",
      {},
      h("h1", {}, "Sign in"),
      note("A name is enough. If you have one already, or were given one, add its token."),
      form.view("Continue", () => location.assign("#/")),
    ),
  ];

  function view() {
    const own = state.name && recall("account");
    return h("div.stack.narrow", { key: !own }, own ? signedIn(own) : signedOut(), restoreCard());
  }

  return { title: () => "Account", view };
}
