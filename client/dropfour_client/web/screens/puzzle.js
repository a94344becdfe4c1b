// Puzzles, one after another. The server decides everything; the page only keeps the progress.

/** @import {Messages, ToServer} from "../wire" */
import { askCoach } from "../parts/coach.js";
import { confirmThat } from "../parts/dialog.js";
import { button } from "../parts/widgets.js";
import { addressOf, amendAddress } from "../shared/address.js";
import { board, pressOnBoard } from "../shared/board.js";
import { sideMark } from "../shared/picture.js";
import { SIDES } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, isStandard, server, state } from "../state.js";
import { keep, recall } from "../storage.js";
import { fitsBoard, movesIn, written } from "../study.js";
import { sentence } from "../words.js";

const GAMES_LOOKED_AT = 30;
const MOST_LOST_GAMES = 10;
const TONES = { open: "", wrong: "bad", done: "good" };
const ORIGINS = {
  new: "A new puzzle",
  own: "From a game that you lost",
  again: "One that you missed",
};

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function puzzles({ query }) {
  /** @type {Messages["puzzle"] | null} */
  let puzzle = null;
  /** @type {Messages["error"] | null} */
  let refusal = null;
  /** The latest move. It is on the board until it is answered. @type {number[]} */
  let tried = [];
  let [isAsking, isClosed] = [false, false];
  /** @type {string | null} */
  let joinedName = null;

  /** @param {() => Promise<ToServer> | ToServer} question @param {number[]} move */
  async function ask(question, move = []) {
    if (isAsking || !state.online) return;
    [isAsking, refusal, tried] = [true, null, move];
    changed();
    try {
      const asked = { ...(await question()), progress: recallProgress() };
      puzzle = await askCoach(asked, "puzzle");
      keepProgress(puzzle.progress);
      // A missed puzzle is counted, so without this Back and a reload would bring the next.
      const isUnfinished = puzzle.is_counted && puzzle.state !== "done";
      const at = isUnfinished ? written(puzzle.moves) : null;
      if (!isClosed) amendAddress(addressOf(["puzzles"], { at }));
    } catch (/** @type {any} */ error) {
      refusal = error;
    }
    isAsking = false;
    changed();
  }

  /** The account's progress is replaced only by one that has taken it in. @param {string} progress */
  function keepProgress(progress) {
    storeProgress(progress);
    if (state.name && state.name === joinedName) server.send({ type: "keep_progress", progress });
  }

  /** @param {number[]} [resume] */
  const next = (resume) =>
    ask(async () => {
      const { name } = state;
      const kept = name ? (await server.ask({ type: "get_progress" }, "progress")).progress : null;
      joinedName = name;
      return { type: "get_puzzle", lost: await lostGames(), resume, kept };
    });

  /** With no column, be shown the move. @param {number} [column] */
  function play(column) {
    const moves = puzzle?.moves ?? [];
    if (moves.filter((played) => played === column).length === state.rules.rows) return;
    ask(() => ({ type: "play_puzzle", moves, column }), column === undefined ? [] : [column]);
  }

  function startAfresh() {
    confirmThat("Start afresh?", "Your level and your puzzles are forgotten.", "Forget", () => {
      keepProgress("");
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
    const { moves, seat, is_counted } = puzzle;
    // The moves that led here are given, so only the user's own can be blamed.
    const wrong = puzzle.state === "wrong" ? tried : [];
    const href = addressOf(["analyse", written([...moves, ...wrong])], {
      move: wrong.length ? moves.length : null,
      opening: moves.length,
      seat,
    });
    // Each keeps its place, so that a second tap never lands on another.
    /** @param {string} label @param {() => void} act @param {boolean} isOn */
    const slot = (label, act, isOn, look = "") =>
      h(
        "button",
        { class: isOn && look, disabled: !isOn || isAsking, onclick: () => act() },
        label,
      );
    return [
      slot("Show the move", play, puzzle.state !== "done"),
      slot("Analyse", () => location.assign(href), is_counted),
      slot("Next puzzle", next, is_counted, "primary"),
    ];
  }

  function view() {
    const { moves = [], line, cells } = puzzle ?? {};
    const yourTurn = Boolean(puzzle) && puzzle?.state !== "done";
    return h(
      "div.game.puzzle",
      { key: !!puzzle },
      h("h1.unseen", {}, "Puzzles"),
      board({
        rules: state.rules,
        moves: isAsking ? [...moves, ...tried] : moves,
        line,
        marks: cells,
        choose: play,
        yourTurn,
      }),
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
      const at = movesIn(query.get("at") ?? "");
      if (!puzzle) next(at.length && fitsBoard(at) ? at : undefined);
    },
    close() {
      isClosed = true;
    },
    press: pressOnBoard,
  };
}

const boardName = ({ columns, rows, connect } = state.rules) => `${columns}x${rows}:${connect}`;

/** Each board has a progress of its own, since one address may serve another board next time. */
const recallProgress = () =>
  (isStandard(state.rules) ? recall("puzzles") : recall("otherPuzzles")?.[boardName()]) ?? "";

/** @param {string} progress */
function storeProgress(progress) {
  if (isStandard(state.rules)) keep("puzzles", progress || undefined);
  else keep("otherPuzzles", { ...recall("otherPuzzles"), [boardName()]: progress });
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
