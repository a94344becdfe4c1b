// Questions for the server's analysis, and how its answers are drawn. No rule is decided here.

/** @import {Messages, ToServer, Verdict} from "../wire" */
import { STANDARD, server, state } from "../state.js";

export const NO_SOLVER = "Analysis and puzzles are for the standard board only.";
const MOST_TRIES = 10;

export const hasSolver = ({ columns, rows, connect } = state.rules) =>
  columns === STANDARD.columns && rows === STANDARD.rows && connect === STANDARD.connect;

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

/** @param {number} score */
export const resultOf = (score) => (score > 0 ? "win" : score < 0 ? "loss" : "draw");

/** For the board, above each column. @param {(Verdict | null)[]} columns */
export function valuesOf(columns) {
  const best = Math.max(...columns.map((verdict) => verdict?.score ?? -Infinity));
  return columns.map((verdict) => ({
    label: verdict?.label ?? "",
    about: verdict?.text ?? "",
    look: verdict ? `${resultOf(verdict.score)}${verdict.score === best ? " best" : ""}` : "",
  }));
}
