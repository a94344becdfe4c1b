// An event's rounds with a link to every game, and a round robin's crosstable.

/** @import {EventRow, Pairing} from "../wire" */
import { addressOf } from "../shared/address.js";
import { asFraction, meeting } from "../shared/bracket.js";
import { isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { state } from "../state.js";
import { look } from "./event.js";
import { playerLink } from "./widgets.js";

/** The viewer's own pairing comes first. @param {Pairing[]} pairings */
export function roundOfGames(pairings) {
  const isOwn = (/** @type {Pairing} */ { players }) => Number(players.includes(state.name ?? ""));
  const sorted = [...pairings].sort((a, b) => isOwn(b) - isOwn(a));
  const item = (/** @type {Pairing} */ pairing) =>
    h("div.with-games", {}, meeting(pairing, look()), h("p", {}, gameLinks(pairing)));
  return h("div.meetings", {}, sorted.map(item));
}

/** Each result reads from the side of the pairing's first player. @param {Pairing} pairing */
function gameLinks({ players, games, game, state }) {
  const links = games.map(({ game, winner }, index) => {
    const title = winner === null ? "A draw" : `Won by ${isolated(players[winner])}`;
    const score = winner === null ? "½–½" : ["1–0", "0–1"][winner];
    return h("a", { href: addressOf(["game", game]), title }, `Game ${index + 1}: ${score}`);
  });
  const isLive = state === "playing" && game;
  return [links, isLive && h("a", { href: addressOf(["game", game]) }, "Watch live")];
}

/** A cell has the points of its row against its column. @param {EventRow[]} rows @param {Pairing[][]} rounds */
export function crosstable(rows, rounds) {
  /** @type {Map<string, Pairing>} */
  const met = new Map();
  for (const pairing of rounds.flat()) {
    const [one, other] = pairing.players;
    met.set(`${one}\n${other}`, pairing).set(`${other}\n${one}`, pairing);
  }
  /** @param {string} name @param {string} opponent */
  const cell = (name, opponent) => {
    const pairing = met.get(`${name}\n${opponent}`);
    if (!pairing?.points.some(Boolean)) return h("td", { class: name === opponent && "self" });
    const side = pairing.players.indexOf(name);
    const props = {
      class: pairing.winner === side && "ahead",
      title: `${isolated(name)} against ${isolated(opponent)}`,
    };
    return h("td", props, asFraction(pairing.points[side]));
  };
  const heads = rows.map(({ name }, index) => h("th", { scope: "col", title: name }, index + 1));
  const lines = rows.map(({ name }, index) =>
    h(
      "tr",
      { key: name },
      h("th", { scope: "row" }, h("div", {}, h("small", {}, index + 1), playerLink(name))),
      rows.map((other) => cell(name, other.name)),
    ),
  );
  const head = h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Entrant"), heads));
  return h(
    "div.crosstable",
    { tabindex: 0, role: "group", "aria-label": "Crosstable" },
    h("table", {}, head, h("tbody", {}, lines)),
  );
}
