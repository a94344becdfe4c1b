// A knockout's bracket, and a round's pairings.

/** @import {Pairing} from "../wire" */
import { h } from "./view.js";

/**
 * @typedef {object} Look
 * @property {(pairing: Pairing) => string | null} link
 * @property {string | null} [own] The name to pick out.
 */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @param {string} format @param {number} number From 1. @param {number} length */
export const roundName = (format, number, length) =>
  format === "knockout"
    ? (LAST_ROUNDS[length - number] ?? `Round ${number}`)
    : `Round ${number} of ${length}`;

/** @param {number} points */
export const asFraction = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : `${points}`);

/** @param {Pairing[]} pairings @param {Look} look */
export const pairingList = (pairings, look) =>
  h(
    "div.meetings",
    {},
    pairings.map((pairing) => meeting(pairing, look)),
  );

/**
 * Rounds to come are drawn too, with those who have reached them.
 * @param {Pairing[][]} played @param {Look} look
 * @param {{from?: number, twoSided?: boolean}} [layout] `from` is the first round shown, from 0.
 */
export function bracket(played, look, { from = 0, twoSided = false } = {}) {
  const rounds = [...played];
  for (let last = played[played.length - 1]; last.length > 1; rounds.push(last)) {
    last = following(last);
  }
  /** @param {number} index @param {Pairing[]} pairings */
  const column = (index, pairings) =>
    h(
      "div.round",
      { key: index, class: index > played.length && "distant" },
      h("p.note", {}, roundName("knockout", index + 1, rounds.length)),
      pairings.map((pairing) => h("div.slot", {}, meeting(pairing, look))),
    );
  /** @param {(pairings: Pairing[]) => Pairing[]} part */
  const columns = (part) => rounds.map((round, index) => column(index, part(round))).slice(from);
  const half = (/** @type {number} */ side) =>
    columns((round) => round.slice((side * round.length) / 2, ((side + 1) * round.length) / 2));
  const whole = columns((round) => round);
  const halves = () => [
    h("div.side", {}, half(0).slice(0, -1), whole.slice(-1)),
    h("div.side.mirrored", {}, half(1).slice(0, -1)),
  ];
  return h(
    "div.bracket",
    { tabindex: 0, role: "group", "aria-label": "Bracket" },
    twoSided ? halves() : h("div.side", {}, whole),
  );
}

/** @param {Pairing[]} round @returns {Pairing[]} */
const following = (round) =>
  Array.from({ length: round.length / 2 }, (_, index) => ({
    players: round.slice(2 * index, 2 * index + 2).map((one) => one.players[one.winner ?? 2] ?? ""),
    points: [0, 0],
    winner: null,
    state: "waiting",
    game: null,
    forfeited: false,
    games: [],
  }));

/** @param {Pairing} pairing @param {Look} look */
export function meeting(pairing, { link, own }) {
  const { players, points, winner, state, forfeited } = pairing;
  const isBye = players.length === 1;
  const hasBegun = !isBye && (state !== "waiting" || points[0] + points[1] > 0);
  const why = forfeited ? "forfeit" : points[0] === points[1] && "worse seed";
  const line = (/** @type {string} */ name, /** @type {number} */ index) => {
    const result = winner === null ? "" : winner === index ? "ahead" : "behind";
    return h(
      "span",
      { class: `${result} ${name && name === own ? "own" : ""}`, title: name || null },
      h("bdi", {}, name),
      result === "behind" && why && h("small", {}, why),
      hasBegun && h("b", {}, asFraction(points[index])),
    );
  };
  const href = link(pairing);
  return h(
    href ? "a.meeting" : "div.meeting",
    { href, class: state === "playing" && state },
    players.map(line),
    isBye && h("span.behind", {}, h("i", {}, "bye")),
    state === "playing" && h("span.unseen", {}, "Playing now"),
  );
}
