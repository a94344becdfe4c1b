// Each row's points against each column. A wide field is cut into blocks that fit a sheet of paper.

/** @import {Entrant} from "./data.js" */
/** @import {Place} from "./place.js" */
import { asFraction } from "../../web/shared/bracket.js";
import { isolated } from "../../web/shared/text.js";
import { h, render } from "../../web/shared/view.js";
import { byId, entrants, gamesBetween, hasForfeited, pointsOf } from "./data.js";
import { addressFrom } from "./place.js";

const MOST_COLUMNS = 32;
const MOST_WIDE_COLUMNS = 20;
// Up to this many rows in all, every block is shown, so that a student sees all their results.
const ROWS_WITHOUT_PAGES = 70;

let drawnFor = "";

/** @param {Place} place @param {Entrant[]} found @param {boolean} isPrinting */
export function drawCrosstable(place, found, isPrinting) {
  const field = entrants.filter((one) => one.games.size);
  const gauntlet = field.filter((one) => one.rank === "–");
  const rows = found.filter((one) => one.games.size && !gauntlet.includes(one));
  const blocks = inBlocks(gauntlet.length ? gauntlet : field);
  const isPaged =
    !isPrinting && blocks.length > 1 && rows.length * blocks.length > ROWS_WITHOUT_PAGES;
  const chosen = blocks[(place.page ?? 1) - 1] ?? blocks[0];
  const pages = blocks.map((block, index) =>
    h(
      "a.button",
      { href: addressFrom(place, { page: index + 1 }), "aria-current": block === chosen },
      span(block),
    ),
  );
  render(byId("pages"), isPaged && [h("small", {}, "Against"), pages]);
  const wanted = JSON.stringify([place.find, place.page, isPrinting]);
  if (wanted !== drawnFor) {
    drawnFor = wanted;
    const shown = rows.length ? (isPaged ? [chosen] : blocks) : [];
    render(
      byId("grids"),
      shown.map((block) => table(place, rows, block)),
    );
  }
  markChosen(place);
}

/** @param {Entrant[]} columns */
function inBlocks(columns) {
  if (!columns.length) return [];
  const [games] = columns[0].games.values();
  const most = games.length < 10 ? MOST_COLUMNS : MOST_WIDE_COLUMNS;
  const size = Math.ceil(columns.length / Math.ceil(columns.length / most));
  return Array.from({ length: Math.ceil(columns.length / size) }, (_, index) =>
    columns.slice(index * size, (index + 1) * size),
  );
}

/** @param {Entrant[]} block */
const span = (block) =>
  [block[0], block[block.length - 1]].map((one) => entrants.indexOf(one) + 1).join("–");

/** @param {Place} place @param {Entrant[]} rows @param {Entrant[]} columns */
function table(place, rows, columns) {
  const heads = columns.map((one) => h("th", { scope: "col" }, label(one)));
  const lines = rows.map((one) =>
    h(
      "tr",
      { "data-entrant": entrants.indexOf(one) },
      h("th", { scope: "row" }, label(one)),
      columns.map((other) => cell(place, one, other)),
    ),
  );
  return h(
    "div.grid",
    { key: span(columns) },
    h("table", {}, h("thead", {}, h("tr", {}, h("td"), heads)), h("tbody", {}, lines)),
  );
}

/** Names often differ only at their ends, so a long one loses its middle. @param {Entrant} entrant */
function label({ rank, name }) {
  const [, start = name, end] = /^(.{9,})([ -~]{3})$/.exec(name) ?? [];
  const parts = h("bdi", {}, h("span", {}, start), end);
  return h("div", { title: name }, h("small", {}, rank), parts);
}

/** Apart from drawing, which is slow for a large table. @param {Place} place */
function markChosen({ entrant, game }) {
  const root = byId("crosstable");
  const row = `[data-entrant="${entrants.findIndex((one) => one.name === entrant)}"]`;
  for (const marked of root.querySelectorAll(".chosen")) marked.classList.remove("chosen");
  for (const chosen of root.querySelectorAll(`${row}, ${row} [data-games~="${game}"]`)) {
    chosen.classList.add("chosen");
  }
}

/** @param {Place} place @param {Entrant} entrant @param {Entrant} opponent */
function cell(place, entrant, opponent) {
  const games = gamesBetween(entrant, opponent);
  if (!games.length) return h("td");
  const [ours, theirs] = [entrant, opponent].map((one) => pointsOf(one, games));
  const lead = (2 * ours) / games.length - 1;
  const colour = lead > 0 ? "58 116 255" : lead < 0 ? "245 130 50" : "140 148 170";
  const forfeited = games.some((game) => hasForfeited(entrant, game));
  const score = `${asFraction(ours)} – ${asFraction(theirs)}`;
  const link = {
    href: addressFrom(place, { entrant: entrant.name, game: games[0].number, move: null }),
    title: `${isolated(entrant.name)} ${score} ${isolated(opponent.name)}${forfeited ? ", with a forfeit" : ""}`,
    class: forfeited && "forfeited",
    "data-games": games.map((game) => game.number).join(" "),
    style: `background-color:rgb(${colour}/${0.16 + 0.3 * Math.abs(lead)})`,
  };
  return h("td", {}, h("a", link, asFraction(ours)));
}
