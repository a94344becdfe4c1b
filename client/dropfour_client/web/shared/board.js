// The board, for the client and the tournament report: aiming, choosing and dropping.

/** @import {Rules} from "../wire" */
/** @import {Disc} from "./picture.js" */
import { CELL, discsAfter, picture, RIM } from "./picture.js";
import { columnNames, SIDES } from "./text.js";
import { thoughtView } from "./thought.js";
import { h, render } from "./view.js";

/**
 * @typedef {object} Position
 * @property {Rules} rules
 * @property {number[]} moves
 * @property {number[]} [line] Which of the moves make the winning line.
 * @property {(column: number) => void} [choose] Given to a player, and called on their turn.
 * @property {boolean} [yourTurn]
 * @property {number} [pointer] Where a disc hovers while the user aims nowhere.
 * @property {number[][]} [marks]
 * @property {{label: string, about: string, look: string}[]} [values] Shown above the columns.
 * @property {import("./thought.js").MoveThought} [thought] Shown above those.
 */

const DOUBLE_CLICK_MS = 300;

/** @param {Position} position */
export const board = (position) => h("four-board", { position });

class Board extends HTMLElement {
  /** @type {Position} */
  #position = { rules: { columns: 0, rows: 0, connect: 0 }, moves: [] };
  /** @type {number | null} */
  #aim = null;
  #touched = 0;
  #slid = false;
  #chosenAt = 0;
  #settlesAt = 0;
  #drawn = "";

  /** @param {Position} position */
  set position(position) {
    const before = this.#drawn ? this.#position.moves : null;
    this.#position = position;
    this.#draw();
    const { moves } = position;
    const follows = before?.every((column, ply) => moves[ply] === column);
    if (before && follows && moves.length - before.length <= 2) {
      for (let ply = before.length; ply < moves.length; ply++) this.#drop(ply);
    }
  }

  /** Digits or letters drop a disc, and arrows aim. @param {KeyboardEvent} event */
  press({ key, repeat }) {
    const { rules, choose } = this.#position;
    const named = columnNames(rules).indexOf(key.toLowerCase());
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const aim = this.#aim ?? rules.columns >> 1;
    // Unless a column has the focus, the down arrow is for scrolling.
    const dropsHere = key === "ArrowDown" && this.#aim !== null && this.matches(":focus-within");
    if (!choose || !(step || named >= 0 || dropsHere)) return false;
    if (step) {
      const next = this.#aim === null ? aim : (aim + step + rules.columns) % rules.columns;
      this.querySelectorAll("button")[next].focus();
    } else if (!repeat) this.#choose(named < 0 ? aim : named);
    return true;
  }

  /** @param {number} column */
  #choose(column) {
    if (this.#position.yourTurn) this.#position.choose?.(column);
  }

  /** @param {number | null} column */
  #aimAt(column) {
    this.#aim = column;
    this.#draw();
  }

  #draw() {
    const { rules, moves, line = [], choose, yourTurn, pointer, marks, values } = this.#position;
    const { thought } = this.#position;
    const aim = this.#aim ?? pointer ?? null;
    const drawn = JSON.stringify([
      rules,
      moves,
      line,
      !choose,
      yourTurn,
      aim,
      marks,
      values,
      thought,
    ]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const discs = discsAfter(rules, moves);
    const ghost = yourTurn && aim !== null && discsAfter(rules, [...moves, aim]).at(-1);
    this.style.setProperty("--rim", `${(100 * RIM) / (rules.columns * CELL + 2 * RIM)}%`);
    render(
      this,
      thought && thoughtView(rules, thought),
      values &&
        h(
          "div.values",
          { style: `--columns:${rules.columns}` },
          values.map(({ label, about, look }) => h("span", { class: look, title: about }, label)),
        ),
      picture(rules, discs, line, ghost && ghost.row >= 0 ? ghost : null, marks),
      this.#columns(discs),
    );
  }

  /** @param {Disc[]} discs */
  #columns(discs) {
    const { rules, choose, yourTurn } = this.#position;
    const names = [...columnNames(rules)];
    if (!choose) {
      const labels = names.map((name) => h("span", {}, name));
      return h("div.columns", { "aria-hidden": true }, labels);
    }
    const under = (/** @type {PointerEvent} */ event) => {
      const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      const column = Math.floor(((event.clientX - left) / width) * rules.columns);
      return column >= 0 && column < rules.columns ? column : null;
    };
    /** @type {Record<string, (event: PointerEvent) => void>} */
    const pointing = {
      onpointerdown: (event) => {
        [this.#touched, this.#slid] = [under(event) ?? 0, false];
        this.#aimAt(under(event));
      },
      onpointermove: (event) => this.#aimAt(under(event)),
      onpointerleave: () => this.#aimAt(null),
      // A finger may slide to another column before it lifts, which is no click.
      onpointerup: (event) => {
        const column = under(event);
        this.#slid = event.pointerType !== "mouse" && column !== this.#touched;
        if (this.#slid && column !== null) this.#choose(column);
      },
    };
    const buttons = names.map((name, column) => {
      const held = discs.filter((one) => one.column === column).map((one) => SIDES[one.ply % 2]);
      const props = {
        "aria-label": `Column ${name}: ${held.join(", ") || "empty"}`,
        "aria-disabled": !yourTurn || held.length === rules.rows,
        onfocus: (/** @type {FocusEvent} */ { target }) =>
          /** @type {Element} */ (target).matches(":focus-visible") && this.#aimAt(column),
        onclick: (/** @type {MouseEvent} */ { detail, timeStamp }) => {
          // A bot can answer between the two halves of a double click.
          const isEcho = detail > 1 && timeStamp - this.#chosenAt < DOUBLE_CLICK_MS;
          if (!isEcho && !(detail && this.#slid)) this.#choose(column);
          [this.#chosenAt, this.#slid] = [timeStamp, false];
        },
      };
      return h("button", props, name);
    });
    return h(
      "div.columns.playable",
      { role: "group", "aria-label": "Columns", ...pointing },
      buttons,
    );
  }

  /** An instant reply waits for the disc before it to land. @param {number} ply */
  #drop(ply) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden) return;
    const { rules, moves } = this.#position;
    const fall = discsAfter(rules, moves)[ply].row + 1;
    const now = performance.now();
    const delay = ply === moves.length - 1 ? Math.min(Math.max(this.#settlesAt - now, 0), 300) : 0;
    const duration = 130 + 230 * Math.sqrt(fall / rules.rows);
    this.#settlesAt = now + delay + duration;
    this.querySelectorAll(".discs > g > g")[ply].animate(
      [
        { transform: `translateY(${-(fall + 0.2) * CELL}px)`, easing: "cubic-bezier(.4,0,.9,.6)" },
        { transform: "none", offset: 0.76, easing: "ease-out" },
        { transform: "translateY(-9px)", offset: 0.88, easing: "ease-in" },
        { transform: "none" },
      ],
      { delay, duration, fill: "backwards" },
    );
    const afterwards = { delay: delay + duration, duration: 120 };
    this.querySelector(".marks")?.animate(
      { opacity: [0, 1] },
      { ...afterwards, fill: "backwards" },
    );
  }
}

customElements.define("four-board", Board);

/** Offer a key to the page's board, and say whether it was taken. @param {KeyboardEvent} event */
export function pressOnBoard(event) {
  const found = document.querySelector("four-board");
  return found instanceof Board && found.press(event);
}
