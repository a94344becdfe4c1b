// The two players at a board: their names, ratings and clocks.

/** @import {Game, Time} from "../game.js" */
import { timeLeft } from "../game.js";
import { sideMark } from "../shared/picture.js";
import { h } from "../shared/view.js";
import { state } from "../state.js";
import { describeClock, describeRating } from "../words.js";
import { playerLink } from "./widgets.js";

const TICK_MS = 100;
const LOW_MS = 10_000;

/** Counts down by itself, so that a tick redraws nothing else. */
class Clock extends HTMLElement {
  /** @type {Time} */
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
    const left = timeLeft(this.#time);
    if (this.textContent !== describeClock(left)) this.textContent = describeClock(left);
    this.toggleAttribute("data-low", this.#time.running && left < LOW_MS);
  }
}

customElements.define("four-clock", Clock);

/** @param {Game} game @param {number} seat @param {boolean} isLive False while a replay is behind. */
export function playerBar(game, seat, isLive = true) {
  const name = game.players?.[seat];
  const row = state.standings?.get(name ?? "");
  const [time, absence] = isLive ? [game.clock(seat), game.absence(seat)] : [];
  const rating =
    row && describeRating(game.rating && name === state.name ? rated(row, game.rating) : row);
  const about = absence
    ? h("small.away", {}, "Away, with ", h("four-clock", { time: absence }), " to return")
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
