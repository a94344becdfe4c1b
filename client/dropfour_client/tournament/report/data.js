// The entrants and their games, read from what page.py wrote.

import { columnsOf } from "./playback.js";

/** @typedef {(import("../../web/wire").Thought | null)[]} Thoughts */
/** @typedef {{isForfeit: boolean, text: string, fault: string}} Ending */
/**
 * @typedef {object} Entrant
 * @property {HTMLTableRowElement} row
 * @property {string} name
 * @property {string} rank
 * @property {string} log
 * @property {Record<number, Thoughts>} thoughts Its own, by game.
 * @property {boolean} lacksThoughts Whether some were left out, to keep the page small.
 * @property {Map<Entrant, PlayedGame[]>} games By opponent.
 */
/**
 * @typedef {object} PlayedGame
 * @property {number} number
 * @property {Entrant[]} players
 * @property {number[]} points
 * @property {number} round
 * @property {number} opening
 * @property {Ending} ending
 * @property {string} written Its moves.
 * @property {string} seed Empty if it has none.
 * @property {number[]} line
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{rules: import("../../web/wire").Rules, endings: Ending[], logs: string[], thoughts: Record<number, Thoughts>[], lacksThoughts: boolean[], format: string, replayOptions: string, rounds: import("../../web/wire").Pairing[][]}} */
const facts = JSON.parse(byId("facts").textContent);

export const boardRules = facts.rules;
export const format = facts.format;
export const replayOptions = facts.replayOptions;
export const rounds = facts.rounds;

/** @type {Entrant[]} */
export const entrants = [...byId("standings").querySelectorAll("tr")]
  .slice(1)
  .map((row, place) => ({
    row,
    name: row.querySelector("bdi")?.textContent ?? "",
    rank: row.cells[0].textContent,
    log: facts.logs[place],
    thoughts: facts.thoughts[place],
    lacksThoughts: facts.lacksThoughts[place],
    games: new Map(),
  }));

const records = byId("records").textContent.split("\n").filter(Boolean);

/** @type {PlayedGame[]} */
export const allGames = records.map((record, index) => {
  const fields = record.split(" ");
  const [first, second, firstHalves, secondHalves, round, ending, opening] = fields.map(Number);
  return {
    number: index + 1,
    players: [entrants[first], entrants[second]],
    points: [firstHalves / 2, secondHalves / 2],
    round,
    opening,
    ending: facts.endings[ending],
    written: fields[7],
    seed: fields[8],
    line: fields.slice(9).map(Number),
  };
});

for (const game of allGames) {
  game.players.forEach((one, seat) => {
    const other = game.players[1 - seat];
    one.games.get(other)?.push(game) ?? one.games.set(other, [game]);
  });
}

/** @param {PlayedGame} game */
export const movesOf = (game) => columnsOf(boardRules, game);

/** @param {PlayedGame} game */
export function thinkingOf(game) {
  const [moves, { players, number }] = [movesOf(game), game];
  const thoughts = moves.map((_, ply) => players[ply % 2].thoughts[number]?.[ply] ?? null);
  return { moves, thoughts, players: players.map(({ name }) => name) };
}

/** @param {Entrant} entrant @param {PlayedGame[]} games */
export const pointsOf = (entrant, games) =>
  games.reduce((sum, game) => sum + game.points[game.players.indexOf(entrant)], 0);

/** @param {Entrant} entrant @param {PlayedGame} game */
export const hasForfeited = (entrant, game) => game.ending.isForfeit && !pointsOf(entrant, [game]);

/** @param {Entrant} entrant @param {Entrant} opponent */
export function gamesBetween(entrant, opponent) {
  const seat = (/** @type {PlayedGame} */ game) => game.players.indexOf(entrant);
  return (entrant.games.get(opponent) ?? []).sort((a, b) => a.round - b.round || seat(a) - seat(b));
}
