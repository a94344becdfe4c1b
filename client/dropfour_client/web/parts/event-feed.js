// Following one event, and fetching the earlier rounds that its news leaves out.

/** @import {Pairing} from "../wire" */
import { changed, server, state } from "../state.js";
import { followed } from "./event.js";

export class EventFeed {
  isUnknown = false;
  #number;
  /** @type {Map<number, Pairing[]>} Rounds that are over, and so cannot change. */
  #rounds = new Map();
  /** @type {Set<number>} */
  #wanted = new Set();
  #isFetching = false;

  /** @param {number} number */
  constructor(number) {
    this.#number = number;
  }

  get event() {
    return followed(this.#number);
  }

  async connected() {
    this.#isFetching = false;
    const request = { type: "get_event", event: this.#number, follow: true };
    try {
      state.event = await server.ask(request, "event");
    } catch {
      this.isUnknown = true;
    }
    changed();
  }

  close() {
    this.#wanted.clear();
    if (!this.isUnknown) server.send({ type: "get_event", event: this.#number });
  }

  /** A round's pairings. One that is not here yet is fetched. @param {number} number From 1. */
  round(number) {
    const { event } = this;
    if (!event || number > event.summary.round) return undefined;
    const index = number - 1 - event.summary.round + event.pairings.length;
    const pairings = event.pairings[index] ?? this.#rounds.get(number);
    if (!pairings) {
      this.#wanted.add(number);
      if (!this.#isFetching) this.#fetch();
    }
    return pairings;
  }

  /** One round at a time, so that a long event stays within the server's limits. */
  async #fetch() {
    this.#isFetching = true;
    for (const round of this.#wanted) {
      const request = { type: "get_event_round", event: this.#number, round };
      const answer = await server.ask(request, "event_round").catch(() => null);
      if (!answer) return; // Until the next connection.
      this.#rounds.set(round, answer.pairings);
      this.#wanted.delete(round);
      changed();
    }
    this.#isFetching = false;
  }
}
