// A game's thoughts beside the exact values, which the server's analysis is asked for.

/** @import {Game} from "../game.js" */
/** @import {Verdict} from "../wire" */
import { isReported, thoughtAt } from "../shared/thought.js";
import { changed, ownSeat, server, state } from "../state.js";
import { keep, recall } from "../storage.js";
import { valuesOf } from "./coach.js";
import { button } from "./widgets.js";

const MOST_KEPT = 500;

/** A player sees them only by choice. @param {Game} game */
const showsThoughts = (game) => ownSeat(game) < 0 || Boolean(recall("thoughts"));

/** Nobody is told the exact values of a game that they are playing. @param {Game} game */
const isCompared = (game) => showsThoughts(game) && (ownSeat(game) < 0 || game.end);

/** For a player, once the server sends any. @param {Game} game */
export function thoughtsSwitch(game) {
  if (ownSeat(game) < 0 || !game.thoughts.some(isReported)) return null;
  const flip = () => {
    keep("thoughts", !showsThoughts(game));
    changed();
  };
  return button(showsThoughts(game) ? "Hide thoughts" : "Show thoughts", flip, "link");
}

export class Comparison {
  /** By moves. It is empty where the server would not say. @type {Map<string, (Verdict | null)[]>} */
  #known = new Map();
  #isAsking = false;

  /**
   * For the board: the thought behind the latest of `ply` discs, and that position's values.
   * Missing values are asked for, and then those of the next move, to have them ready.
   * @param {Game} game @param {number} ply
   * @param {ReturnType<typeof valuesOf>} [hint] It is of the next position, so it stands alone.
   */
  at(game, ply, hint) {
    const thought = showsThoughts(game) ? thoughtAt(game, hint ? -1 : ply - 1) : undefined;
    if (!thought || !isCompared(game)) return { thought, values: hint };
    const plies = [ply - 1, ply].filter((one) => isReported(game.thoughts[one]));
    this.#ask(plies.map((one) => game.moves.slice(0, one)));
    const exact = isReported(thought.said) && this.#known.get(String(game.moves.slice(0, ply - 1)));
    return { thought, values: valuesOf(exact || []) };
  }

  /** One question at a time, so that quick steps cost the server nothing. @param {number[][]} wanted */
  async #ask(wanted) {
    this.#isAsking &&= state.online; // A question goes with its connection.
    const moves = wanted.find((one) => !this.#known.has(String(one)));
    if (this.#isAsking || !moves || !state.online) return;
    this.#isAsking = true;
    const question = { type: "analyse", moves, quick: true };
    const answer = await server.ask(question, "analysis").catch(() => null);
    if (this.#known.size > MOST_KEPT) this.#known.clear();
    this.#known.set(String(moves), answer?.columns ?? []);
    this.#isAsking = false;
    changed();
  }
}
