// The two players at a board: their names, ratings and clocks.

/** @import {Clock, Game, Time} from "../game.js" */
import { LOW_MS, timeLeft } from "../game.js";
import { sideMark } from "../shared/picture.js";
import { h, render } from "../shared/view.js";
import { state } from "../state.js";
import { describeClock, describeRating } from "../words.js";
import { playerLink } from "./widgets.js";

const TICK_MS = 100;

/** Counts down by itself, so that a tick redraws nothing else. */
class Countdown extends HTMLElement {
  /** @type {Time & Partial<Clock>} */
  #time = { ms: 0, since: 0, running: false };
  #timer = 0;

  /** @param {Time} time */
  set time(time) {
    this.#time = time;
    this.#tick();
  }

  connectedCallback() {
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  #tick() {
    const [{ move, bank = null }, left] = [this.#time, timeLeft(this.#time)];
    render(this, move && bank !== null ? apart(left, bank) : describeClock(left));
    this.toggleAttribute("data-low", this.#time.running && left < LOW_MS);
  }
}

customElements.define("four-clock", Countdown);

/** The move's free time, and the reserve that runs once that is spent. @param {number} left @param {number} bank */
function apart(left, bank) {
  const free = Math.ceil(Math.max(left - bank, 0) / 1000);
  /** @param {string} name @param {string} time @param {boolean} isInUse */
  const part = (name, time, isInUse) =>
    h("span", { class: isInUse && "in-use" }, h("b", {}, time), " ", h("small", {}, name), " ");
  return [
    part("move", free < 100 ? `${free} s` : describeClock(1000 * free), free > 0),
    part("reserve", describeClock(Math.min(left, bank)), !free),
  ];
}

/** @param {Game} game @param {number} seat @param {boolean} isLive False while a replay is behind. */
export function playerBar(game, seat, isLive = true) {
  const name = game.players?.[seat];
  const row = state.standings?.get(name ?? "");
  const [time, absence] = isLive ? [game.clock(seat), game.absence(seat)] : [];
  const toBegin = isLive && game.firstDisc(seat);
  const rating =
    row && describeRating(game.rating && name === state.name ? rated(row, game.rating) : row);
  const about = absence
    ? h("small.away", {}, "Away, with ", h("four-clock", { time: absence }), " to return")
    : toBegin
      ? h("small.to-begin", {}, h("four-clock", { time: toBegin }), " for a first disc")
      : h(
          "small",
          {},
          [rating, row?.kind === "bot" && "bot"].filter(Boolean).join(" · ") || "\u00a0",
        );
  return h(
    "div.player",
    { key: seat, class: isLive && name && !game.end && game.mover === seat && "to-move" },
    sideMark(seat),
    h("div", {}, name ? playerLink(name) : "\u00a0", about),
    time && h("four-clock.clock", { time, role: "timer", "aria-label": `${name}'s clock` }),
  );
}

/** @param {import("../wire").Standing} row @param {import("../wire").Messages["rating"]} change */
const rated = (row, { after, provisional }) => ({ ...row, shown: after, provisional });
