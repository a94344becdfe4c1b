// Shows one game after another by itself, at a pace that people can follow.

/** @import {Game} from "../game.js" */
/** @import {Summary} from "../wire" */
import { addressOf } from "../shared/address.js";
import { board } from "../shared/board.js";
import { h } from "../shared/view.js";
import { changed, server, state, unwatch, watch } from "../state.js";
import { describeResult } from "../words.js";
import { playerBar } from "./players.js";
import { Comparison } from "./thinking.js";

const STEP_MS = 650;
const STEPS_ON_A_RESULT = 5;
const STEPS_ON_A_STILL_GAME = 60;
const REMEMBERED = 100;

/** @type {Set<Channel>} */
const channels = new Set();
/** @type {string[]} */
let shownLately = [];

export class Channel {
  /** @type {Game | null} */
  game = null;
  /** @type {number | null} */
  #ply = null;
  #stillFor = 0;
  /** @type {Summary[]} After a restart, the server lists no recent games until more are played. */
  #stored = [];
  #timer = setInterval(() => this.#step(), STEP_MS);
  #peopleFirst;
  #games;
  #comparison;

  /** @param {{peopleFirst?: boolean, thoughts?: boolean, games?: () => {running: Summary[], recent: Summary[]} | null}} options */
  constructor({ peopleFirst = false, thoughts = true, games = () => state.live } = {}) {
    this.#games = games;
    this.#comparison = thoughts ? new Comparison() : null;
    this.#peopleFirst = peopleFirst;
    channels.add(this);
    if (state.online) this.next();
  }

  async connected() {
    const { games } = await server.ask({ type: "get_games", limit: 10 }, "games");
    this.#stored = games.map(({ game, players }) => ({ game, players, ratings: [null, null] }));
  }

  close() {
    clearInterval(this.#timer);
    channels.delete(this);
    if (this.game) unwatch(this.game);
  }

  next() {
    const best = this.#best();
    if (!best) return;
    if (this.game) unwatch(this.game);
    [this.game, this.#ply, this.#stillFor] = [watch(best.game), null, 0];
    shownLately = [...shownLately.slice(-REMEMBERED), best.game];
    changed();
  }

  get moves() {
    // Bots' games are over in a blink, so a finished one plays from its start.
    return this.game?.moves.slice(0, this.#ply ?? (this.game.end ? 0 : Infinity)) ?? [];
  }

  get caption() {
    const { game, moves } = this;
    if (!game?.players) return "Waiting for a game";
    if (!game.end || moves.length < game.moves.length) return `Move ${moves.length}`;
    return describeResult(game.end, game.players, state.rules).join(" · ");
  }

  view() {
    const { game, moves } = this;
    const isLive = !!game && !game.end;
    const stage = isLive ? "Live" : moves.length === game?.moves.length ? "Result" : "Replay";
    const thinking = game && this.#comparison?.at(game, moves.length);
    const drawn = board({ rules: state.rules, moves, line: game?.line, ...thinking });
    const href = game && addressOf(["game", game.id]);
    const bar = (/** @type {number} */ seat) =>
      game ? playerBar(game, seat, isLive) : h("div.player");
    return h(
      "div.channel",
      {},
      bar(1),
      h("a.picture", { href, key: game?.id }, drawn),
      bar(0),
      h(
        "p.caption",
        {},
        game?.players && h("span.badge", { class: isLive && "live" }, stage),
        h("span", {}, this.caption),
      ),
    );
  }

  #step() {
    const { game } = this;
    if (!state.online) return;
    if (!game) return this.next();
    if (game.players) this.#ply ??= this.moves.length;
    if (this.#ply !== null && this.#ply < game.moves.length) {
      [this.#ply, this.#stillFor] = [this.#ply + 1, 0];
      changed();
    } else if (++this.#stillFor > (game.end ? STEPS_ON_A_RESULT : STEPS_ON_A_STILL_GAME)) {
      this.next();
    }
  }

  /** A running game, in the server's order; or else the best finished one not shown lately. */
  #best() {
    const games = this.#games();
    if (!games) return undefined;
    const isFree = (/** @type {Summary} */ { game }) =>
      ![...channels].some((channel) => channel.game?.id === game);
    const running = games.running.filter(isFree);
    const finished = [...games.recent, ...this.#stored].filter(isFree);
    const lately = (/** @type {Summary} */ { game }) => shownLately.lastIndexOf(game);
    const strength = (/** @type {Summary} */ { ratings }) => Math.min(...ratings.map(Number));
    return (
      (this.#peopleFirst ? running.find(hasPerson) : undefined) ??
      running[0] ??
      finished.sort((a, b) => lately(a) - lately(b) || strength(b) - strength(a))[0]
    );
  }
}

/** @param {Summary} game */
const hasPerson = ({ players }) =>
  players.some((name) => state.standings?.get(name)?.kind === "human");
