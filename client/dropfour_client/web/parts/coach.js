// Questions for the server's analysis, and how its answers are drawn. No rule is decided here.

/** @import {Messages, ToServer, Verdict} from "../wire" */
import { server } from "../state.js";

const MOST_TRIES = 10;
/** A wider board has no room for a word above a column. */
const MOST_COLUMNS_FOR_WORDS = 8;
const SHORT = new Map(Object.entries({ win: "W", draw: "=", loss: "L" }));

/**
 * A search that ran out of time goes on from where it stopped, so it is asked for again.
 * @template {keyof Messages} Type
 * @param {ToServer} question @param {Type} answer @returns {Promise<Messages[Type]>}
 */
export async function askCoach(question, answer, tries = MOST_TRIES) {
  try {
    return await server.ask(question, answer);
  } catch (/** @type {any} */ refusal) {
    if (refusal.code !== "analysis_slow" || tries === 1) throw refusal;
    return askCoach(question, answer, tries - 1);
  }
}

/** The least and the most that the score is proved to be. @param {Verdict} verdict */
export const boundsOf = ({ score, bounds }) => bounds ?? [score ?? 0, score ?? 0];

/** @param {Verdict} verdict */
export function resultOf(verdict) {
  const [low, high] = boundsOf(verdict);
  return low > 0 ? "win" : high < 0 ? "loss" : low === high ? "draw" : "unknown";
}

/** For the board, above each column. The best is one that no other can beat. @param {(Verdict | null)[]} columns */
export function valuesOf(columns) {
  const isBest = (/** @type {Verdict} */ one) =>
    columns.every((other) => !other || other === one || boundsOf(other)[1] <= boundsOf(one)[0]);
  const fitted = (label = "") =>
    (columns.length > MOST_COLUMNS_FOR_WORDS && SHORT.get(label)) || label;
  return columns.map((verdict) => ({
    label: fitted(verdict?.label),
    about: verdict?.text ?? "",
    look: verdict ? `${resultOf(verdict)}${isBest(verdict) ? " best" : ""}` : "",
  }));
}
