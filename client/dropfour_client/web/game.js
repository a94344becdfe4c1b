// One game, as far as the server has told it.

/** @import {Ending, Messages, Pair, ToPlayer} from "./wire" */

/** @typedef {{ms: number, since: number, running: boolean}} Time `since` is by performance.now. */

export class Game {
  /** @type {Pair<string> | null} */
  players = null;
  rated = false;
  opening = 0;
  /** @type {number[]} */
  line = [];
  /** @type {Ending | null} */
  end = null;
  /** @type {Messages["rating"] | null} */
  rating = null;
  /** @type {Messages["hint"]["analysis"] | null} */
  #hint = null;
  /** @type {Messages["take_back_news"] | null} */
  #wish = null;
  isUnknown = false;
  viewers = 0;
  /** @type {number[]} */
  #confirmed = [];
  /** @type {number[] | null} With our move, which is shown before the server confirms it. */
  #proposed = null;
  /** @type {Pair<Time | null>} */
  #clocks = [null, null];
  /** @type {Pair<Time | null>} */
  #absences = [null, null];

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    const numbers = /^event([1-9]\d{0,8})-([1-9]\d*)-([1-9]\d*)-\d+$/.exec(id)?.map(Number);
    /** Its place in an event, which the id spells out. */
    this.place = numbers && { event: numbers[1], round: numbers[2], table: numbers[3] };
  }

  get moves() {
    return this.#proposed ?? this.#confirmed;
  }

  get mover() {
    return this.moves.length % 2;
  }

  /** It stands until the next move. */
  get hint() {
    return this.#ifCurrent(this.#hint);
  }

  /** The latest news of a take-back, until the next move. */
  get wish() {
    return this.#ifCurrent(this.#wish);
  }

  /** @param {number} seat */
  hasDiscOf(seat) {
    return this.moves.length - this.opening > (seat === this.mover ? 1 : 0);
  }

  /** @template {{moves: number[]}} News @param {News | null} news */
  #ifCurrent(news) {
    return !this.end && String(news?.moves) === String(this.moves) ? news : null;
  }

  /** Null for an untimed seat. @param {number} seat */
  clock(seat) {
    return this.#clocks[seat];
  }

  /** How long a player who has gone has left. @param {number} seat */
  absence(seat) {
    return this.end ? null : this.#absences[seat];
  }

  /** @param {number} column */
  propose(column) {
    this.#proposed = [...this.#confirmed, column];
    return { type: "move", game: this.id, ply: this.#confirmed.length, column };
  }

  /** @param {ToPlayer} news @param {string} ownName */
  hear(news, ownName) {
    if (news.type === "rating") this.rating = news;
    if (this.end) return;
    const since = performance.now();
    switch (news.type) {
      case "start":
        this.players = news.seat ? [news.opponent, ownName] : [ownName, news.opponent];
        [this.rated, this.#confirmed, this.#proposed] = [news.rated, news.moves, null];
        break;
      case "turn":
        this.#confirm(news.moves);
        break;
      case "position":
        [this.players, this.rated, this.opening] = [news.players, news.rated, news.opening];
        this.line = news.line ?? [];
        this.#confirm(news.moves);
        this.#absences = [null, null];
        this.#clocks = bySeat((seat) => {
          const free = news.move_ms[seat];
          const running = seat === news.moves.length % 2;
          return free === null ? null : { ms: free + (news.bank_ms[seat] ?? 0), since, running };
        });
        break;
      case "hint":
        this.#hint = news.analysis;
        break;
      case "take_back_news":
        this.#wish = news;
        if (news.state === "done") [this.#confirmed, this.#proposed] = [news.moves, null];
        break;
      case "away":
        this.#absences = bySeat((seat) => {
          const ms = news.left_ms[seat];
          return ms === null ? null : { ms, since, running: seat === this.#confirmed.length % 2 };
        });
        this.#runClock(!news.clock_waits);
        break;
      case "end":
        [this.end, this.#confirmed, this.#proposed] = [news, news.moves, null];
        this.#runClock(false);
        break;
      case "error":
        this.#proposed = null;
        if (news.code === "unknown_game") {
          // A game that we have seen can be lost only in a crash of the server.
          this.isUnknown = !this.players;
          this.end = { winner: null, reason: "aborted" };
          this.#runClock(false);
        }
    }
  }

  /** @param {number[]} moves */
  #confirm(moves) {
    if (moves.length !== this.#confirmed.length) this.#proposed = null;
    this.#confirmed = moves;
  }

  /** @param {boolean} running */
  #runClock(running) {
    const mover = this.#confirmed.length % 2;
    const clock = this.#clocks[mover];
    if (clock) this.#clocks[mover] = { ms: timeLeft(clock), since: performance.now(), running };
  }
}

/** @param {Time} time */
export const timeLeft = ({ ms, since, running }) =>
  Math.max(0, running ? ms - (performance.now() - since) : ms);

/** @template T @param {(seat: number) => T} make @returns {Pair<T>} */
const bySeat = (make) => [make(0), make(1)];
