// An event for the front of a room: the way in, and then its bracket or table beside a game.

/** @import {Messages, Summary} from "../wire" */
import { addressOf } from "../shared/address.js";
import { bracket, pairingList } from "../shared/bracket.js";
import { h } from "../shared/view.js";
import { changed, server, state } from "../state.js";
import { Channel } from "./channel.js";
import * as parts from "./event.js";
import { describeDelays } from "./event-news.js";
import { brand } from "./frame.js";
import { PAGE_MS, pageOf } from "./paging.js";
import { joinUrl, note, qrCode } from "./widgets.js";

const LOOK_MS = 500;
const WINNER_MS = 120_000;
const ROWS = 16;
const MOST_BESIDE_A_BOARD = 8;
const MOST_IN_A_BRACKET = 32;

export class EventStage {
  #number;
  #runningAt = -Infinity;
  #channel;
  #timer = setInterval(() => this.#look(), LOOK_MS);
  #isFixed;

  /** With no number it takes whichever event is running, and the screen must follow the events. */
  constructor(number = 0) {
    this.#number = number;
    this.#isFixed = number > 0;
    this.#channel = new Channel({ peopleFirst: true, games: () => this.#games() });
  }

  connected() {
    if (this.#number) server.send({ type: "get_event", event: this.#number, follow: true });
  }

  close() {
    clearInterval(this.#timer);
    this.#channel.close();
  }

  view() {
    const event = parts.followed(this.#number);
    return (
      event &&
      h(
        "div.stage",
        {},
        h(
          "div.heading",
          {},
          h(
            "div",
            {},
            h("h1", {}, event.summary.terms.title),
            note(parts.describeEvent(event.summary)),
            event.summary.state === "running" && h("p.delays", {}, describeDelays(event).join(" ")),
          ),
          parts.stateBadge(event.summary),
          brand(),
        ),
        this.#body(event),
      )
    );
  }

  /** @param {Messages["event"]} event */
  #body(event) {
    if (event.pairings.length) return this.#play(event);
    if (event.summary.state === "open") return invitation(event);
    return h("section.card.whole.centred", {}, h("h2", {}, "This event is cancelled."));
  }

  /** @param {Messages["event"]} event */
  #play(event) {
    const board = h("section.card.showing", {}, this.#channel.view());
    if (event.summary.terms.format !== "knockout") {
      const rows = pageOf(event.rows, ROWS, Math.floor(Date.now() / PAGE_MS)).shown;
      return [
        h("section.card.table", { style: `--lines:${rows.length + 1}` }, parts.eventTable(rows)),
        board,
      ];
    }
    const from = parts.firstRoundShown(event);
    const { length } = event.pairings[from];
    if (length > MOST_IN_A_BRACKET) {
      const real = event.pairings[from].filter(({ players }) => players.length > 1);
      return h("section.card.whole.crowd", {}, pairingList(real, parts.look()));
    }
    const twoSided = length > MOST_BESIDE_A_BOARD;
    const props = {
      class: twoSided && "whole",
      style: `--lines:${twoSided ? length : 2 * length}`,
    };
    const drawn = bracket(event.pairings, parts.look(), { from, twoSided });
    return [h("section.card.tree", props, drawn), !twoSided && board];
  }

  #look() {
    const running = state.events?.filter((one) => one.state === "running") ?? [];
    const isShowing = running.some((one) => one.event === this.#number);
    if (isShowing) this.#runningAt = Date.now();
    else if (!this.#isFixed && (running.length || Date.now() - this.#runningAt > WINNER_MS)) {
      this.#number = running[0]?.event ?? 0;
      this.connected();
    }
    if (this.#number) changed();
  }

  #games() {
    const latest = parts.followed(this.#number)?.pairings.at(-1) ?? [];
    /** @param {boolean} isLive @returns {Summary[]} */
    const games = (isLive) =>
      latest.flatMap(({ game, players: [one, other], state }) =>
        game && (state === "playing") === isLive
          ? { game, players: [one, other], ratings: [null, null] }
          : [],
      );
    return { running: games(true), recent: games(false) };
  }
}

/** @param {Messages["event"]} event */
function invitation({ summary, rows }) {
  const url = joinUrl() + addressOf(["event", String(summary.event)]);
  const latestFirst = [...rows].reverse();
  const command = [`dropfour event join ${summary.event}`, `--server ${joinUrl()}`, "--name BOT"];
  return [
    h(
      "section.card.crowd",
      {},
      rows.length ? parts.entrantList(latestFirst) : note("Nobody has entered yet."),
    ),
    h(
      "section.card.showing.centred",
      {},
      qrCode(url),
      h("h2", {}, "Scan to join, or open"),
      h("p.address", {}, url.replace(/^http:\/\//, "")),
      h(
        "code",
        {},
        command.map((part) => [h("span", {}, part), " "]),
      ),
    ),
  ];
}
