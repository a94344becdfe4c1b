// An invitation's link. Its host sees how to share it, a guest accepts it, and latecomers watch.

/** @import {Messages} from "../wire" */
import { discard } from "../parts/asking.js";
import { NameForm } from "../parts/name-form.js";
import { button, copy, deadEnd, joinUrl, note, qrCode } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { cancelRequest, changed, server, state } from "../state.js";
import { describeLine, describeSeat, describeTerms, sentence } from "../words.js";

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function invitation({ path: [, code = ""] }) {
  const form = new NameForm();
  /** @type {Messages["invitation"] | null} */
  let terms = null;
  let problem = "";
  let hasAccepted = false;
  let isOpen = true;

  async function connected() {
    try {
      terms = await server.ask({ type: "get_invitation", code }, "invitation");
      if (terms.game && isOpen) location.replace(addressOf(["game", terms.game]));
      else if (hasAccepted && state.name) {
        // If another guest was quicker, a second look leads to their game.
        server.ask({ type: "accept_invitation", code }, "start").catch(lookAgain);
      }
    } catch (refusal) {
      problem = sentence(/** @type {Messages["error"]} */ (refusal));
    }
    changed();
  }

  function lookAgain() {
    hasAccepted = false;
    connected();
  }

  function accept() {
    hasAccepted = true;
    connected();
  }

  function view() {
    if (problem) return deadEnd(problem);
    if (!terms) return h("h1.unseen", {}, "Invitation");
    if (terms.host === state.name) return forHost(terms);
    const host = isolated(terms.host);
    return h(
      "section.card.narrow",
      {},
      h("h1", {}, `${host} invites you to play`),
      note([`${describeLine(state.rules)} wins. `, describeTerms(terms), describeSeat(terms.seat)]),
      hasAccepted
        ? waiting(`The game starts as soon as ${host} is here.`)
        : form.view("Play", accept),
    );
  }

  return {
    title: () => "Invitation",
    view,
    connected,
    close() {
      isOpen = false;
      if (hasAccepted) cancelRequest();
    },
  };
}

/** @param {string} text */
const waiting = (text) => h("p.waiting", { role: "status" }, h("i.spinner"), text);

/** @param {Messages["invitation"]} terms */
function forHost(terms) {
  const url = joinUrl() + addressOf(["invite", terms.code]);
  // Declining to share is no fault.
  const share = () => navigator.share({ title: "Dropfour", url }).catch(() => {});
  const withdraw = () => {
    discard("invitation");
    location.replace("#/");
  };
  return h(
    "section.card.narrow.centred",
    {},
    h("h1", {}, "Invite a friend"),
    note([describeTerms(terms), describeSeat(terms.seat === null ? null : 1 - terms.seat)]),
    qrCode(url),
    h("code.link-text", {}, url),
    h(
      "div.actions",
      {},
      button("Copy link", () => copy(url, "The link"), "primary"),
      "share" in navigator && button("Share", share),
      button("Withdraw", withdraw),
    ),
    waiting("The first to open it plays you."),
  );
}
