// A position as SVG. It knows that discs fall, and no other rule.

/** @import {Rules} from "../wire" */
import { columnNames, SIDES } from "./text.js";
import { h } from "./view.js";

/** @typedef {{column: number, row: number, ply: number}} Disc Row 0 is the top. */

export const CELL = 100;
export const RIM = 14;
const HOLE = 40;
// A cross and a ring, as the terminal's X and O, so that the sides differ by more than colour.
const MARKS = ["M-12-12 12 12M12-12-12 12", "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0"];

/** @param {number} seat */
const disc = (seat) =>
  h(`g.seat-${seat}`, {}, h("circle", { r: HOLE + 2 }), h("path", { d: MARKS[seat] }));

/** A side's disc, to stand beside a name. @param {number} seat */
export const sideMark = (seat) =>
  h("svg.mark", { viewBox: "-44 -44 88 88", role: "img", "aria-label": SIDES[seat] }, disc(seat));

/** @param {Rules} rules @param {number[]} moves @returns {Disc[]} */
export function discsAfter(rules, moves) {
  const heights = Array(rules.columns).fill(0);
  return moves.map((column, ply) => ({ column, row: rules.rows - ++heights[column], ply }));
}

/** The board's width over its height, for layouts. @param {Rules} rules */
export const shapeOf = ({ columns, rows }) => (columns * CELL + 2 * RIM) / (rows * CELL + 2 * RIM);

/** @param {Rules} rules @param {Disc[]} discs @param {number[]} line @param {Disc | null} ghost
 * @param {number[][]} marks The row and column of each cell that explains a move. */
export function picture(rules, discs, line, ghost, marks = []) {
  const [width, height] = [rules.columns * CELL, rules.rows * CELL];
  const plate = { x: -RIM, y: -RIM, width: width + 2 * RIM, height: height + 2 * RIM };
  const strip = { x: 0, y: 0, width: CELL, height, rx: CELL / 2 };
  const written = discs.map(({ column }) => columnNames(rules)[column]).join(" ");
  const label = written ? `The board after ${written}` : "The empty board";
  const placed = (/** @type {Disc} */ one) => h("g", { transform: place(one) }, disc(one.ply % 2));
  return h(
    "svg",
    { viewBox: Object.values(plate).join(" "), role: "img", "aria-label": label },
    h("rect.back", { width, height }),
    h("g.discs", {}, discs.map(placed)),
    ghost && h("g.ghost", {}, placed(ghost)),
    h("path.frame", { d: frame(rules, { ...plate, rx: 2 * RIM }) }),
    ghost &&
      h("path.aim", {
        d: frame({ ...rules, columns: 1 }, strip),
        transform: `translate(${ghost.column * CELL})`,
      }),
    h(
      "g.marks",
      {},
      highlights(discs, line),
      marks.map(([row, column]) => {
        const isEmpty = !discs.some((one) => one.row === row && one.column === column);
        return h("circle.cause", {
          r: HOLE,
          class: isEmpty && "empty",
          transform: place({ row, column }),
        });
      }),
    ),
  );
}

/** @param {{column: number, row: number}} cell */
const place = ({ column, row }) => `translate(${(column + 0.5) * CELL} ${(row + 0.5) * CELL})`;

/** A rounded plate with a hole at each cell. @param {Rules} rules @param {Record<string, number>} plate */
function frame({ columns, rows }, { x, y, width, height, rx }) {
  const [across, down] = [width - 2 * rx, height - 2 * rx];
  const corner = (/** @type {number} */ dx, /** @type {number} */ dy) =>
    `a${rx} ${rx} 0 0 1 ${dx * rx} ${dy * rx}`;
  const holes = Array.from({ length: columns * rows }, (_, cell) => {
    const [left, middle] = [(cell % columns) + 0.5, Math.floor(cell / columns) + 0.5];
    const half = `a${HOLE} ${HOLE} 0 1 0`;
    return `M${left * CELL - HOLE} ${middle * CELL}${half} ${2 * HOLE} 0${half} ${-2 * HOLE} 0`;
  });
  const top = `M${x + rx} ${y}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}`;
  return `${top}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}z${holes.join("")}`;
}

/**
 * The last move is ringed, or else the winning line, with the rest dimmed.
 * @param {Disc[]} discs @param {number[]} line
 */
function highlights(discs, line) {
  const isWon = line.length > 0 && line.every((ply) => ply < discs.length);
  return discs.map((one) => {
    const isRinged = isWon ? line.includes(one.ply) : one.ply === discs.length - 1;
    const kind = isRinged ? (isWon ? "winning" : "latest") : isWon && "dimmed";
    return kind && h(`circle.${kind}`, { r: isRinged ? HOLE + 1 : HOLE, transform: place(one) });
  });
}
