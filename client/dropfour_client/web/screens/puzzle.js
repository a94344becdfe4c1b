// Puzzles, one after another. The server decides everything; the page only keeps the progress.

/** @import {Messages, ToServer} from "../wire" */
import { askCoach, hasSolver, NO_SOLVER } from "../parts/coach.js";
import { confirmThat } from "../parts/dialog.js";
import { button, deadEnd } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { board, pressOnBoard } from "../shared/board.js";
import { sideMark } from "../shared/picture.js";
import { SIDES } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, server, state } from "../state.js";
import { keep, recall } from "../storage.js";
import { written } from "../study.js";
import { sentence } from "../words.js";

const GAMES_LOOKED_AT = 30;
const MOST_LOST_GAMES = 10;
const TONES = { open: "", wrong: "bad", done: "good" };
const ORIGINS = {
  new: "A new puzzle",
  own: "From a game that you lost",
  again: "One that you missed",
};

/** @returns {import("../routes.js").Screen} */
export function puzzles() {
  /** @type {Messages["puzzle"] | null} */
  let puzzle = null;
  /** @type {Messages["error"] | null} */
  let refusal = null;
  let isAsking = false;

  /** @param {() => Promise<ToServer> | ToServer} question */
  async function ask(question) {
    if (isAsking || !state.online) return;
    [isAsking, refusal] = [true, null];
    try {
      const asked = { ...(await question()), progress: recall("puzzles") ?? "" };
      puzzle = await askCoach(asked, "puzzle");
      keep("puzzles", puzzle.progress);
    } catch (/** @type {any} */ error) {
      refusal = error;
    }
    isAsking = false;
    changed();
  }

  const next = () => ask(async () => ({ type: "get_puzzle", lost: await lostGames() }));

  /** With no column, be shown the move. @param {number} [column] */
  function play(column) {
    const moves = puzzle?.moves ?? [];
    const isFull = moves.filter((played) => played === column).length === state.rules.rows;
    if (!isFull) ask(() => ({ type: "play_puzzle", moves, column }));
  }

  function startAfresh() {
    confirmThat("Start afresh?", "Your level and your puzzles are forgotten.", "Forget", () => {
      keep("puzzles", undefined);
      next();
    });
  }

  function status() {
    const [title, text] = refusal
      ? ["No puzzle", sentence(refusal)]
      : [puzzle?.title ?? "Finding a puzzle…", puzzle?.text];
    const tone = puzzle && !refusal && TONES[puzzle.state];
    return h("div.status", { role: "status", class: tone }, h("b", {}, title), h("span", {}, text));
  }

  function actions() {
    if (refusal?.code === "bad_progress") return button("Start afresh", startAfresh);
    if (refusal) return button("Ask again", next, "primary");
    if (!puzzle) return null;
    const href = addressOf(["analyse", written(puzzle.moves)]);
    return [
      puzzle.state !== "done" && button("Show the move", play),
      puzzle.is_counted && h("a.button", { href }, "Analyse"),
      puzzle.is_counted && button("Next puzzle", next, "primary"),
    ];
  }

  function view() {
    if (!hasSolver()) return deadEnd(NO_SOLVER);
    const { moves = [], line, cells } = puzzle ?? {};
    const yourTurn = Boolean(puzzle) && puzzle?.state !== "done";
    return h(
      "div.game.puzzle",
      { key: !!puzzle },
      h("h1.unseen", {}, "Puzzles"),
      board({ rules: state.rules, moves, line, marks: cells, choose: play, yourTurn }),
      h(
        "section.card.panel",
        {},
        puzzle &&
          h(
            "div.player",
            {},
            sideMark(puzzle.seat),
            h("div", {}, `You are ${SIDES[puzzle.seat]}`, h("small", {}, ORIGINS[puzzle.origin])),
          ),
        status(),
        h("div.actions", {}, actions()),
        puzzle && h("small", {}, `Level ${puzzle.level} of 10 · ${puzzle.solved} solved`),
      ),
    );
  }

  return {
    title: () => "Puzzles",
    view,
    connected() {
      isAsking = false;
      if (hasSolver() && !puzzle) next();
    },
    press: pressOnBoard,
  };
}

/** The latest, oldest first. The progress knows which it has had. */
async function lostGames() {
  const player = state.name;
  if (!player) return [];
  const { games } = await server.ask(
    { type: "get_games", player, limit: GAMES_LOOKED_AT },
    "games",
  );
  return games
    .map((game) => ({ ...game, seat: game.players.indexOf(player) }))
    .filter(({ winner, seat }) => winner === 1 - seat)
    .map(({ moves, seat, opening }) => ({ moves, seat, opening }))
    .slice(0, MOST_LOST_GAMES)
    .reverse();
}
