// What the screens of events share: their words, and the table.

/** @import {Absence, EventRow, EventSummary, Messages, Pairing} from "../wire" */
import { addressOf } from "../shared/address.js";
import { asFraction, roundName } from "../shared/bracket.js";
import { counted, isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { state } from "../state.js";
import { describeDate } from "../words.js";
import { playerLink } from "./widgets.js";

const FORMATS = { "round-robin": "Round robin", swiss: "Swiss", knockout: "Knockout" };
const OPEN_TO = { bot: "bots", human: "people", all: "people and bots" };
const READABLE_PAIRINGS = 8;

/** The event with that number, if it is the one followed. @param {number} number */
export const followed = (number) => (state.event?.summary.event === number ? state.event : null);

/** @param {EventSummary} summary */
export function describeState({ state, terms, round, rounds, winners }) {
  if (state === "running") return roundName(terms.format, round, rounds);
  if (state === "open") {
    return terms.starts_at === null ? "Open to join" : `Starts ${describeDate(terms.starts_at)}`;
  }
  if (state === "cancelled") return "Cancelled";
  return winners.length === 1
    ? `Won by ${isolated(winners[0])}`
    : `${winners.length} share first place`;
}

/** @param {EventSummary} summary */
export function describeEvent({ terms: { format, only, games, move_ms, bank_ms }, entrants }) {
  const clock = [move_ms && `${move_ms / 1000} s a move`, bank_ms && `${bank_ms / 1000} s`];
  return [
    `${FORMATS[format]} for ${OPEN_TO[only ?? "all"]}`,
    counted(entrants, "entrant"),
    `${counted(games, "game")} a pairing`,
    clock.filter(Boolean).join(" + "),
  ].join(" · ");
}

/** @param {EventSummary} summary */
export const stateBadge = (summary) =>
  h("span.badge.state", { class: summary.state }, describeState(summary));

export const look = () => ({
  own: state.name,
  link: (/** @type {Pairing} */ { game }) => game && addressOf(["game", game]),
});

/** A large bracket drops its early rounds once they are over. @param {Messages["event"]} event */
export function firstRoundShown({ pairings }) {
  const small = pairings.findIndex((round) => round.length <= READABLE_PAIRINGS);
  return small < 0 ? pairings.length - 1 : small;
}

/** @param {EventRow[]} rows @param {Absence[]} [absent] */
export function entrantList(rows, absent = []) {
  const why = new Map(absent.map((one) => [one.name, h("small", {}, one.why)]));
  const items = rows.map(({ name }) =>
    h("li", { key: name, class: name === state.name && "own" }, playerLink(name), why.get(name)),
  );
  return h("ul.entrants", {}, items);
}

/** @param {EventRow[]} rows */
export function eventTable(rows) {
  const heads = [
    h("th.number", {}, "#"),
    h("th", {}, "Entrant"),
    h("th.number", {}, "Points"),
    h("th.number", {}, "W–L–D"),
  ];
  const lines = rows.map(({ rank, name, status, points, wins, losses, draws }) =>
    h(
      "tr",
      { key: name, class: name === state.name && "own" },
      h("td.number.rank", {}, rank),
      h("td.who", {}, h("div", {}, playerLink(name), status !== "in" && h("small", {}, status))),
      h("td.number", {}, h("b", {}, asFraction(points))),
      h("td.number", {}, `${wins}–${losses}–${draws}`),
    ),
  );
  return h("table.standings", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, lines));
}
