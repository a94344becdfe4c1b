// The client's sentences.

/** @import {Ending, Messages, Pair, Rules, Standing} from "./wire" */
import { isolated } from "./shared/text.js";

/** @type {Record<string, string>} */
const LOSSES = {
  timeout: "ran out of time",
  illegal: "played an illegal move",
  crashed: "crashed",
  resigned: "resigned",
  abandoned: "left the game",
};
/** @type {Record<string, string>} */
const UNCHANGED = {
  repeat: "a repeat of an earlier game",
  void: "a player's games are void",
  expected: "the result was expected",
};
const NUMBERS = ["Three", "Four", "Five", "Six", "Seven", "Eight"];
// These may begin with a name, whose case must be kept.
const NAME_FIRST = ["offline", "declined", "replaced", "banned"];

/** A refusal, to stand alone. @param {Pick<Messages["error"], "code" | "message">} error */
export function sentence({ code, message }) {
  const first = NAME_FIRST.includes(code) ? message[0] : message[0].toUpperCase();
  return `${first}${message.slice(1).replace(/\.$/, "")}.`;
}

/** @param {Rules} rules */
export const describeLine = ({ connect }) => `${NUMBERS[connect - 3]} in a row`;

/**
 * Who won, and why.
 * @param {Ending} end @param {Pair<string>} players @param {Rules} rules @param {number} ownSeat
 */
export function describeResult({ winner, reason }, players, rules, ownSeat = -1) {
  if (reason === "aborted") return ["No result", "The game was called off"];
  if (winner === null) return ["A draw", "The board is full"];
  const loser = ownSeat === 1 - winner ? "You" : isolated(players[1 - winner]);
  const why = reason === "four" ? describeLine(rules) : `${loser} ${LOSSES[reason] ?? "lost"}`;
  return [ownSeat === winner ? "You win" : `${isolated(players[winner])} wins`, why];
}

/** The running score. @param {Pair<number>} score @param {Pair<string>} players @param {number} ownSeat */
export function describeScore(score, players, ownSeat) {
  const seat = ownSeat >= 0 ? ownSeat : Number(score[1] > score[0]);
  const [own, other] = [score[seat], score[1 - seat]];
  const points = [own, other].map((one) => String(one).replace(/(^0)?\.5$/, "½")).join("–");
  if (own === other) return `Level at ${points}`;
  if (ownSeat < 0) return `${isolated(players[seat])} leads ${points}`;
  return `You ${own > other ? "lead" : "trail"} ${points}`;
}

/** A player's one rating, with ? while it is unsure.
 * @param {Pick<Standing, "shown" | "provisional"> | null | undefined} row */
export const describeRating = (row) =>
  row?.shown ? `${row.shown}${row.provisional ? "?" : ""}` : "new";

/** The 95% interval. The anchor has none, since it defines the scale. @param {Standing} row */
export const describeStrength = ({ rating, interval }) =>
  interval
    ? `${Math.max(rating - interval, 0)} to ${rating + interval}`
    : `${rating}, by definition`;

/** @param {Messages["rating"]} change */
export function describeRatingChange({ before, after, provisional, unchanged }) {
  const rating = describeRating({ shown: after, provisional });
  if (before === null) return `Your first rating is ${rating}`;
  if (UNCHANGED[unchanged ?? ""]) return `Your rating is unchanged: ${UNCHANGED[unchanged ?? ""]}`;
  return `Your rating is ${rating} (${after < before ? "−" : "+"}${Math.abs(after - before)})`;
}

/** @param {number} ms */
const duration = (ms) => (ms && ms % 60_000 === 0 ? `${ms / 60_000} min` : `${ms / 1000} s`);

/** As the one who is asked sees them. @param {Messages["offer" | "invitation"]} terms */
export function describeTerms({ rated, move_ms, bank_ms }) {
  const clock = [move_ms && `${duration(move_ms)} a move`, bank_ms && duration(bank_ms)];
  return `${rated ? "Rated" : "Unrated"} · ${clock.filter(Boolean).join(" + ") || "untimed"}`;
}

/** @param {number | null} seat */
export const describeSeat = (seat) =>
  seat === null ? "" : ` · you move ${seat ? "second" : "first"}`;

/** @param {number} ms */
export function describeClock(ms) {
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} seconds Since 1970. */
export const describeDate = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
