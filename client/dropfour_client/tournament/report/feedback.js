// A student's own games, read from what grading/feedback.py wrote.

import { board } from "../../web/shared/board.js";
import { shapeOf, sideMark } from "../../web/shared/picture.js";
import { isSpokenFor, Replay } from "../../web/shared/replay.js";
import { thoughtAt } from "../../web/shared/thought.js";
import { h, render } from "../../web/shared/view.js";
import { askingAgain, columnsOf, stepper } from "./playback.js";

/**
 * @typedef {object} OwnGame
 * @property {string} opponent
 * @property {number} seat
 * @property {number} points
 * @property {string} ending
 * @property {boolean} isForfeit By this student.
 * @property {string} fault
 * @property {string} written
 * @property {number} opening
 * @property {string} seed
 * @property {number[]} line
 * @property {number} output Its place in `outputs`.
 */
/** @typedef {{game: number, ply: number | null, text: string, cells: number[][]}} Lesson */
/**
 * @typedef {object} Facts
 * @property {import("../../web/wire").Rules} rules
 * @property {string} bot
 * @property {string} options
 * @property {string} problem
 * @property {string} loading
 * @property {OwnGame[]} games
 * @property {string[]} outputs
 * @property {Lesson[]} lessons
 * @property {Record<number, (import("../../web/wire").Thought | null)[]>} thoughts By game.
 * @property {boolean} lacksThoughts Whether some were left out, to keep the page small.
 */

/** A replay of one of some games, which the reader chooses. */
class Case {
  /** @param {Facts} facts @param {OwnGame[]} games @param {() => void} draw @param {Lesson} [lesson] */
  constructor(facts, games, draw, lesson) {
    this.facts = facts;
    this.games = games;
    this.game = games[0];
    this.lesson = lesson;
    this.mistakes = typeof lesson?.ply === "number" ? [lesson.ply] : [];
    const start = this.mistakes.length ? this.mistakes[0] + 1 : null;
    this.replay = new Replay(() => columnsOf(facts.rules, this.game), start, draw);
  }

  /** @param {string} title */
  view(title) {
    const { game, replay } = this;
    const output = this.facts.outputs[game.output];
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (!isSpokenFor(event) && replay.press(event)) event.preventDefault();
    };
    const opponents = [...new Set(this.games.map((one) => one.opponent))];
    return h(
      "div.case",
      { onkeydown },
      title && h("h3", {}, title),
      this.games.length > 1 && opponents.map((name) => this.#chips(name)),
      this.#playback(),
      output && [h("p.note", {}, "Your bot's output in this game:"), outputOf(output)],
    );
  }

  /** @param {string} opponent */
  #chips(opponent) {
    const chips = this.games
      .filter((game) => game.opponent === opponent)
      .map((game) => {
        const onclick = () => {
          this.game = game;
          this.replay.stepTo(Infinity);
        };
        const result = resultOf(game);
        const props = { onclick, "aria-label": result, "aria-current": game === this.game };
        return h(`button.result.${result.toLowerCase()}`, props, result[0]);
      });
    return [h("p.note", {}, `Against ${opponent}:`), h("div.chips", {}, chips)];
  }

  #playback() {
    const { game, replay, lesson, mistakes } = this;
    const { rules, bot, options } = this.facts;
    const moves = columnsOf(rules, game).slice(0, replay.ply);
    const marks = mistakes.includes(replay.ply - 1) ? lesson?.cells : [];
    // The student's own move: the one that is shown, or else the one that is to come.
    const asked = replay.ply % 2 === game.seat ? replay.ply : replay.ply - 1;
    const isOver = asked === game.written.length && !game.isForfeit;
    const seat = game.seat ? "second" : "first";
    const thoughts = this.facts.thoughts[this.facts.games.indexOf(game)] ?? [];
    const thought = thoughtAt({ moves, thoughts, players: ["You", "You"] }, replay.ply - 1);
    const isCut = this.facts.lacksThoughts && !thought;
    return h(
      "div.replay",
      { key: this.games.indexOf(game) },
      board({ rules, moves, line: game.line, marks, thought }),
      h(
        "div",
        {},
        h("div.player", {}, sideMark(game.seat), `You, playing ${seat} against ${game.opponent}`),
        h(
          "div.ending",
          { class: game.isForfeit && "forfeit" },
          h("b", {}, `${resultOf(game)}: ${game.ending}`),
          game.fault && h("p", {}, game.fault),
          lesson && h("p", {}, mistakes.length > 0 && `Move ${mistakes[0] + 1}: `, lesson.text),
        ),
        stepper(rules, game, replay, mistakes),
        isCut && h("p.note", {}, "This game's thoughts are left out, to keep the page small."),
        askingAgain(game, isOver ? asked - 2 : asked, bot, options),
      ),
    );
  }
}

/** @param {OwnGame} game */
function resultOf({ points, isForfeit }) {
  if (isForfeit) return "Forfeited";
  return ["Lost", "Drew", "Won"][2 * points];
}

/** @param {string} text */
const outputOf = (text) => h("code.output", { tabindex: 0 }, text);

/** Games that failed alike. Times and positions differ from one to the next.
 * @param {OwnGame[]} games */
function byFault(games) {
  /** @type {Map<string, OwnGame[]>} */
  const groups = new Map();
  for (const game of games.filter((one) => one.isForfeit)) {
    const key = game.fault.replace(/[\d,]+ ms/g, "");
    groups.get(key)?.push(game) ?? groups.set(key, [game]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** @param {Facts} facts */
function show(facts) {
  const forfeits = byFault(facts.games).map((games) => new Case(facts, games, draw));
  const lessons = facts.lessons.map((one) => new Case(facts, [facts.games[one.game]], draw, one));
  const all = facts.games.length ? [new Case(facts, facts.games, draw)] : [];

  function draw() {
    /** @param {string} id @param {string} title @param {Parameters<typeof h>[2][]} parts */
    const card = (id, title, parts) =>
      parts.length > 0 && h("section.card", { id, key: id }, h("h2", {}, title), parts);
    const count = (/** @type {Case} */ { games }) =>
      games.length > 1 ? `${games.length} games` : "1 game";
    render(
      /** @type {HTMLElement} */ (document.getElementById("games")),
      card("problem", "Your bot could not play", facts.problem ? [outputOf(facts.problem)] : []),
      card(
        "forfeits",
        "Forfeits",
        forfeits.map((one) => one.view(`${count(one)}: ${one.game.ending}`)),
      ),
      card(
        "lessons",
        "Losses to learn from",
        lessons.map((one) => one.view("")),
      ),
      card(
        "all",
        "All your games",
        all.map((one) => one.view("")),
      ),
      card("loading", "As your bot loaded", facts.loading ? [outputOf(facts.loading)] : []),
    );
  }

  document.body.style.setProperty("--shape", String(shapeOf(facts.rules)));
  draw();
}

/** @type {Facts | null} */
const written = JSON.parse(document.getElementById("facts")?.textContent ?? "null");
if (written) show(written);
