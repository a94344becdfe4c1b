// A game under analysis: the moves that were played, a variation, and what is known of them.

/** @import {Messages} from "./wire" */
import { askCoach } from "./parts/coach.js";
import { columnNames } from "./shared/text.js";
import { isReported } from "./shared/thought.js";
import { changed, server, state } from "./state.js";
import { sentence } from "./words.js";

/** @param {number[]} moves */
export const written = (moves) => moves.map((column) => columnNames(state.rules)[column]).join("");

/**
 * From digits or letters, since an address is read before the server has named its board.
 * @param {string} text
 */
export const movesIn = (text) =>
  [...text].map((name) => Math.max("123456789".indexOf(name), "abcdefghijklmnop".indexOf(name)));

/** Whether the server's board has these columns, and room for so many. @param {number[]} moves */
export const fitsBoard = (moves, { columns, rows } = state.rules) =>
  moves.length <= columns * rows && moves.every((column) => column >= 0 && column < columns);

/** @param {number[]} line @param {number[]} moves */
export const startsWith = (line, moves) => moves.every((column, ply) => line[ply] === column);

export class Study {
  problem = "";
  /** From the empty board. It stays when the game is shown again. @type {number[] | null} */
  variation = null;
  isInVariation = false;
  /** The server's record of the game, which has its thoughts. @type {import("./wire").Finished | null} */
  record = null;
  /** @type {Map<string, Messages["analysis"]>} By moves. */
  #known = new Map();
  #isAsking = false;
  /** On an empty board, the first line that is played becomes the game. */
  #grows;

  /** @param {number[]} played @param {number} opening How many of the moves were given. */
  constructor(played, opening) {
    this.played = played;
    this.opening = opening;
    this.#grows = played.length === 0;
  }

  /** The moves that the board steps through. */
  get line() {
    return (this.isInVariation && this.variation) || this.played;
  }

  /** How many of its first moves the variation has from the game. */
  get fork() {
    const differing = this.played.findIndex((column, ply) => this.variation?.[ply] !== column);
    return differing < 0 ? this.played.length : differing;
  }

  /** The analysis of the whole game, once it has come. */
  get review() {
    return this.#known.get(String(this.played));
  }

  /** A verdict for each of a line's moves, as far as they are known. @param {number[]} line */
  verdicts(line = this.line) {
    let ply = line.length;
    while (ply > 0 && !this.at(ply, line)) ply--;
    return this.at(ply, line)?.played ?? [];
  }

  /** The plies that changed the result. @param {number[]} line */
  mistakes(line = this.line) {
    const given = line === this.played ? this.opening : Math.min(this.opening, this.fork);
    return this.verdicts(line).flatMap(({ keeps }, ply) =>
      keeps === false && ply >= given ? [ply] : [],
    );
  }

  /** @param {number} ply */
  at(ply, line = this.line) {
    return this.#known.get(String(line.slice(0, ply)));
  }

  /** Go to a line that starts with these moves, or else make them the variation. @param {number[]} moves */
  follow(moves) {
    if (this.#grows && startsWith(moves, this.played)) this.played = moves;
    else if (!startsWith(this.played, moves) && !startsWith(this.variation ?? [], moves)) {
      this.variation = moves;
    }
    this.isInVariation = !startsWith(this.played, moves);
  }

  /** A record of other moves is no use, and the analysis needs none. @param {string} game */
  async fetchRecord(game) {
    const page = await server.ask({ type: "get_games", game }, "games").catch(() => null);
    this.record = page?.games.find(({ moves }) => String(moves) === String(this.played)) ?? null;
  }

  /** Where a bot first gave up a win or a draw. @param {number} seat */
  firstWrong(seat) {
    const { players = [], thoughts = [] } = this.record ?? {};
    const isBot =
      state.standings?.get(players[seat])?.kind === "bot" ||
      thoughts.some((one, ply) => ply % 2 === seat && isReported(one));
    return isBot ? this.mistakes(this.played).find((ply) => ply % 2 === seat) : undefined;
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
    const wanted = [this.line.slice(0, ply()), this.line, this.played];
    const moves = wanted.find((line) => !this.#known.has(String(line)));
    if (this.#isAsking || this.problem || !state.online || !moves) return;
    this.#isAsking = true;
    try {
      const question = { type: "analyse", moves, review: true, opening: this.opening };
      this.#known.set(String(moves), await askCoach(question, "analysis"));
    } catch (/** @type {any} */ refusal) {
      if (refusal.code !== "bad_position" || !this.#takeBack(moves))
        this.problem = sentence(refusal);
    }
    this.#isAsking = false;
    onAnswer();
    changed();
    this.fill(ply, onAnswer);
  }

  /**
   * Discs drop before the server has seen them, so some may have followed a four.
   * @param {number[]} refused @returns {boolean} Whether they were the user's own.
   */
  #takeBack(refused) {
    const shorter = refused.slice(0, -1);
    if (startsWith(this.played, refused)) {
      if (!this.#grows) return false;
      this.played = shorter;
    }
    if (startsWith(this.variation ?? [], refused)) this.variation = shorter;
    return true;
  }
}
