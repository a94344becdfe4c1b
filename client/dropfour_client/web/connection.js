// The socket: hello, requests and their answers, and coming back when it drops.

/** @import {Messages, ToPlayer, ToServer} from "./wire" */
import { deeds, isDeed, keepDeed } from "./deeds.js";

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
const QUIET_MS = 10_000;
const PATIENCE_MS = 5000;

/**
 * @typedef {object} Listener
 * @property {() => ToServer} hello
 * @property {(message: ToPlayer, greeting: boolean) => void} hear `greeting`: it answers the hello.
 * @property {() => void} lost
 * @property {() => void} [deedsChanged] Only the connection that has this carries the deeds.
 */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (answer: ToPlayer) => void>} */
  #asked = new Map();
  /** @type {(() => void)[]} */
  #awaitingWelcome = [];
  #listener;
  #lastId = 0;
  #helloId = 0;
  #isWelcome = false;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #isStopped = true;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    // A locked phone drops its socket and stops its timers, and may not say so.
    const check = () =>
      document.hidden || this.#isStopped || (this.#socket ? this.#probe() : this.open());
    document.addEventListener("visibilitychange", check);
    addEventListener("online", check);
    // A page that is kept for Back must not look present meanwhile.
    addEventListener("pagehide", () => this.#isStopped || this.retry());
  }

  /** Connect now, or again, with whatever hello the listener gives. */
  open() {
    this.#isStopped = false;
    this.#close();
    const url = new URL(".", location.href).href.replace(/^http/, "ws");
    const socket = new WebSocket(url);
    this.#socket = socket;
    this.#after(2 * PATIENCE_MS, () => this.retry());
    socket.onclose = () => this.retry();
    socket.onopen = () => {
      this.#helloId = this.#write(this.#listener.hello());
    };
    socket.onmessage = ({ data }) => {
      this.#after(QUIET_MS, () => this.#probe());
      for (const message of [JSON.parse(data)].flat()) {
        if (socket === this.#socket) this.#hear(message);
      }
    };
  }

  /** Connect again after a pause, which is random so that a class does not return all at once. */
  retry() {
    this.#close();
    this.#after(this.#retryMs * (0.5 + Math.random() / 2), () => this.open());
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  /** Hang up, with no retry. */
  stop() {
    this.#isStopped = true;
    this.#close();
    clearTimeout(this.#timer);
  }

  /** Settles once there is a connection to ask on. @returns {Promise<void>} */
  async ready() {
    if (!this.#isWelcome)
      await new Promise((resolve) => this.#awaitingWelcome.push(() => resolve(null)));
  }

  /**
   * A deed waits for the connection. Anything else is dropped while there is none, and otherwise
   * returns its request id.
   * @param {ToServer} message
   */
  send(message) {
    if (this.#keeps(message)) this.#keep(message, false);
    else if (this.#isWelcome) return this.#write(message);
    return 0;
  }

  /**
   * The answer, or the `error` as a rejection. A deed outlasts a dropped connection. Anything else
   * then never settles, since screens ask again on each connection.
   * @template {keyof Messages} Type
   * @param {ToServer} message @param {Type} _answer @returns {Promise<Messages[Type]>}
   */
  ask(message, _answer) {
    return new Promise((resolve, reject) => {
      const settle = (/** @type {any} */ answer) =>
        (answer.type === "error" ? reject : resolve)(answer);
      if (this.#keeps(message)) this.#keep(message, true).then(settle);
      else this.#asked.set(this.send(message), settle);
    });
  }

  /** @param {ToServer} message */
  #keeps(message) {
    return isDeed(message) && !!this.#listener.deedsChanged;
  }

  /** @param {ToServer} message @param {boolean} hasAnswer */
  #keep(message, hasAnswer) {
    const receipt = keepDeed(message, hasAnswer, (deed) => this.#deliver(deed));
    this.#listener.deedsChanged?.();
    return receipt.finally(() => this.#listener.deedsChanged?.());
  }

  /** The ping also finds out a socket that has died unnoticed. @param {import("./deeds.js").Deed} deed */
  #deliver({ message, hasAnswer, settle }) {
    if (!this.#isWelcome) return;
    const [id, pingId] = [this.#write(message), this.#probe()];
    this.#asked.set(hasAnswer ? id : pingId, settle);
  }

  /** @param {ToServer} message */
  #write(message) {
    this.#socket?.send(JSON.stringify({ ...message, request_id: ++this.#lastId }));
    return this.#lastId;
  }

  /** @param {ToPlayer} message */
  #hear(message) {
    if (message.type === "welcome") {
      this.#isWelcome = true;
      for (const deed of deeds) if (this.#keeps(deed.message)) this.#deliver(deed);
      for (const wake of this.#awaitingWelcome.splice(0)) wake();
    } else if (message.type !== "error") this.#retryMs = FIRST_RETRY_MS;
    const id = message.request_id ?? -1;
    const asker = this.#asked.get(id);
    this.#asked.delete(id);
    if (asker) asker(message);
    else this.#listener.hear(message, id === this.#helloId);
  }

  #probe() {
    const id = this.send({ type: "ping" });
    if (id) this.#after(PATIENCE_MS, () => this.retry());
    return id;
  }

  #close() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.#isWelcome = false;
    this.#asked.clear();
    this.#listener.lost();
  }

  /** Only one thing is ever waited for. @param {number} ms @param {() => void} then */
  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }
}
