// The list of this browser's bots, and the way to add one that has a token of its own.

import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { state } from "../state.js";
import { recall } from "../storage.js";
import { describeRating } from "../words.js";
import { describeDeadline } from "./bot-history.js";
import { SECRET } from "./name-form.js";
import { lookUp, ownAccount, ownBots, secretIn, signInByToken } from "./own-account.js";
import { askForText } from "./prompt.js";
import { card, note } from "./widgets.js";

const NOT_LET_IN =
  "This server takes uploads only from those that its operator has let in. Open the join link, " +
  "or the sign-in link that you were sent.";
const WHERE =
  "The operator may have sent it to you. For a bot that you submitted from a terminal, " +
  "`dropfour token --name NAME` prints it.";

/** @param {import("../shared/view.js").Content[]} more */
export function myBots(...more) {
  const rows = ownBots().map(({ name }) => {
    const href = addressOf([state.takesUploads ? "upload" : "player", name]);
    const rating = h("small", {}, describeRating(state.standings?.get(name)));
    return h("li", { key: name }, h("a", { href }, h("bdi", {}, name)), rating);
  });
  const list = rows.length ? h("ul.rows", {}, rows) : note("You have none yet.");
  return card("My bots", null, list, describeLeave(), more);
}

/** Whether, and until when, this account may upload. */
export function describeLeave() {
  const account = state.takesUploads && ownAccount();
  const text = account && (account.may_upload ? describeDeadline(account) : NOT_LET_IN);
  return text && note(text);
}

export function askForBotsToken() {
  const words = { title: "Open a bot", label: "Token or sign-in link", about: WHERE, verb: "Open" };
  askForText(words, SECRET, async (text) => {
    const token = secretIn(text);
    const { bots, person, issued_to } = await lookUp(token);
    // A student's token is the student's own, and not just their bot's.
    if ((person || issued_to) && !recall("account")) await signInByToken(token);
    else if (!bots.length) throw { message: "that token's account has no bot" };
    location.hash = addressOf(bots.length === 1 ? ["upload", bots[0]] : ["account"]);
  });
}
