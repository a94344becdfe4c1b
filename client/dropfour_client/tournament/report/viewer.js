// One entrant's games, and the replay of one of them.

/** @import {Replay} from "../../web/shared/replay.js" */
/** @import {Entrant, PlayedGame} from "./data.js" */
/** @import {Place} from "./place.js" */
import { board } from "../../web/shared/board.js";
import { asFraction } from "../../web/shared/bracket.js";
import { icon } from "../../web/shared/icons.js";
import { sideMark } from "../../web/shared/picture.js";
import { isolated } from "../../web/shared/text.js";
import { thoughtAt } from "../../web/shared/thought.js";
import { h } from "../../web/shared/view.js";
import {
  boardRules,
  entrants,
  gamesBetween,
  hasForfeited,
  movesOf,
  pointsOf,
  replayOptions,
  thinkingOf,
} from "./data.js";
import { addressFrom } from "./place.js";
import { askingAgain, stepper } from "./playback.js";

const LEFT_OUT = "Some thoughts are left out, to keep this page small. games.jsonl has them all.";

/** @param {Place} place @param {Entrant} entrant @param {PlayedGame | undefined} game @param {Replay} replay */
export function viewer(place, entrant, game, replay) {
  const opponents = entrants.filter((one) => entrant.games.has(one));
  return [
    heading(place, game ? `Game ${game.number}` : "No games"),
    game && replayOf(game, replay),
    h(
      "div.games",
      {},
      h(
        "h3",
        {},
        opponents.length ? "Games of " : "None was played by ",
        h("bdi", {}, entrant.name),
      ),
      opponents.length > 0 && [
        h("p.note", {}, "Won, drew, lost, forfeited. W*: won by forfeit."),
        h(
          "div.opponents",
          { key: entrant.name },
          opponents.map((one) => lineFor(place, entrant, one)),
        ),
      ],
    ),
  ];
}

/** For a link to a game or an entrant that is not in the report. @param {Place} place @param {string} text */
export const notFound = (place, text) => [
  heading(place, "Not found"),
  h("p", { role: "alert" }, text),
];

/** @param {Place} place @param {string} title */
function heading(place, title) {
  const closed = addressFrom(place, { entrant: null, game: null, move: null });
  return h(
    "div.heading",
    {},
    h("h2", {}, title),
    h("a.button.quiet", { href: closed, "aria-label": "Close" }, icon("close")),
  );
}

/** @param {PlayedGame} game @param {Replay} replay */
function replayOf(game, replay) {
  const moves = movesOf(game).slice(0, replay.ply);
  const players = game.players.map(({ name }, seat) =>
    h(
      "div.player",
      {},
      sideMark(seat),
      h("div", {}, h("bdi.name", { title: name }, name)),
      h("b", {}, asFraction(game.points[seat])),
    ),
  );
  const forfeiter = game.players.find((one) => hasForfeited(one, game));
  // The move that is shown or, at the end of a forfeit, the one that never came.
  const asked = forfeiter && replay.isAtEnd ? replay.ply : replay.ply - 1;
  const thought = thoughtAt(thinkingOf(game), replay.ply - 1);
  const isCut = game.players.some((one) => one.lacksThoughts && !one.thoughts[game.number]);
  return h(
    "div.replay",
    { key: game.number },
    board({ rules: boardRules, moves, line: game.line, thought }),
    h(
      "div",
      {},
      h("div", {}, players),
      h(
        "div.ending",
        { class: forfeiter && "forfeit" },
        h("b", {}, describeEnding(game)),
        game.ending.fault && h("p", {}, game.ending.fault),
        forfeiter?.log && h("p", {}, `Log: ${forfeiter.log}`),
      ),
      stepper(boardRules, game, replay),
      isCut && h("p.note", {}, LEFT_OUT),
      askingAgain(game, asked, "BOT", replayOptions),
    ),
  );
}

/** @param {PlayedGame} game */
function describeEnding({ players, points, ending }) {
  const named = (/** @type {number} */ score) => isolated(players[points.indexOf(score)].name);
  if (!points[0] && !points[1]) return "Both forfeit: they had been retired";
  if (ending.isForfeit) return `Forfeit: ${named(0)} ${ending.text}`;
  return `${points.includes(1) ? `${named(1)} wins` : "Drawn"}: ${ending.text}`;
}

/** @param {Place} place @param {Entrant} entrant @param {Entrant} opponent */
function lineFor(place, entrant, opponent) {
  const results = gamesBetween(entrant, opponent).map((game) => {
    const [letter, look] = resultOf(entrant, game);
    const seat = game.players[0] === entrant ? "first" : "second";
    const link = {
      href: addressFrom(place, { entrant: entrant.name, game: game.number, move: null }),
      title: `Game ${game.number}, playing ${seat}. ${describeEnding(game)}`,
      "aria-current": game.number === place.game,
    };
    return h(`a.result.${look}`, link, letter);
  });
  const name = h("bdi", { title: opponent.name }, opponent.name);
  return h("div", {}, h("small", {}, opponent.rank), name, h("span", {}, results));
}

/** @param {Entrant} entrant @param {PlayedGame} game */
function resultOf(entrant, game) {
  const points = pointsOf(entrant, [game]);
  if (points === 1) return [game.ending.isForfeit ? "W*" : "W", "won"];
  if (points) return ["D", "drew"];
  return game.ending.isForfeit ? ["F", "forfeited"] : ["L", "lost"];
}
