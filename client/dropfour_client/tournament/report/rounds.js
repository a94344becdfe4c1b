// A knockout's bracket, or each round's pairings.

import { bracket, pairingList, roundName } from "../../web/shared/bracket.js";
import { h, render } from "../../web/shared/view.js";
import { byId, entrants, format, gamesBetween, rounds } from "./data.js";
import { addressFrom } from "./place.js";

/** @param {import("./place.js").Place} place @param {import("./data.js").Entrant[]} found */
export function drawRounds(place, found) {
  const named = new Map(entrants.map((one) => [one.name, one]));
  const wanted = new Set(found.map((one) => one.name));
  /** @param {import("../../web/wire").Pairing} pairing */
  const link = ({ players }) => {
    const [one, other] = players.map((name) => named.get(name));
    const game = one && other && gamesBetween(one, other)[0]?.number;
    return game ? addressFrom(place, { entrant: players[0], game, move: null }) : null;
  };
  const look = { link, own: found.length === 1 ? found[0].name : place.entrant };
  const lists = () =>
    rounds.map((pairings, index) => [
      h("h2", {}, roundName(format, index + 1, rounds.length)),
      pairingList(
        pairings.filter(({ players }) => players.some((name) => wanted.has(name))),
        look,
      ),
    ]);
  render(byId("rounds"), format === "knockout" ? bracket(rounds, look) : lists());
}
