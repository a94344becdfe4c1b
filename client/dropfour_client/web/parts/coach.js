// Questions for the server's analysis, and how its answers are drawn. No rule is decided here.

/** @import {Messages, ToServer, Verdict} from "../wire" */
import { SIDES } from "../shared/text.js";
import { h } from "../shared/view.js";
import { STANDARD, server, state } from "../state.js";

export const NO_SOLVER = "Analysis and puzzles are for the standard board only.";
const MOST_TRIES = 10;
const GRAPH = { width: 420, height: 72, steepest: 18 };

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

/**
 * A named row of moves, each a button that shows the position after it.
 * @param {string} name @param {number[]} moves From the empty board.
 * @param {{goTo: (ply: number) => void, from?: number, current?: number | null, given?: number, mistakes?: number[]}} how
 */
export function lineOfMoves(name, moves, { goTo, from = 0, current, given = 0, mistakes = [] }) {
  const focusable = current && current > from ? current : from + 1;
  const buttons = moves.slice(from).map((column, index) => {
    const ply = from + index;
    const isMistake = mistakes.includes(ply);
    const props = {
      class: ply < given ? "given" : isMistake && "mistake",
      "aria-label": `Move ${ply + 1}: ${SIDES[ply % 2]}, column ${column + 1}${isMistake ? ", a mistake" : ""}`,
      "aria-current": ply + 1 === current,
      tabindex: ply + 1 === focusable ? 0 : -1,
      onclick: () => goTo(ply + 1),
    };
    return h(`button.by-${ply % 2}`, props, column + 1);
  });
  return h(
    "div.moves",
    { key: name, role: "group", "aria-label": name },
    h("small", {}, name),
    buttons,
  );
}

/**
 * Who was winning after each move. The nearer the end, the taller the bar.
 * @param {Verdict[]} played @param {number[]} mistakes @param {number} ply
 * @param {(ply: number) => void} goTo
 */
export function valueGraph(played, mistakes, ply, goTo) {
  const { width, height, steepest } = GRAPH;
  const [step, middle] = [width / Math.max(played.length, 14), height / 2];
  const bars = played.map(({ score }, index) => {
    const lead = index % 2 ? -score : score;
    const size = lead ? (middle - 3) * (0.3 + (0.7 * Math.abs(lead)) / steepest) : 2;
    const y = lead > 0 ? middle - size : lead < 0 ? middle : middle - 1;
    const isMistake = mistakes.includes(index);
    const x = index * step;
    return h(
      "g",
      { onclick: () => goTo(isMistake ? index : index + 1) },
      h("rect.slot", { x, width: step, height, class: index + 1 === ply && "current" }),
      h(`rect.${lead > 0 ? "seat-0" : lead < 0 ? "seat-1" : "level"}`, {
        x: x + 1,
        y,
        width: step - 2,
        height: size,
        rx: 1.5,
      }),
      isMistake && h("text", { x: x + step / 2, y: lead > 0 ? middle + 22 : middle - 8 }, "?"),
    );
  });
  const label = `Who was winning after each move, with ${mistakes.length} mistakes marked`;
  return h(
    "svg.graph",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    bars,
  );
}
