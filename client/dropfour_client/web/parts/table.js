// The standings as a table, with each rating's interval drawn.

/** @import {Standing} from "../wire" */
import { h } from "../shared/view.js";
import { state } from "../state.js";
import { describeStrength } from "../words.js";
import { playerLink } from "./widgets.js";

/** @param {Standing[]} rows */
export function standingsTable(rows) {
  const scale = scaleOf(rows.filter((row) => row.games));
  const heads = [
    h("th.number", {}, "#"),
    h("th", {}, "Player"),
    h("th.number.rating", {}, "Rating"),
    h("th.chart", {}, "Likely strength"),
    h("th.number.wide", {}, "Games"),
    h("th.number.wide", {}, "W–L–D"),
  ];
  const lines = rows.map((row) =>
    h(
      "tr",
      { key: row.name, class: row.name === state.name && "own" },
      h("td.number.rank", {}, row.games && !row.sparring ? row.rank : "–"),
      h("td.who", {}, h("div", {}, presence(row), playerLink(row.name), badges(row))),
      h(
        "td.number.rating",
        {},
        row.shown ? [h("b", {}, row.shown), h("span", {}, row.provisional && "?")] : "new",
      ),
      h("td.chart", {}, row.games > 0 && interval(row, scale)),
      h("td.number.wide", {}, row.games.toLocaleString("en")),
      h("td.number.wide", {}, `${row.wins}–${row.losses}–${row.draws}`),
    ),
  );
  return h("table.standings", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, lines));
}

/** @param {Pick<Standing, "online">} row */
export function presence({ online }) {
  const word = online ? "online" : "offline";
  return h("i.presence", { class: word, role: "img", "aria-label": word, title: word });
}

/** @param {{kind: string}} row */
export const badges = ({ kind }) => kind === "bot" && h("span.badge", {}, "bot");

/** Every rating, and room for a typical interval. @param {Standing[]} rows */
function scaleOf(rows) {
  const intervals = rows.map((row) => row.interval).sort((a, b) => a - b);
  const margin = intervals[intervals.length >> 1] || 1;
  const ratings = rows.map((row) => row.rating);
  const [low, high] = [Math.min(...ratings) - margin, Math.max(...ratings) + margin];
  return (/** @type {number} */ value) =>
    Math.min(Math.max((100 * (value - low)) / (high - low), 0), 100);
}

/** @param {Standing} row @param {(rating: number) => number} scale */
function interval(row, scale) {
  const { rating, interval } = row;
  const about = `Likely strength: ${describeStrength(row)}`;
  const [left, right] = [rating - interval, rating + interval].map(scale);
  return h(
    "div.range",
    { role: "img", "aria-label": about, title: about },
    h("i", { style: `left:${left}%;width:${right - left}%` }),
    h("b", { style: `left:${scale(rating)}%` }),
  );
}
