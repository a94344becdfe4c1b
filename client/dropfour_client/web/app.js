// Starts the page: opens the screen that the address names, and redraws it after each change.

/** @import {Route, Screen} from "./routes.js" */
import { playCues } from "./parts/cues.js";
import { closeDialog, drawDialog } from "./parts/dialog.js";
import "./parts/dropping.js";
import { footer, header, tray } from "./parts/frame.js";
import { lookUpAccounts } from "./parts/own-account.js";
import { button, deadEnd, note } from "./parts/widgets.js";
import { ROUTES } from "./routes.js";
import { addressOf, currentAddress } from "./shared/address.js";
import { shapeOf } from "./shared/picture.js";
import { isSpokenFor } from "./shared/replay.js";
import { h, render } from "./shared/view.js";
import { follow, hooks, isOwnTurn, notify, ownGame, ownSeat, server, state } from "./state.js";
import { recall, recover } from "./storage.js";
import { guardTaps } from "./taps.js";
import { beginVisit, restoreScroll } from "./visits.js";
import { describeResult } from "./words.js";

/** @type {Screen} */
const NOWHERE = { title: () => "Not found", view: () => deadEnd("There is no such page.") };

const page = document.body.appendChild(document.createElement("div"));
let screen = NOWHERE;
let visit = 0;
let isDue = false;
let hasMoved = false;

function openScreen() {
  const address = currentAddress();
  const [leaving, memory] = [screen, beginVisit()];
  // Opened first, so that a game which both screens show is not asked for again.
  const route = ROUTES.get(address.path[0]);
  screen = route ? (route.open?.(address, memory) ?? loading(route)) : NOWHERE;
  leaving.close?.();
  visit++;
  if (state.online) screen.connected?.();
  follow(screen.follows ?? []);
  closeDialog();
  draw();
}

/** Stands in for a screen until its code has come. @param {Route} route @returns {Screen} */
function loading(route) {
  let hasFailed = false;
  const reload = button("Reload", () => location.reload(), "primary");
  const failure = h("section.card.narrow.centred", {}, note("This page did not load."), reload);
  const standIn = { title: () => "Loading", view: () => hasFailed && failure };
  route.load?.().then(
    (open) => {
      route.open = open;
      if (screen !== standIn) return;
      openScreen();
      if (hasMoved) page.querySelector("main")?.focus({ preventScroll: true });
    },
    () => {
      hasFailed = true;
      draw();
    },
  );
  return standIn;
}

function draw() {
  isDue = false;
  const game = ownGame();
  document.title = `${game && isOwnTurn(game) ? "● Your move" : screen.title()} · Dropfour`;
  page.className = screen.unattended ? "page unattended" : "page";
  page.style.setProperty("--shape", String(shapeOf(state.rules)));
  render(
    page,
    !screen.unattended && header(ROUTES),
    h("main", { key: visit, tabindex: -1 }, screen.view()),
    !screen.unattended && footer(),
    tray(screen.unattended),
  );
  drawDialog();
  restoreScroll();
  playCues();
}

hooks.changed = () => {
  // Not on an animation frame: a hidden tab gets none, and its title must still change.
  if (!isDue) queueMicrotask(draw);
  isDue = true;
};
hooks.connected = () => {
  screen.connected?.();
  lookUpAccounts();
};
hooks.heard = () => screen.heard?.();
hooks.started = (game, isResumed, wasAskedHere) => {
  const [here] = currentAddress().path;
  const address = addressOf(["game", game.id]);
  const isWaiting = (here === "" && !hasMoved) || (game.place && here.startsWith("event"));
  // A projector ignores a game that its owner began on another device, but an event's game has
  // nobody to ask for it, and its clock runs.
  const mayInterrupt = !screen.unattended || wasAskedHere || game.place;
  // A used invitation leads to its game, so Back must not return to it.
  if (here === "invite") location.replace(address);
  else if (isResumed ? isWaiting : mayInterrupt) location.hash = address;
};
hooks.endedUnseen = (game) => {
  if (!game.end || !game.players) return;
  if (state.pending.paused?.game === game.id) notify("Your game is paused. The lobby has it.");
  else notify(`${describeResult(game.end, game.players, state.rules, ownSeat(game)).join(". ")}.`);
};

addEventListener("hashchange", () => {
  hasMoved = true;
  openScreen();
  page.querySelector("main")?.focus({ preventScroll: true });
});
guardTaps();
addEventListener("keydown", (event) => {
  if (!isSpokenFor(event) && screen.press?.(event)) event.preventDefault();
});

document.documentElement.style.colorScheme = recall("theme") ?? "";
await recover();
state.name = recall("account")?.name ?? null;
server.open();
openScreen();
