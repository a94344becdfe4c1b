// The parts of a game's replay that the report and a student's page share.

/** @import {Rules} from "../../web/wire" */
/** @import {Replay} from "../../web/shared/replay.js" */
import { columnNames } from "../../web/shared/text.js";
import { h } from "../../web/shared/view.js";

/** @typedef {{written: string, opening: number, seed: string}} Record */

/** @param {Rules} rules @param {Record} game */
export const columnsOf = (rules, game) =>
  [...game.written].map((name) => columnNames(rules).indexOf(name));

/** The buttons, the move that is shown, and the list of all moves.
 * @param {Rules} rules @param {Record} game @param {Replay} replay @param {number[]} mistakes */
export function stepper(rules, game, replay, mistakes = []) {
  const { ply } = replay;
  const step = `Move ${ply} of ${game.written.length}`;
  const column = ply ? `: column ${game.written[ply - 1]}` : "";
  const given = ply && ply <= game.opening ? ", in the given opening" : "";
  return [
    replay.controls(),
    h("p.note", { role: "status" }, step, column, given),
    replay.list(rules, game.opening, mistakes),
  ];
}

/** The game's seed, and the command that asks a bot again for its move after `ply` discs.
 * @param {Record} game @param {number} ply @param {string} bot @param {string} options */
export function askingAgain({ written, opening, seed }, ply, bot, options) {
  if (!seed) return null;
  const position = written.slice(0, ply);
  const words = ["dropfour think", bot, position, "--game-seed", seed, "--opening", `${opening}`];
  const command = h("code", {}, [...words, options].filter(Boolean).join(" "));
  const isChosen = ply >= opening;
  return h(
    "div.again",
    {},
    h("p.note", {}, `Seed ${seed}.`, isChosen && ` This asks the bot for move ${ply + 1} again:`),
    isChosen && command,
  );
}
