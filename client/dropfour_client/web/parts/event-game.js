// What a game's screen says of its event: the round, the pairing's score, and what comes next.

/** @import {Game} from "../game.js" */
import { addressOf } from "../shared/address.js";
import { asFraction, roundName } from "../shared/bracket.js";
import { isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { ownSeat, state } from "../state.js";
import { EventFeed } from "./event-feed.js";
import { describeProspects } from "./event-news.js";

/** Null for a game that is in no event. @param {Game} game */
export function eventOf(game) {
  if (!game.place) return null;
  const { event: number, round, table } = game.place;
  const feed = new EventFeed(number);

  function view() {
    const { event } = feed;
    const pairing = feed.round(round)?.[table - 1];
    if (!event || !pairing || !game.players?.every((name) => pairing.players.includes(name))) {
      return null;
    }
    const { terms, rounds } = event.summary;
    const [one, other] = pairing.players.map(isolated);
    // The event hears of a game's end a moment after its players do.
    const isCounted = game.end && !(pairing.state === "playing" && pairing.game === game.id);
    return h(
      "div.in-event",
      {},
      h(
        "a",
        { href: addressOf(["event", String(number)]) },
        `${isolated(terms.title)} · ${roundName(terms.format, round, rounds)}`,
      ),
      h("span", {}, `${one} ${pairing.points.map(asFraction).join("–")} ${other}`),
      isCounted && ownSeat(game) >= 0 && h("b", {}, describeProspects(event, state.name)),
    );
  }

  return { feed, view };
}
