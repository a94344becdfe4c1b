// The user's name and bots, how to take them to another device, and signing out.

import { belongings, hasBelongings, restoreCard, signOutButton } from "../parts/belongings.js";
import { openDialog } from "../parts/dialog.js";
import { askForBotsToken, myBots } from "../parts/my-bots.js";
import { NameForm, VERBATIM } from "../parts/name-form.js";
import { lookUpAccounts, ownAccount, ownBots, takeName } from "../parts/own-account.js";
import { askForText } from "../parts/prompt.js";
import { signInLinkView } from "../parts/secret-qr.js";
import { button, card, copy, joinUrl, note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, connectAs, notify, state } from "../state.js";
import { recall } from "../storage.js";
import { sentence } from "../words.js";

const STAND_IN = /^Guest \d+$| in person( \d+)?$/;

/** @returns {import("../routes.js").Screen} */
export function account() {
  const form = new NameForm(true);
  let showsToken = false;

  function toggleToken() {
    showsToken = !showsToken;
    changed();
  }

  /** @param {string} name @param {string} token */
  const signedIn = (name, token) => [
    h(
      "section.card",
      {},
      h("h1", {}, h("bdi", {}, name)),
      note(describeAccount()),
      h(
        "div.actions",
        {},
        ownAccount()?.may_take_name &&
          (STAND_IN.test(name)
            ? button("Choose a name", askForName, "primary")
            : button("Change name", askForName)),
        h("a.button", { href: addressOf(["player", name]) }, "Your games"),
        ownAccount()?.people.map((other) => other !== name && playAs(other, token)),
        signOutButton(),
      ),
    ),
    bots(),
    card(
      "On another device",
      null,
      note("Scan a QR code, or sign in there with this token. Whoever has either can act as you."),
      h("code.token", {}, showsToken ? token : "•••••-•••••-•••••-•••••"),
      h(
        "div.actions",
        {},
        button("Add a device", () => addDevice(token), "primary"),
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
      note("If you were sent a link or a token, use that. Otherwise a new name is enough."),
      form.view("Continue", () => location.assign("#/")),
    ),
    ownBots().length > 0 && bots(),
  ];

  function view() {
    const own = state.name && recall("account");
    const cards = own ? signedIn(state.name ?? "", own.token) : signedOut();
    return h("div.stack.narrow", { key: !own }, cards, restoreCard());
  }

  return { title: () => "Account", view, connected: lookUpAccounts, follows: ["get_standings"] };
}

function describeAccount() {
  const issuedTo = ownAccount()?.issued_to;
  return issuedTo
    ? ["The operator issued this account to ", h("b", {}, h("bdi", {}, issuedTo)), "."]
    : "This browser keeps the token that makes the name yours.";
}

function bots() {
  if (!state.takesUploads) return ownBots().length > 0 && myBots();
  const { may_upload = true, is_frozen = false } = ownAccount() ?? {};
  return myBots(
    h(
      "div.actions",
      {},
      may_upload && !is_frozen && h("a.button.primary", { href: "#/upload" }, "Upload a bot"),
      button("Open one by its token", askForBotsToken),
    ),
  );
}

function askForName() {
  const about = "Your games and your rating go with it. You can do this once.";
  const words = { title: "Your name", label: "New name", about, verb: "Take this name" };
  askForText(words, { ...VERBATIM, required: true, maxlength: 64 }, takeName);
}

/** An account has several people where several names took one token. @param {string} name @param {string} token */
const playAs = (name, token) =>
  button(
    ["Play as ", h("bdi", {}, name)],
    () => connectAs({ name, token }).catch((refusal) => notify(sentence(refusal))),
    "naming",
  );

/** @param {string} token */
function addDevice(token) {
  const link = joinUrl() + addressOf(["signin", token]);
  const about = "Scan this, or open the link, on the other device. Let nobody else see it.";
  openDialog("Add a device", () => signInLinkView(link, about));
}
