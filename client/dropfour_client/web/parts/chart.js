// A player's rating over time.

/** @import {Pair} from "../wire" */
import { h } from "../shared/view.js";
import { describeDate } from "../words.js";

const STEPS = [10, 20, 50, 100, 200, 500, 1000];
const MOST_LINES = 4;

/** @param {Pair<number>[]} points Seconds since 1970 and rating, oldest first; two or more. */
export function ratingChart(points) {
  const ratings = points.map(([, rating]) => rating);
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const step = STEPS.find((size) => size * MOST_LINES > most - least) ?? 2000;
  const low = Math.floor((least - 1) / step) * step;
  const high = Math.ceil((most + 1) / step) * step;
  const [[began], [ended]] = [points[0], points[points.length - 1]];
  const x = (/** @type {number} */ time) => (100 * (time - began)) / (ended - began || 1);
  const y = (/** @type {number} */ rating) => (100 * (high - rating)) / (high - low);
  const line = points.map(([time, rating]) => `${x(time)},${y(rating)}`).join(" ");
  const marks = Array.from({ length: (high - low) / step + 1 }, (_, n) => high - n * step);
  const label = `The rating went from ${ratings[0]} to ${ratings.at(-1)}, between ${least} and ${most}`;
  return h(
    "div.rating-chart",
    { role: "img", "aria-label": label },
    h(
      "div.ratings",
      {},
      marks.map((mark) => h("span", {}, mark)),
    ),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      h("path", { d: marks.map((mark) => `M0 ${y(mark)}h100`).join("") }),
      h("polygon", { points: `0,100 ${line} 100,100` }),
      h("polyline", { points: line }),
    ),
    h("div.dates", {}, h("span", {}, describeDate(began)), h("span", {}, describeDate(ended))),
  );
}
