// What surrounds every screen: the menu, and the tray of challenges and notices.

import { deeds } from "../deeds.js";
import { addressOf, currentAddress } from "../shared/address.js";
import { icon } from "../shared/icons.js";
import { isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import * as arena from "../state.js";
import { keep, operator, recall } from "../storage.js";
import { describeSeat, describeTerms } from "../words.js";
import { hasBelongings } from "./belongings.js";
import { muteButton } from "./cues.js";
import { button } from "./widgets.js";

const { state } = arena;

// A browser does not tell a page why its socket was refused.
const NEVER_ADMITTED =
  "If this lasts, its operator may have to name this address with --public-url.";

export const brand = () =>
  h(
    "a.brand",
    { href: "#/", "aria-label": "Dropfour" },
    h("img", { src: "icon.svg", alt: "" }),
    h("span", {}, "Dropfour"),
  );

/** @param {Map<string, {menu?: string}>} routes */
export function header(routes) {
  const [here] = currentAddress().path;
  const to = (/** @type {string} */ word) => ({
    href: addressOf([word]),
    "aria-current": word === here ? "page" : null,
  });
  const links = [...routes].map(([word, { menu }]) => menu && h("a", to(word), menu));
  return h(
    "header.top",
    {},
    brand(),
    h("nav", { "aria-label": "Screens" }, links),
    muteButton(),
    h(
      "a.you",
      to("account"),
      icon("person"),
      h("bdi", {}, state.name ?? (hasBelongings() ? "You" : "Sign in")),
    ),
  );
}

export const footer = () =>
  h(
    "footer",
    {},
    h("a.button.quiet", { href: "#/projector" }, icon("screen"), "Projector"),
    operator.recall() && h("a.button.quiet", { href: "#/operator" }, "Operator"),
    h("button.quiet", { onclick: switchTheme }, icon("theme"), "Light or dark"),
  );

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (recall("theme") ?? system) === "dark" ? "light" : "dark";
  keep("theme", next === system ? undefined : next);
  document.documentElement.style.colorScheme = recall("theme") ?? "";
}

/** @param {boolean} [unattended] */
export function tray(unattended) {
  const game = arena.ownGame();
  const [here, id] = currentAddress().path;
  const isAtGame = here === "game" && id === game?.id;
  return h(
    "section.tray",
    { "aria-label": "Notices", "aria-live": "polite" },
    delay(),
    game?.players && !isAtGame && (!unattended || game.place) && wayBack(game),
    !unattended && [
      state.putOut && slip("out", state.putOut, button("Play here", arena.reconnect, "primary")),
      // The game's own screen shows them where they cover nothing.
      !isAtGame && [...state.offers.values()].slice(0, 3).map(offer),
      state.request && waiting(state.request.message, state.request.why),
      [...state.notices.keys()].map((text) => slip(text, text)),
    ],
  );
}

/** What the connection is holding up. */
function delay() {
  const names = [...new Set(deeds.map(({ name }) => name))].join(" and ");
  if (state.online) return names && slip("sending", [h("i.spinner"), `Sending ${names}…`]);
  const why = state.wasAdmitted === false ? NEVER_ADMITTED : "";
  const note = names ? `Then ${names} will be sent.` : why;
  return slip("offline", [h("i.spinner"), titled("Connecting to the server…", note)]);
}

/** @param {string} key @param {import("../shared/view.js").Content[]} content */
const slip = (key, ...[text, ...actions]) =>
  h(
    "div.slip",
    { key, "data-kind": ["offline", "sending"].includes(key) && key },
    h("p", {}, text),
    actions,
  );

/** @param {string} title @param {string} note */
const titled = (title, note) => h("span", {}, h("b", {}, title), h("small", {}, note));

/** @param {import("../game.js").Game} game */
function wayBack(game) {
  const opponent = isolated(game.players?.[1 - arena.ownSeat(game)] ?? "");
  const back = h("a.button.primary", { href: addressOf(["game", game.id]) }, "Return");
  const turn = arena.isOwnTurn(game) ? "Your move" : "Their move";
  return slip("game", titled(`You are playing ${opponent}`, turn), back);
}

/** @param {import("../wire").Messages["offer"]} terms */
const offer = (terms) =>
  slip(
    `offer ${terms.challenger}`,
    titled(
      `${isolated(terms.challenger)} challenges you`,
      describeTerms(terms) +
        describeSeat(terms.seat) +
        (terms.moves.length ? ` · from a position of ${terms.moves.length} discs` : ""),
    ),
    h(
      "div.actions",
      {},
      button("Decline", () => arena.answerOffer(terms, "decline")),
      !arena.ownGame() && button("Accept", () => arena.answerOffer(terms, "accept"), "primary"),
    ),
  );

/** @param {import("../wire").ToServer} request @param {string} [why] */
function waiting({ opponent, humans_only }, why) {
  if (!state.online) why = "Your request will be sent once the server is back";
  const text = opponent
    ? titled(`Waiting for ${isolated(String(opponent))}`, why ?? "Your challenge is sent")
    : humans_only
      ? titled("Looking for a person", why ?? "The next one to ask is yours")
      : titled("Looking for an opponent", why ?? "If nobody comes, a bot steps in");
  return slip("request", [h("i.spinner"), text], button("Cancel", arena.cancelRequest));
}
