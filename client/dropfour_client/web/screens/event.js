// One event: `#/event/NUMBER`, and `#/event/NUMBER/projector` for the front of a room.

/** @import {Messages} from "../wire" */
import { enteringButtons, warnings } from "../parts/entering.js";
import * as parts from "../parts/event.js";
import { EventFeed } from "../parts/event-feed.js";
import { describeDelays, describeProspects } from "../parts/event-news.js";
import { crosstable, roundOfGames } from "../parts/event-rounds.js";
import { EventStage } from "../parts/event-stage.js";
import { button, card, choice, deadEnd, note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { bracket, roundName } from "../shared/bracket.js";
import { icon } from "../shared/icons.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";

// A larger event shows only its latest round, until the viewer asks for all.
const MOST_SHOWN_WHOLE = 16;

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function event({ path: [, id = "", mode] }) {
  const number = /^[1-9]\d{0,8}$/.test(id) ? Number(id) : 0;
  const feed = new EventFeed(number);
  const stage = number && mode === "projector" ? new EventStage(number) : null;
  let wantsAll = false;
  /** @type {number | null} */
  let from = null;

  /** @param {Messages["event"]} event */
  function knockout(event) {
    const first = from ?? parts.firstRoundShown(event);
    const sizes = event.pairings.map((round) => String(2 * round.length));
    const choose = (/** @type {string} */ size) => {
      from = sizes.indexOf(size);
      changed();
    };
    return card(
      "Bracket",
      null,
      sizes.length > 1 && choice("From the last", sizes, sizes[first], choose),
      bracket(event.pairings, parts.look(), { from: first }),
    );
  }

  /** @param {Messages["event"]} event */
  function body(event) {
    const { summary, rows, pairings, absent } = event;
    if (!pairings.length) {
      const list = rows.length ? parts.entrantList(rows, absent) : note("Nobody yet.");
      return card("Entrants", null, list);
    }
    const { format } = summary.terms;
    const isWhole = wantsAll || rows.length <= MOST_SHOWN_WHOLE || summary.round === 1;
    const numbers = Array.from(
      { length: isWhole ? summary.round : 1 },
      (_, n) => summary.round - n,
    );
    const rounds = numbers.map((round) => feed.round(round));
    const showAll = () => {
      wantsAll = true;
      changed();
    };
    const hasCrosstable = format === "round-robin";
    const games = card(
      "Games",
      null,
      rounds.map((round, index) => [
        h("h3", {}, roundName(format, numbers[index], summary.rounds)),
        round ? roundOfGames(round) : note("Looking…"),
      ]),
      !isWhole && button(`Show every round${hasCrosstable ? " and the crosstable" : ""}`, showAll),
    );
    if (format === "knockout") return [knockout(event), games];
    const tables = [
      card("Table", null, parts.eventTable(rows)),
      hasCrosstable &&
        isWhole &&
        card(
          "Crosstable",
          null,
          crosstable(
            rows,
            rounds.map((round) => round ?? []),
          ),
        ),
    ];
    return h("div.profile", {}, h("div.stack", {}, tables), games);
  }

  function view() {
    const { event } = feed;
    if (!event) return feed.isUnknown ? deadEnd("There is no such event.") : note("Looking…");
    if (stage) return stage.view();
    const { summary } = event;
    const own = describeProspects(event, state.name);
    const projector = addressOf(["event", id, "projector"]);
    return h(
      "div.stack.event",
      {},
      h(
        "section.card",
        {},
        h("div.heading", {}, h("h1", {}, summary.terms.title), parts.stateBadge(summary)),
        note(`${parts.describeEvent(summary)} · unrated`),
        // A countdown is not read aloud each second.
        h("p", { role: "status", "aria-live": summary.state === "running" ? "off" : null }, own),
        warnings(event),
        h(
          "div.actions",
          {},
          enteringButtons(event),
          h("a.button", { href: projector }, icon("screen"), "Project this event"),
        ),
        describeDelays(event).map((line) => !own.includes(line) && note(line)),
      ),
      body(event),
    );
  }

  return {
    title: () => feed.event?.summary.terms.title ?? "Event",
    view,
    unattended: !!stage,
    connected: () => feed.connected(),
    close() {
      stage?.close();
      feed.close();
    },
  };
}
