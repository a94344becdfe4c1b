// Each screen, by the first word of its address. A new screen is a module and a line here.

/** @import {Address} from "./shared/address.js" */
/** @import {Content} from "./shared/view.js" */
import { events } from "./screens/events.js";
import { game } from "./screens/game.js";
import { invitation } from "./screens/invitation.js";
import { lobby } from "./screens/lobby.js";

/**
 * @typedef {object} Screen
 * @property {() => string} title
 * @property {() => Content} view Called after every change, and must change nothing.
 * @property {import("./state.js").Feed[]} [follows]
 * @property {() => void} [connected] Ask the server here: on opening, and on each reconnection.
 * @property {() => void} [heard] Called after each message from the server.
 * @property {(event: KeyboardEvent) => boolean} [press] Says whether it took the key.
 * @property {() => void} [close]
 * @property {boolean} [unattended] It fills the window, and no game or challenge interrupts it.
 */

/** @typedef {(address: Address, memory: Record<string, any>) => Screen} Open Back finds `memory` as the screen left it. */
/**
 * What a first game does not need has `load`, and is fetched when it is first opened.
 * @typedef {{open?: Open, load?: () => Promise<Open>, menu?: string}} Route
 */

/** @type {Map<string, Route>} */
export const ROUTES = new Map([
  ["", { open: lobby, menu: "Play" }],
  ["puzzles", { load: async () => (await import("./screens/puzzle.js")).puzzles, menu: "Puzzles" }],
  ["watch", { load: async () => (await import("./screens/watch.js")).watching, menu: "Watch" }],
  [
    "standings",
    { load: async () => (await import("./screens/standings.js")).standings, menu: "Standings" },
  ],
  ["events", { open: events, menu: "Events" }],
  ["event", { load: async () => (await import("./screens/event.js")).event }],
  ["game", { open: game }],
  ["analyse", { load: async () => (await import("./screens/analysis.js")).analysis }],
  ["player", { load: async () => (await import("./screens/player.js")).player }],
  ["invite", { open: invitation }],
  ["upload", { load: async () => (await import("./screens/upload.js")).upload }],
  ["account", { load: async () => (await import("./screens/account.js")).account }],
  ["signin", { load: async () => (await import("./screens/links.js")).signInLink }],
  ["join", { load: async () => (await import("./screens/links.js")).joinLink }],
  ["operator", { load: async () => (await import("./screens/operator.js")).operatorGate }],
  ["projector", { load: async () => (await import("./screens/projector.js")).projector }],
]);
