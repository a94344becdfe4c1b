// Stepping through a game: the buttons, the keys and the list of moves.

/** @import {Rules} from "../wire" */
import { iconButton } from "./icons.js";
import { columnNames, SIDES } from "./text.js";
import { h } from "./view.js";

const STEP_MS = 650;

export class Replay {
  /** @type {ReturnType<typeof setInterval> | null} */
  #timer = null;
  #moves;
  #onStep;

  /**
   * @param {() => number[]} moves
   * @param {number | null} pinned The move to show; null stays with the latest.
   * @param {() => void} onStep
   */
  constructor(moves, pinned, onStep) {
    this.#moves = moves;
    this.#onStep = onStep;
    this.pinned = pinned;
  }

  get ply() {
    return Math.min(this.pinned ?? Infinity, this.#moves().length);
  }

  get isAtEnd() {
    return this.ply === this.#moves().length;
  }

  /** @param {number} ply */
  stepTo(ply) {
    this.pause();
    this.#show(ply);
  }

  pause() {
    clearInterval(this.#timer ?? undefined);
    this.#timer = null;
  }

  /** Say whether the key was taken. @param {KeyboardEvent} event */
  press({ key }) {
    const ply = { ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, Home: 0, End: Infinity }[key];
    if (ply !== undefined) this.stepTo(ply);
    return ply !== undefined;
  }

  controls() {
    return h(
      "div.steps",
      { role: "group", "aria-label": "Replay" },
      iconButton("first", "First move", () => this.stepTo(0)),
      iconButton("back", "Previous move", () => this.stepTo(this.ply - 1)),
      this.#timer
        ? iconButton("pause", "Pause", () => this.stepTo(this.ply))
        : iconButton("play", "Replay", () => this.play()),
      iconButton("forward", "Next move", () => this.stepTo(this.ply + 1)),
      iconButton("last", "Last move", () => this.stepTo(Infinity)),
    );
  }

  /** @param {Rules} rules @param {number} opening How many of the moves were given.
   * @param {number[]} mistakes */
  list(rules, opening, mistakes = []) {
    const moves = this.#moves().map((column, ply) => {
      const name = columnNames(rules)[column];
      const props = {
        class: ply < opening ? "given" : mistakes.includes(ply) && "mistake",
        "aria-label": `Move ${ply + 1}: ${SIDES[ply % 2]}, column ${name}${mistakes.includes(ply) ? ", a mistake" : ""}`,
        "aria-current": ply + 1 === this.ply,
        tabindex: ply + 1 === Math.max(this.ply, 1) ? 0 : -1,
        onclick: () => this.stepTo(ply + 1),
      };
      return h(`button.by-${ply % 2}`, props, name);
    });
    return h("div.moves", { role: "group", "aria-label": "Moves" }, moves);
  }

  play() {
    this.#timer = setInterval(() => this.#show(this.ply + 1), STEP_MS);
    this.#show(this.isAtEnd ? 0 : this.ply + 1);
  }

  /** @param {number} ply */
  #show(ply) {
    this.pinned = ply < this.#moves().length ? Math.max(ply, 0) : null;
    if (this.pinned === null) this.pause();
    this.#onStep();
  }
}

/** Whether a key belongs to the browser, a field or a dialog. @param {KeyboardEvent} event */
export const isSpokenFor = ({ altKey, ctrlKey, metaKey, target }) =>
  altKey || ctrlKey || metaKey || (target instanceof Element && !!target.closest("input, dialog"));
