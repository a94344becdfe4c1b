// The analysis board's rows of moves, and its graph.

/** @import {Thought, Verdict} from "../wire" */
import { columnNames, SIDES } from "../shared/text.js";
import { h } from "../shared/view.js";
import { state } from "../state.js";
import { boundsOf, resultOf } from "./coach.js";

const GRAPH = { width: 420, height: 72 };

/**
 * A named row of moves, each a button that shows the position after it.
 * @param {string} name @param {number[]} moves From the empty board.
 * @param {{goTo: (ply: number) => void, from?: number, current?: number | null, given?: number, mistakes?: number[]}} how
 */
export function lineOfMoves(name, moves, { goTo, from = 0, current, given = 0, mistakes = [] }) {
  const focusable = current && current > from ? current : from + 1;
  const names = columnNames(state.rules);
  const buttons = moves.slice(from).map((column, index) => {
    const ply = from + index;
    const isMistake = mistakes.includes(ply);
    const props = {
      class: ply < given ? "given" : isMistake && "mistake",
      "aria-label": `Move ${ply + 1}: ${SIDES[ply % 2]}, column ${names[column]}${isMistake ? ", a mistake" : ""}`,
      "aria-current": ply + 1 === current,
      tabindex: ply + 1 === focusable ? 0 : -1,
      onclick: () => goTo(ply + 1),
    };
    return h(`button.by-${ply % 2}`, props, names[column]);
  });
  return h(
    "div.moves",
    { key: name, role: "group", "aria-label": name },
    h("small", {}, name),
    buttons,
  );
}

/**
 * Who was winning after each move. The nearer the end, the taller the bar. A move whose result is
 * unknown has a dot, and one that wins but not provably soon has the bar that is proved.
 * @param {Verdict[]} played @param {number[]} mistakes @param {number} ply
 * @param {(ply: number) => void} goTo @param {(Thought | null)[]} thoughts
 */
export function valueGraph(played, mistakes, ply, goTo, thoughts) {
  const [{ width }, { columns, rows, connect }] = [GRAPH, state.rules];
  const steepest = Math.ceil((columns * rows) / 2) + 1 - connect; // The soonest win's score.
  const scores = [0, 1].map((seat) => ownScores(thoughts, seat));
  const height = GRAPH.height * (scores.flat().length ? 1.75 : 1);
  const [step, middle] = [width / Math.max(played.length, 14), height / 2];
  const gap = Math.min(1, step / 6);
  const bars = played.map((verdict, index) => {
    const [low, high] = boundsOf(verdict);
    const score = low > 0 ? low : Math.min(high, 0);
    const lead = index % 2 ? -score : score;
    const size = lead ? (middle - 3) * (0.3 + (0.7 * Math.abs(lead)) / steepest) : 2;
    const y = lead > 0 ? middle - size : lead < 0 ? middle : middle - 1;
    const isMistake = mistakes.includes(index);
    const x = index * step;
    return h(
      "g",
      { onclick: () => goTo(isMistake ? index : index + 1) },
      h("rect.slot", { x, width: step, height, class: index + 1 === ply && "current" }),
      resultOf(verdict) === "unknown"
        ? h("circle.level", { cx: x + step / 2, cy: middle, r: 1 })
        : h(`rect.${lead > 0 ? "seat-0" : lead < 0 ? "seat-1" : "level"}`, {
            x: x + gap,
            y,
            width: step - 2 * gap,
            height: size,
            rx: 1.5,
          }),
      isMistake && h("text", { x: x + step / 2, y: lead > 0 ? middle + 22 : middle - 8 }, "?"),
    );
  });
  const lines = scores.map((own, seat) => {
    const points = own
      .map(([index, lead]) => `${(index + 0.5) * step},${middle - (middle - 3) * lead}`)
      .join(" ");
    return points && [h("polyline", { points }), h(`polyline.own-${seat}`, { points })];
  });
  const label = `Who was winning after each move, with ${mistakes.length} mistakes marked`;
  return h(
    "svg.graph",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    bars,
    played.length > 0 && lines,
  );
}

/**
 * A bot's scores by ply, from -1 to 1 for the first player. Each bot has units of its own, and a
 * win may be a million of them, so its median score is drawn half way.
 * @param {(Thought | null)[]} thoughts @param {number} seat
 */
function ownScores(thoughts, seat) {
  const scores = thoughts.flatMap((one, ply) =>
    ply % 2 === seat && one?.score !== undefined ? [[ply, seat ? -one.score : one.score]] : [],
  );
  const sizes = scores.map(([, score]) => Math.abs(score)).filter(Boolean);
  const usual = sizes.sort((a, b) => a - b)[(sizes.length - 1) >> 1] ?? 1;
  return scores.map(([ply, score]) => [ply, score / (Math.abs(score) + usual)]);
}
