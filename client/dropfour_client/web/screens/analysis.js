// The analysis board: step through a game, see why a move loses, and try another.

/** @import {News} from "../parts/commentary.js" */
import { valuesOf } from "../parts/coach.js";
import { aboutPosition, aboutSuccess, aboutTrial } from "../parts/commentary.js";
import { lineOfMoves, valueGraph } from "../parts/lines.js";
import { pastePosition, playOn } from "../parts/play-on.js";
import { button, copy, deadEnd, joinUrl } from "../parts/widgets.js";
import { addressOf, amendAddress, moveIn } from "../shared/address.js";
import { board, pressOnBoard } from "../shared/board.js";
import { Replay } from "../shared/replay.js";
import { thoughtAt } from "../shared/thought.js";
import { h } from "../shared/view.js";
import { changed, isStandard, state } from "../state.js";
import { fitsBoard, movesIn, Study, startsWith, written } from "../study.js";

const BEST_MOVES_SHOWN = 8;
const LEGEND = "W3 wins in 3 moves, and L3 loses in 3, with best play.";
const PARTIAL = " A bare win or loss is proved, but not how soon, and ? is unknown.";
const OWN_SCORES =
  " The lines are the bots' own scores, each on its own scale: Yellow's is dashed.";

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function analysis({ path: [, text = ""], query }) {
  const title = () => "Analysis";
  const [played, variation] = [text, query.get("line") ?? ""].map(movesIn);
  const isPosition = () => fitsBoard(played) && fitsBoard(variation);
  const study = new Study(played, Math.min(Number(query.get("opening")) || 0, played.length));
  if (variation.length) study.follow(variation);
  if (query.get("on") === "game") study.isInVariation = false;
  const replay = new Replay(() => study.line, moveIn(query), stepped);
  const ownSeat = query.has("seat") ? Number(query.get("seat") === "1") : null;
  let opensAtLesson = query.has("review");
  let isClosed = false;
  /** While the values are hidden: the latest column that was tried. @type {{column: number | null} | null} */
  let trial = null;
  /** What is said for as long as the board is on these moves. @type {{moves: number[], from: number, news: News} | null} */
  let held = null;

  const address = () =>
    addressOf(["analyse", written(study.played)], {
      line: study.variation && written(study.variation),
      on: study.variation && !study.isInVariation ? "game" : null,
      move: replay.pinned,
      opening: study.opening || null,
      seat: ownSeat,
      vs: query.get("vs"),
      game: query.get("game"),
    });
  const shownMoves = () => study.line.slice(0, replay.ply);

  /** The user's own, or else the loser's, or else that of whoever has one. */
  function lesson() {
    const lessons = study.review?.lessons ?? [];
    const loser = study.played.length % 2;
    return lessons[ownSeat ?? loser] ?? lessons[loser] ?? lessons[1 - loser] ?? null;
  }

  function stepped() {
    [trial, opensAtLesson] = [null, false];
    if (held && (replay.ply < held.from || !startsWith(held.moves, shownMoves()))) held = null;
    amendAddress(address());
    fill();
    changed();
  }

  function fill() {
    if (isPosition()) study.fill(() => replay.ply, answered);
  }

  function answered() {
    if (isClosed) return;
    const moment = lesson();
    const loser = 1 - (study.record?.winner ?? Number.NaN);
    const wrong = ownSeat === null && study.review ? study.firstWrong(loser) : undefined;
    if (opensAtLesson && wrong !== undefined) replay.stepTo(wrong);
    else if (opensAtLesson && moment) {
      replay.stepTo(moment.ply);
      if (moment.task) trial = { column: null };
    }
    judgeAttempt();
    // Until the user moves, a reload keeps the answer hidden.
    if (trial?.column === null && moment?.ply === replay.ply && !study.variation) {
      amendAddress(address().replace(/move=\d+/, "review=1"));
    } else if (!opensAtLesson) amendAddress(address());
  }

  /** @param {number[]} moves */
  function show(moves, ply = moves.length) {
    study.follow(moves);
    replay.stepTo(ply);
  }

  /** @param {number} ply */
  function showGame(ply) {
    [study.isInVariation, held] = [false, null];
    replay.stepTo(ply);
  }

  /** @param {number} column */
  function choose(column) {
    const moves = shownMoves();
    if (moves.filter((played) => played === column).length === state.rules.rows) return;
    if (!trial) return show([...moves, column]);
    trial.column = column;
    judgeAttempt();
    changed();
  }

  /** A good attempt is played. It may have had to wait for the values. */
  function judgeAttempt() {
    const [{ ply }, column, moment] = [replay, trial?.column ?? -1, lesson()];
    const verdict = study.at(ply)?.columns[column];
    if (!verdict || verdict.is_slip) return;
    const moves = [...shownMoves(), column];
    const news = aboutSuccess(verdict, moment?.ply === ply ? moment.advice : undefined);
    held = { moves, from: moves.length, news };
    show(moves);
  }

  /** The mistake that was just made, or else the coming move, if there is a wrong one. */
  function plyToRetry() {
    const [{ ply }, mistakes] = [replay, study.mistakes()];
    if (news().about?.ply !== ply && mistakes.includes(ply - 1)) return ply - 1;
    return study.at(ply)?.columns.some((verdict) => verdict?.is_slip) ? ply : null;
  }

  function tryAgain() {
    const ply = plyToRetry() ?? replay.ply;
    held = null;
    replay.stepTo(ply);
    trial = { column: null };
  }

  /** Play a cause out, with its sentence and its marks kept in view. @param {News} explained */
  function playOut(explained) {
    const { ply = 0, verdict } = explained.about ?? {};
    const moves = [...study.line.slice(0, ply), ...(verdict?.cause?.play ?? [])];
    held = { moves, from: ply, news: explained };
    [study.variation, study.isInVariation] = [moves, true];
    replay.stepTo(ply);
    replay.play();
  }

  async function retry() {
    const game = query.get("game");
    if (game && !study.record) await study.fetchRecord(game);
    study.forgetTrouble();
    fill();
    changed();
  }

  /** @returns {News} */
  function news() {
    if (study.problem) return { title: "No analysis", text: study.problem };
    if (trial) return aboutTrial(study, replay.ply, lesson(), trial.column);
    return held?.news ?? aboutPosition(study, replay.ply, lesson());
  }

  /** @param {News} said */
  function actions(said) {
    if (study.problem) return button("Ask again", retry, "primary");
    const deciding = lesson()?.deciding ?? null;
    const toDeciding =
      deciding !== null &&
      deciding !== replay.ply &&
      (trial || said.advice) &&
      button("Deciding move", () => showGame(deciding));
    if (trial) return [button("Show why", stepped), toDeciding];
    // After a good retry it is the other side's turn, and the seat that was tried is the user's.
    const seat = ownSeat ?? (replay.ply + Number(said.tone === "good")) % 2;
    const isOpen = study.at(replay.ply)?.columns.length !== 0;
    const isPlayingOut = Boolean(held && said.about);
    return [
      said.about?.verdict.cause && button("Play it out", () => playOut(said), "primary"),
      isPlayingOut &&
        button("Back to the game", () => showGame(Math.min(held?.from ?? 0, study.fork))),
      !held && plyToRetry() !== null && button("Try again", tryAgain),
      !isPlayingOut && toDeciding,
      !isPlayingOut &&
        isOpen &&
        button("Play on", () => playOn(shownMoves(), seat, query.get("vs"))),
    ];
  }

  function lines() {
    const { ply } = replay;
    const { played, variation, fork, isInVariation } = study;
    const best = trial ? [] : (study.at(ply)?.best_line ?? []);
    const bestLine = [...shownMoves(), ...best];
    const showVariation = (/** @type {number} */ to) => {
      study.isInVariation = true;
      replay.stepTo(to);
    };
    return [
      lineOfMoves("Best line", bestLine.slice(0, ply + BEST_MOVES_SHOWN), {
        from: ply,
        goTo: (to) => show(bestLine, to),
      }),
      variation &&
        lineOfMoves("Variation", variation, {
          from: fork,
          current: isInVariation ? ply : null,
          mistakes: study.mistakes(variation),
          goTo: showVariation,
        }),
      lineOfMoves("Game", played, {
        current: isInVariation && ply > fork ? null : ply,
        given: study.opening,
        mistakes: study.mistakes(played),
        goTo: showGame,
      }),
    ];
  }

  function view() {
    if (!isPosition()) return state.wasAdmitted && deadEnd("That is not a position.");
    const [{ ply }, said] = [replay, news()];
    const here = study.at(ply);
    const mistakes = study.mistakes(study.played);
    const nextMistake = () => showGame(mistakes.find((one) => one > ply) ?? mistakes[0]);
    const thoughts = study.record?.thoughts ?? [];
    const isInGame = !trial && (!study.isInVariation || ply <= study.fork);
    return h(
      "div.game.study",
      {},
      h("h1.unseen", {}, "Analysis"),
      board({
        rules: state.rules,
        moves: shownMoves(),
        line: here?.line,
        choose,
        yourTurn: here?.columns.length !== 0,
        values: valuesOf((!trial && here?.columns) || []),
        thought: study.record ? thoughtAt(study.record, isInGame ? ply : -1) : undefined,
        marks: said.about?.verdict.cause?.cells,
        pointer: !trial && !held && said.about?.ply === ply ? said.about.column : undefined,
      }),
      h(
        "section.card.panel",
        {},
        h(
          "div.status",
          { role: "status", class: said.tone },
          h("b", {}, said.title),
          h("span", {}, said.text),
          said.advice && h("span.advice", {}, said.advice),
        ),
        h("div.actions", {}, actions(said)),
        replay.controls(),
        lines(),
        valueGraph(
          study.verdicts(study.played),
          mistakes,
          study.isInVariation ? -1 : ply,
          showGame,
          thoughts,
        ),
        h(
          "small.legend",
          {},
          LEGEND,
          !isStandard(state.rules) && PARTIAL,
          thoughts.some((one) => one?.score !== undefined) && OWN_SCORES,
        ),
        h(
          "div.small-print",
          {},
          mistakes.length > 0 && button("Next mistake", nextMistake, "link"),
          study.isInVariation &&
            !held?.news.about &&
            button("Back to the game", () => showGame(study.fork), "link"),
          button("Paste", pastePosition, "link"),
          button("Copy position", () => copy(written(shownMoves()) || "-", "The position"), "link"),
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
    press: (event) => isPosition() && (replay.press(event) || pressOnBoard(event)),
    close() {
      isClosed = true;
      replay.pause();
    },
  };
}
