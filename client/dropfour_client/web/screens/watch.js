// The best game and then the next, beside every other that can be watched.

/** @import {Summary} from "../wire" */
import { Channel } from "../parts/channel.js";
import { button, card, note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { sideMark } from "../shared/picture.js";
import { columnNames } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";

const RECENT_SHOWN = 8;

/** @returns {import("../routes.js").Screen} */
export function watching() {
  const channel = new Channel();
  // Games come and go by the second, so the lists stand still while one is being chosen.
  /** @type {typeof state.live} */
  let held = null;
  const hold = () => {
    held ??= state.live;
  };
  const release = () => {
    held = null;
    changed();
  };

  function view() {
    if (document.activeElement?.matches(".pairing")) hold();
    const { running = [], recent = [], total = 0 } = held ?? state.live ?? {};
    const last = channel.moves.at(-1);
    return h(
      "div.watch",
      {},
      h("h1.unseen", {}, "Watch"),
      card(
        "The best game",
        button("Next game", () => channel.next(), "link"),
        channel.view(),
        h(
          "p.unseen",
          { role: "status" },
          last !== undefined && `Column ${columnNames(state.rules)[last]}. ${channel.caption}`,
        ),
      ),
      h(
        "div.stack",
        { onpointerenter: hold, onpointerleave: release },
        card("Live games", h("small", {}, total), list(running, "No game is running just now.")),
        card("Just finished", null, list(recent.slice(0, RECENT_SHOWN), "None yet.", true)),
      ),
    );
  }

  return {
    title: () => "Watch",
    view,
    follows: ["get_live_games"],
    connected: () => channel.connected(),
    close: () => channel.close(),
  };
}

/** @param {Summary[]} games @param {string} otherwise */
function list(games, otherwise, areOver = false) {
  const items = games.map(({ game, players, ratings, winner }) => {
    const result = (/** @type {number} */ seat) =>
      winner === null ? h("i.badge", {}, "drew") : winner === seat && h("i.badge.won", {}, "won");
    const sides = players.map((name, seat) =>
      h(
        "span",
        {},
        sideMark(seat),
        h("bdi", {}, name),
        areOver && result(seat),
        h("small", {}, ratings[seat] ?? "new"),
      ),
    );
    return h("li", { key: game }, h("a.pairing", { href: addressOf(["game", game]) }, sides));
  });
  return games.length ? h("ul.rows", {}, items) : note(otherwise);
}
