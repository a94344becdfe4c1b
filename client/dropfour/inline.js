// The replay of one game, inside a notebook's frame.

import { board } from "../dropfour_client/web/shared/board.js";
import { shapeOf, sideMark } from "../dropfour_client/web/shared/picture.js";
import { isSpokenFor, Replay } from "../dropfour_client/web/shared/replay.js";
import { thoughtAt } from "../dropfour_client/web/shared/thought.js";
import { h, render } from "../dropfour_client/web/shared/view.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const game = JSON.parse(main.dataset.game ?? "");
const { rules, moves, line, players, opening, ending } = game;
const replay = new Replay(() => moves, null, draw);

/** @param {string} name @param {number} seat */
const player = (name, seat) =>
  h("div.player", {}, sideMark(seat), h("div", {}, h("bdi", {}, name)));

function draw() {
  render(
    main,
    board({
      rules,
      moves: moves.slice(0, replay.ply),
      line,
      thought: thoughtAt(game, replay.ply - 1),
    }),
    h(
      "div.about",
      {},
      h("div", {}, players.map(player)),
      h("b", { role: "status" }, replay.isAtEnd ? ending : `Move ${replay.ply} of ${moves.length}`),
      replay.controls(),
      replay.list(rules, opening),
    ),
  );
}

main.style.setProperty("--shape", String(shapeOf(rules)));
addEventListener("keydown", (event) => {
  if (!isSpokenFor(event) && replay.press(event)) event.preventDefault();
});
draw();
