// One event: `#/event/NUMBER`, and `#/event/NUMBER/projector` for the front of a room.

/** @import {Messages} from "../wire" */
import { enteringButtons } from "../parts/entering.js";
import * as parts from "../parts/event.js";
import { EventStage } from "../parts/event-stage.js";
import { card, choice, deadEnd, note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { bracket, pairingList, roundName } from "../shared/bracket.js";
import { icon } from "../shared/icons.js";
import { h } from "../shared/view.js";
import { changed, server, state } from "../state.js";

const OWN_NEWS = {
  in: "You are in. Keep this site open, and each game will start by itself.",
  out: "You are out.",
  withdrawn: "You are withdrawn, and lose any game that is due.",
};

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function event({ path: [, id = "", mode] }) {
  const number = /^[1-9]\d{0,8}$/.test(id) ? Number(id) : 0;
  const stage = number && mode === "projector" ? new EventStage(number) : null;
  let isUnknown = false;
  /** @type {number | null} */
  let from = null;

  async function connected() {
    await server.ask({ type: "get_event", event: number, follow: true }, "event").then(
      (event) => Object.assign(state, { event }),
      () => {
        isUnknown = true;
      },
    );
    changed();
  }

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
    const { summary, rows, pairings } = event;
    if (!pairings.length) {
      return card("Entrants", null, rows.length ? parts.entrantList(rows) : note("Nobody yet."));
    }
    if (summary.terms.format === "knockout") return knockout(event);
    const isOwn = (/** @type {{players: string[]}} */ { players }) =>
      Number(players.includes(state.name ?? ""));
    const latest = [...pairings[0]].sort((a, b) => isOwn(b) - isOwn(a));
    const round = roundName(summary.terms.format, summary.round, summary.rounds);
    return h(
      "div.profile",
      {},
      card("Table", null, parts.eventTable(rows)),
      card(round, null, pairingList(latest, parts.look())),
    );
  }

  function view() {
    const event = parts.followed(number);
    if (!event) return isUnknown ? deadEnd("There is no such event.") : note("Looking…");
    if (stage) return stage.view();
    const { summary, rows } = event;
    const own =
      ["open", "running"].includes(summary.state) && rows.find((row) => row.name === state.name);
    const projector = addressOf(["event", id, "projector"]);
    return h(
      "div.stack.event",
      {},
      h(
        "section.card",
        {},
        h("div.heading", {}, h("h1", {}, summary.terms.title), parts.stateBadge(summary)),
        note(`${parts.describeEvent(summary)} · unrated`),
        h("p", { role: "status" }, own && OWN_NEWS[own.status]),
        h(
          "div.actions",
          {},
          enteringButtons(event),
          h("a.button", { href: projector }, icon("screen"), "Project this event"),
        ),
      ),
      body(event),
    );
  }

  return {
    title: () => parts.followed(number)?.summary.terms.title ?? "Event",
    view,
    unattended: !!stage,
    connected,
    close() {
      stage?.close();
      if (parts.followed(number)) server.send({ type: "get_event", event: number });
    },
  };
}
