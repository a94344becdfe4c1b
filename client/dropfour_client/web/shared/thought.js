// What a bot thought of one move, as the board shows it above its columns.

/** @import {Rules, Thought} from "../wire" */
import { sideMark } from "./picture.js";
import { columnNames } from "./text.js";
import { h } from "./view.js";

/** @typedef {{moves: number[], players: string[] | null, thoughts: (Thought | null)[]}} Thinking */
/** @typedef {{ply: number, column?: number, by?: string, said?: Thought | null}} MoveThought */

const INFINITE = 2 ** 53;

/** Whether the bot said anything. The time is the referee's. @param {Thought | null} [thought] */
export const isReported = (thought) => Object.keys(thought ?? {}).length > 1;

/**
 * The thought behind the move that follows `ply` discs. In a game with any thoughts, a move with
 * none still gets their room, so that the board stands still.
 * @param {Thinking} game @param {number} ply @returns {MoveThought | undefined}
 */
export const thoughtAt = ({ moves, players, thoughts }, ply) =>
  thoughts.some(isReported)
    ? { ply, column: moves[ply], by: players?.[ply % 2], said: thoughts[ply] }
    : undefined;

/** Short enough for a column. @param {number} number */
function brief(number) {
  const size = Math.abs(number);
  if (size >= INFINITE) return number > 0 ? "∞" : "-∞";
  if (size >= 1e4) return number.toLocaleString("en", { notation: "compact" });
  return String(Number(number.toFixed(size >= 100 ? 0 : size >= 1 ? 1 : 3)));
}

/** @param {Rules} rules @param {MoveThought} thought */
export function thoughtView(rules, { ply, column, by, said }) {
  const names = columnNames(rules);
  const { ms = 0, score, depth, work, line, text, columns = [], labels = [] } = said ?? {};
  const figures = [
    ...Object.entries({ score, depth, work }).map(
      ([name, value]) => value !== undefined && `${name} ${brief(value)}`,
    ),
    ms < 1000 ? `${brief(ms)} ms` : `${brief(ms / 1000)} s`,
    line && `line ${line.map((one) => names[one]).join("")}`,
  ];
  const known = columns.filter((one) => one !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const cells = [...names].map((name, index) => {
    const [value, label] = [columns[index] ?? null, labels[index]];
    const share = value === null ? 0 : (value - least) / (most - least || 1);
    const props = {
      class: index === column && "chosen",
      style: `--share:${Math.round(100 * share)}%`,
      title: `Column ${name}: ${value ?? ""} ${label ?? ""}`,
    };
    return h("span", props, h("b", {}, value !== null && brief(value)), h("small", {}, label));
  });
  const about = figures.filter(Boolean).join(" · ");
  return h(
    "div.thought",
    {},
    h(
      "p.thinker",
      { title: said && about },
      said && [sideMark(ply % 2), h("bdi", {}, by), h("span", {}, about)],
    ),
    h("p.said", { dir: "auto", title: text }, text),
    h("div.numbers", {}, said && cells),
  );
}
