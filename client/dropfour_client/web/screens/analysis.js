// The analysis board: step through a game, see why a move loses, and try another.

/** @import {Verdict} from "../wire" */
import { hasSolver, NO_SOLVER, resultOf, valueGraph, valuesOf } from "../parts/coach.js";
import { pastePosition, playOn } from "../parts/play-on.js";
import { button, copy, deadEnd, joinUrl } from "../parts/widgets.js";
import { addressOf, amendAddress, moveIn } from "../shared/address.js";
import { board, pressOnBoard } from "../shared/board.js";
import { Replay } from "../shared/replay.js";
import { SIDES } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";
import { Study, written } from "../study.js";

/** @typedef {{title: string, text?: string, tone?: string, why?: Verdict | null}} News */

const BEST_MOVES_SHOWN = 12;

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function analysis({ path: [, text = ""], query }) {
  const title = () => "Analysis";
  if (!/^[1-7]{0,42}$/.test(text)) return { title, view: () => deadEnd("That is not a position.") };
  const played = [...text].map((digit) => Number(digit) - 1);
  const study = new Study(played, Number(query.get("opening")) || 0);
  const replay = new Replay(() => study.line, moveIn(query), stepped);
  const address = () =>
    addressOf(["analyse", written(study.line)], {
      move: replay.pinned,
      opening: Math.min(study.opening, study.shared) || null,
    });
  let opensAtMistake = query.has("review");
  let isTrying = false;
  /** The latest move of "Try again". @type {Verdict | null} */
  let attempt = null;

  function stepped() {
    [isTrying, attempt, opensAtMistake] = [false, null, false];
    amendAddress(address());
    fill();
    changed();
  }

  function fill() {
    // The last mistake is the one that decided the game.
    const onAnswer = () =>
      opensAtMistake && study.isReviewed && replay.stepTo(study.mistakes.at(-1) ?? Infinity);
    study.fill(() => replay.ply, onAnswer);
  }

  /** @param {number} column */
  function choose(column) {
    const { ply } = replay;
    const verdict = study.at(ply)?.columns[column];
    const tried = isTrying && verdict ? verdict : null;
    if (!verdict) return;
    if (verdict.keeps || !isTrying) {
      study.play(ply, column);
      replay.stepTo(ply + 1);
    }
    attempt = tried;
    changed();
  }

  /** The mistake that was just made, or else the coming move, if there is a wrong one. */
  function plyToRetry() {
    const { ply } = replay;
    if (study.mistakes.includes(ply - 1) && !study.mistakes.includes(ply)) return ply - 1;
    return study.at(ply)?.columns.some((verdict) => verdict && !verdict.keeps) ? ply : null;
  }

  function tryAgain() {
    replay.stepTo(plyToRetry() ?? replay.ply);
    isTrying = true;
  }

  function backToGame() {
    const { shared } = study;
    study.line = study.played;
    replay.stepTo(shared);
  }

  function nextMistake() {
    replay.stepTo(study.mistakes.find((ply) => ply > replay.ply) ?? study.mistakes[0]);
  }

  function retry() {
    study.forgetTrouble();
    fill();
    changed();
  }

  /** @returns {News} */
  function news() {
    const { ply } = replay;
    const [here, side] = [study.at(ply), SIDES[ply % 2]];
    if (study.problem) return { title: "No analysis", text: study.problem };
    if (!here) return { title: "Solving…", text: "A server's first answer takes a while." };
    if (attempt) {
      return attempt.keeps
        ? { title: `That keeps the ${resultOf(attempt.score)}`, text: attempt.text, tone: "good" }
        : { title: "Not that one", text: attempt.text, tone: "bad", why: attempt };
    }
    if (isTrying) {
      const result = resultOf(here.columns.find((verdict) => verdict?.keeps)?.score ?? 0);
      return { title: "Try again", text: `Find a move that keeps ${side}'s ${result}.` };
    }
    if (study.mistakes.includes(ply)) {
      const why = study.verdicts[ply];
      return { title: `${side}'s mistake`, text: `${why.text} ${here.text}`, tone: "bad", why };
    }
    if (replay.isAtEnd && study.mistakes.includes(ply - 1)) {
      const why = study.verdicts[ply - 1];
      return { title: "That was a mistake", text: why.text, tone: "bad", why };
    }
    // A game that was lost already can still end on an oversight.
    const coming = here.columns[study.line[ply]];
    if (coming?.cause && here.columns.some((other) => other && other.score > coming.score)) {
      return { title: `${side} to move`, text: `${coming.text} ${here.text}`, why: coming };
    }
    return { title: here.columns.length ? `${side} to move` : "The game is over", text: here.text };
  }

  function actions() {
    if (study.problem) return button("Ask again", retry, "primary");
    if (isTrying) return button("Show the values", stepped);
    const moves = study.line.slice(0, replay.ply);
    // After a good retry it is the other side's turn, and the seat that was tried is the user's.
    const play = () => playOn(moves, (moves.length + (attempt ? 1 : 0)) % 2);
    const isOpen = Boolean(study.at(replay.ply)?.columns.length);
    const isMistake = news().tone === "bad";
    return [
      plyToRetry() !== null && button("Try again", tryAgain, isMistake ? "primary" : ""),
      isOpen && button("Play on from here", play, attempt ? "primary" : ""),
    ];
  }

  function view() {
    if (!hasSolver()) return deadEnd(NO_SOLVER);
    const { ply } = replay;
    const here = study.at(ply);
    const shown = isTrying ? undefined : here;
    const { title, text, tone, why } = news();
    const best = written(shown?.best_line ?? []);
    const more = best.length > BEST_MOVES_SHOWN ? " …" : "";
    return h(
      "div.game.study",
      {},
      h("h1.unseen", {}, "Analysis"),
      board({
        rules: state.rules,
        moves: study.line.slice(0, ply),
        line: here?.line,
        choose,
        yourTurn: Boolean(here?.columns.length),
        values: valuesOf(shown?.columns ?? []),
        marks: why?.cause?.cells,
        pointer: shown && why ? study.line[ply] : undefined,
      }),
      h(
        "section.card.panel",
        {},
        h("div.status", { role: "status", class: tone }, h("b", {}, title), h("span", {}, text)),
        h("div.actions", {}, actions()),
        replay.controls(),
        h(
          "p.note.best-line",
          {},
          best && `Best line: ${[...best.slice(0, BEST_MOVES_SHOWN)].join(" ")}${more}`,
        ),
        valueGraph(study.verdicts, study.mistakes, ply, (to) => replay.stepTo(to)),
        replay.list(state.rules, Math.min(study.opening, study.shared), study.mistakes),
        h(
          "div.small-print",
          {},
          study.mistakes.length > 0 && button("Next mistake", nextMistake, "link"),
          study.shared < played.length && button("Back to the game", backToGame, "link"),
          button("Paste", pastePosition, "link"),
          button("Copy link", () => copy(joinUrl() + address(), "The link"), "link"),
        ),
      ),
    );
  }

  return {
    title,
    view,
    follows: ["get_standings"],
    connected: retry,
    press: (event) => replay.press(event) || pressOnBoard(event),
    close() {
      opensAtMistake = false;
      replay.pause();
    },
  };
}
