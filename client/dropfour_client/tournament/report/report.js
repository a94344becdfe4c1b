// Draws whatever the address names.

/** @import {Place} from "./place.js" */
import { amendAddress } from "../../web/shared/address.js";
import { shapeOf } from "../../web/shared/picture.js";
import { isSpokenFor, Replay } from "../../web/shared/replay.js";
import { counted, matcher } from "../../web/shared/text.js";
import { h, render } from "../../web/shared/view.js";
import { drawCrosstable } from "./crosstable.js";
import {
  allGames,
  boardRules,
  byId,
  entrants,
  format,
  gamesBetween,
  movesOf,
  rounds,
} from "./data.js";
import { addressFrom, currentPlace } from "./place.js";
import { drawRounds } from "./rounds.js";
import { notFound, viewer } from "./viewer.js";

const NO_SUCH_ENTRANT = "No entrant has that name.";
const VIEWS = {
  standings: "Standings",
  ...(rounds.length > 0 && { rounds: format === "knockout" ? "Bracket" : "Rounds" }),
  crosstable: "Crosstable",
};

let place = currentPlace();
const shownGame = () =>
  /** @type {import("./data.js").PlayedGame | undefined} */ (allGames[(place.game ?? 0) - 1]);
const replay = new Replay(
  () => {
    const game = shownGame();
    return game ? movesOf(game) : [];
  },
  null,
  () => {
    amend({ move: replay.pinned });
    // Not the tables, which may be large.
    drawViews();
    drawViewer();
  },
);

/** @param {Partial<Place>} change */
function amend(change) {
  place = { ...place, ...change };
  amendAddress(addressFrom(place, {}));
}

/** @param {number | null} number */
function noSuchGame(number) {
  const game = Number.isNaN(number) ? "such game" : `game ${number}`;
  return `There is no ${game}. This report has ${counted(allGames.length, "game")}.`;
}

function found() {
  const matches = matcher(place.find);
  return entrants.filter((one) => matches(one.name));
}

function drawViews() {
  const tabs = Object.entries(VIEWS).map(([view, title]) =>
    h(
      "a.button",
      { href: addressFrom(place, { view }), "aria-current": view === place.view },
      title,
    ),
  );
  const oninput = (/** @type {Event} */ { target }) => {
    amend({ find: /** @type {HTMLInputElement} */ (target).value });
    draw();
  };
  const label = "Find a name or a game number";
  const number = Number(/^\s*(?:game|#)?\s*(\d+)\s*$/i.exec(place.find)?.[1]);
  const toGame = addressFrom(place, { find: "", entrant: null, game: number, move: null });
  render(
    byId("views"),
    tabs,
    h("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      value: place.find,
      oninput,
    }),
    h(
      "p.note",
      { role: "status" },
      allGames[number - 1]
        ? h("a", { href: toGame }, `Open game ${number}`)
        : !found().length && (number >= 0 ? noSuchGame(number) : NO_SUCH_ENTRANT),
    ),
  );
}

function drawTables(isPrinting = false) {
  const shown = found();
  for (const view of Object.keys(VIEWS)) byId(view).hidden = view !== place.view;
  if (place.view === "crosstable") drawCrosstable(place, shown, isPrinting);
  if (place.view === "rounds") drawRounds(place, shown);
  for (const one of entrants) {
    const opponent = entrants.find((other) => one.games.has(other));
    const game = opponent ? gamesBetween(one, opponent)[0].number : null;
    const address = addressFrom(place, { entrant: one.name, game, move: null });
    one.row.querySelector("a")?.setAttribute("href", address);
    one.row.hidden = !shown.includes(one);
    one.row.classList.toggle("own", one.name === place.entrant);
  }
}

function drawViewer() {
  const game = shownGame();
  const entrant = entrants.find((one) => one.name === place.entrant) ?? game?.players[0];
  const isMissing = place.game !== null && !game;
  const lack = isMissing ? noSuchGame(place.game) : place.entrant && !entrant && NO_SUCH_ENTRANT;
  byId("viewer").hidden = !(entrant || lack);
  render(
    byId("viewer"),
    lack ? notFound(place, lack) : entrant && viewer(place, entrant, game, replay),
  );
}

function draw() {
  drawViews();
  drawTables();
  drawViewer();
}

/** @param {Place | null} before */
function arrive(before) {
  place = currentPlace();
  replay.pause();
  replay.pinned = place.move;
  draw();
  const pane = byId("viewer");
  if (!pane.hidden && (before?.game !== place.game || before?.entrant !== place.entrant)) {
    const list = pane.querySelector(".opponents");
    const chosen = list?.querySelector("[aria-current=true]");
    if (list && chosen instanceof HTMLElement && !list.matches(":focus-within")) {
      list.scrollTop = chosen.offsetTop - list.clientHeight / 2;
    }
    if (!pane.matches(":focus-within")) pane.focus({ preventScroll: true });
    // On a narrow screen the viewer is above the table, and on a wide one it follows the reader.
    pane.scrollTop = 0;
    pane.scrollIntoView({
      block: getComputedStyle(pane).position === "sticky" ? "nearest" : "start",
    });
  }
}

addEventListener("hashchange", () => arrive(place));
addEventListener("beforeprint", () => drawTables(true));
addEventListener("afterprint", () => drawTables());
addEventListener("keydown", (event) => {
  if (shownGame() && !isSpokenFor(event) && replay.press(event)) event.preventDefault();
});
document.body.style.setProperty("--shape", String(shapeOf(boardRules)));
arrive(null);
