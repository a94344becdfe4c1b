// One game, as far as the server has told it.

/** @import {Ending, Messages, Pair, ToPlayer} from "./wire" */

/** @typedef {{ms: number, since: number, running: boolean}} Time `since` is by performance.now. */
/** @typedef {Time & {move: boolean, bank: number | null}} Clock All that is left, of which the last `bank` is the reserve. `move` says whether a move has free time. */

export const LOW_MS = 10_000;

export class Game {
  /** @type {Pair<string> | null} */
  players = null;
  rated = false;
  opening = 0;
  /** @type {Pair<number> | null} The `move_ms` and `bank_ms` that its challenge named. */
  control = null;
  /** @type {Pair<number>} */
  #scoreBefore = [0, 0];
  /** @type {Time | null} How long the mover has to begin. */
  #firstDisc = null;
  /** @type {string | null} The position for which a hint is awaited. */
  #hintAskedAt = null;
  /** @type {number[]} */
  line = [];
  /** @type {Messages["position"]["thoughts"]} */
  thoughts = [];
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
  /** @type {Pair<Clock | null>} */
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

  get awaitsHint() {
    return !this.end && !this.hint && this.#hintAskedAt === String(this.moves);
  }

  /** Each seat's points in this run of games, with this one's once it is over. */
  get score() {
    const { winner = null, reason = "aborted" } = this.end ?? {};
    const drawn = reason === "aborted" ? 0 : 0.5;
    return bySeat(
      (seat) => this.#scoreBefore[seat] + (winner === null ? drawn : Number(winner === seat)),
    );
  }

  /** Whether it was called off because the mover let the time for a first disc run out. */
  get wasNeverBegun() {
    return this.end?.reason === "aborted" && !!this.#firstDisc && timeLeft(this.#firstDisc) < 1000;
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

  /** How long a mover who has yet to begin has left. @param {number} seat */
  firstDisc(seat) {
    return this.end || this.#proposed || seat !== this.mover ? null : this.#firstDisc;
  }

  /** Until the mover loses on time, or has the game called off. */
  timeToMove() {
    const time = this.firstDisc(this.mover) ?? this.clock(this.mover);
    return time?.running ? timeLeft(time) : Infinity;
  }

  askForHint() {
    this.#hintAskedAt = String(this.moves);
    return { type: "get_hint", game: this.id };
  }

  /** @param {number} seat */
  takeBack(seat) {
    const ply = this.moves.length - (seat === this.mover ? 2 : 1);
    return { type: "take_back", game: this.id, ply };
  }

  /** @param {number} column */
  propose(column) {
    this.#proposed = [...this.#confirmed, column];
    return { type: "move", game: this.id, ply: this.#confirmed.length, column };
  }

  /** Our move will not be played. */
  retract() {
    this.#proposed = null;
  }

  /** @param {ToPlayer} news @param {string} ownName */
  hear(news, ownName) {
    if (news.type === "rating") this.rating = news;
    // A quick game can end before its first `position` comes.
    if (news.type === "position") [this.control, this.#scoreBefore] = [news.clock, news.score];
    if (news.type === "position") this.thoughts = news.thoughts;
    if (this.end) return;
    const since = performance.now();
    switch (news.type) {
      case "start":
        this.players = news.seat ? [news.opponent, ownName] : [ownName, news.opponent];
        [this.rated, this.opening] = [news.rated, news.opening];
        this.#confirm(news.moves);
        break;
      case "turn":
        this.#confirm(news.moves);
        break;
      case "position":
        [this.players, this.rated, this.opening] = [news.players, news.rated, news.opening];
        this.line = news.line ?? [];
        this.#confirm(news.moves);
        this.#absences = [null, null];
        this.#clocks = bySeat((seat) => clockIn(news, seat, this.#clocks[seat]));
        if (news.first_disc_ms !== null) {
          this.#firstDisc = { ms: news.first_disc_ms, since, running: true };
        }
        break;
      case "hint":
        this.#hint = news.analysis;
        break;
      case "take_back_news":
        this.#wish = news;
        if (news.state === "done") [this.#confirmed, this.#proposed] = [news.moves, null];
        if (news.state === "done") [this.#firstDisc, this.#hintAskedAt] = [null, null];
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
        this.retract();
        // A search that ran out of time goes on from where it stopped, so it is asked for again.
        if (news.code !== "analysis_slow") this.#hintAskedAt = null;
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
    if (moves.length !== this.#confirmed.length) [this.#proposed, this.#firstDisc] = [null, null];
    this.#confirmed = moves;
  }

  /** @param {boolean} running */
  #runClock(running) {
    const mover = this.#confirmed.length % 2;
    const clock = this.#clocks[mover];
    const since = performance.now();
    if (clock) this.#clocks[mover] = { ...clock, ms: timeLeft(clock), since, running };
  }
}

/** A part that has run out stays on show. @param {Messages["position"]} position @param {number} seat @param {Clock | null} before */
function clockIn({ move_ms, bank_ms, moves }, seat, before) {
  const [free, bank] = [move_ms[seat], bank_ms[seat] ?? 0];
  if (free === null) return null;
  const time = { ms: free + bank, since: performance.now(), running: seat === moves.length % 2 };
  const hasBank = bank > 0 || (!!before && before.bank !== null);
  return { ...time, move: free > 0 || !!before?.move, bank: hasBank ? bank : null };
}

/** @param {Time} time */
export const timeLeft = ({ ms, since, running }) =>
  Math.max(0, running ? ms - (performance.now() - since) : ms);

/** @template T @param {(seat: number) => T} make @returns {Pair<T>} */
const bySeat = (make) => [make(0), make(1)];
