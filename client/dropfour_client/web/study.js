// A game under analysis: the moves that were played, the line being tried, and what is known of it.

/** @import {Messages} from "./wire" */
import { askCoach } from "./parts/coach.js";
import { changed, state } from "./state.js";
import { sentence } from "./words.js";

/** @param {number[]} moves */
export const written = (moves) => moves.map((column) => column + 1).join("");

export class Study {
  problem = "";
  /** @type {Map<string, Messages["analysis"]>} By moves. */
  #known = new Map();
  #isAsking = false;

  /** @param {number[]} played @param {number} opening How many of the moves were given. */
  constructor(played, opening) {
    this.played = played;
    this.line = played;
    this.opening = opening;
  }

  /** How many of its first moves the line has from the game. */
  get shared() {
    const differing = this.played.findIndex((column, ply) => this.line[ply] !== column);
    return differing < 0 ? this.played.length : differing;
  }

  /** A verdict for each of the line's moves, as far as they are known. */
  get verdicts() {
    const known = (/** @type {number} */ ply) => this.at(ply)?.played.length === ply;
    let ply = this.line.length;
    while (ply > 0 && !known(ply)) ply--;
    return this.at(ply)?.played ?? [];
  }

  get isReviewed() {
    return this.verdicts.length === this.line.length;
  }

  get mistakes() {
    const given = Math.min(this.opening, this.shared);
    return this.verdicts.flatMap(({ keeps }, ply) => (keeps || ply < given ? [] : [ply]));
  }

  /** @param {number} ply */
  at(ply) {
    return this.#known.get(written(this.line.slice(0, ply)));
  }

  /** @param {number} ply @param {number} column */
  play(ply, column) {
    const moves = [...this.line.slice(0, ply), column];
    const follows = (/** @type {number[]} */ line) => written(line).startsWith(written(moves));
    this.line = [this.played, this.line].find(follows) ?? moves;
  }

  /** After a reconnection or a refusal. */
  forgetTrouble() {
    [this.#isAsking, this.problem] = [false, ""];
  }

  /**
   * Ask for what is missing, one question at a time, so that quick steps cost the server nothing.
   * @param {() => number} ply @param {() => void} onAnswer
   */
  async fill(ply, onAnswer) {
    const wanted = [this.line.length, ply()].find((one) => !this.at(one));
    if (this.#isAsking || this.problem || !state.online || wanted === undefined) return;
    this.#isAsking = true;
    try {
      const moves = this.line.slice(0, wanted);
      const analysis = await askCoach({ type: "analyse", moves, review: true }, "analysis");
      this.#known.set(written(moves), analysis);
    } catch (/** @type {any} */ refusal) {
      this.problem = sentence(refusal);
    }
    this.#isAsking = false;
    onAnswer();
    changed();
    this.fill(ply, onAnswer);
  }
}
