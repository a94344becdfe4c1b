// Each screen, by the first word of its address. A new screen is a module and a line here.

/** @import {Address} from "./shared/address.js" */
/** @import {Content} from "./shared/view.js" */
import { account } from "./screens/account.js";
import { analysis } from "./screens/analysis.js";
import { event } from "./screens/event.js";
import { events } from "./screens/events.js";
import { game } from "./screens/game.js";
import { invitation } from "./screens/invitation.js";
import { joinLink, signInLink } from "./screens/links.js";
import { lobby } from "./screens/lobby.js";
import { operatorGate } from "./screens/operator.js";
import { player } from "./screens/player.js";
import { projector } from "./screens/projector.js";
import { puzzles } from "./screens/puzzle.js";
import { standings } from "./screens/standings.js";
import { upload } from "./screens/upload.js";
import { watching } from "./screens/watch.js";

/**
 * @typedef {object} Screen
 * @property {() => string} title
 * @property {() => Content} view Called after every change, and must change nothing.
 * @property {import("./state.js").Feed[]} [follows]
 * @property {() => void} [connected] Ask the server here: on opening, and on each reconnection.
 * @property {(event: KeyboardEvent) => boolean} [press] Says whether it took the key.
 * @property {() => void} [close]
 * @property {boolean} [unattended] It fills the window, and no game or challenge interrupts it.
 */

/** @type {Map<string, {open: (address: Address) => Screen, menu?: string}>} */
export const ROUTES = new Map([
  ["", { open: lobby, menu: "Play" }],
  ["watch", { open: watching, menu: "Watch" }],
  ["standings", { open: standings, menu: "Standings" }],
  ["events", { open: events, menu: "Events" }],
  ["event", { open: event }],
  ["game", { open: game }],
  ["analyse", { open: analysis }],
  ["puzzles", { open: puzzles }],
  ["player", { open: player }],
  ["invite", { open: invitation }],
  ["upload", { open: upload }],
  ["account", { open: account }],
  ["signin", { open: signInLink }],
  ["join", { open: joinLink }],
  ["operator", { open: operatorGate }],
  ["projector", { open: projector }],
]);
