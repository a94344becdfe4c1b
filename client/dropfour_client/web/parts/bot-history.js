// An uploaded bot's versions and games, with their logs.

/** @import {LoggedGame, Messages, Version} from "../wire" */
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, notify, server, state } from "../state.js";
import { describeDate, describeResult, sentence } from "../words.js";
import { openDialog } from "./dialog.js";
import { savedToken, saveFile } from "./uploading.js";
import { button, card, note } from "./widgets.js";

/** @param {Messages["uploads"]} bot @param {(version: number) => void} use */
export const versions = (bot, use) =>
  card(
    "Versions",
    null,
    h(
      "ul.rows.history",
      {},
      bot.versions.map((one) => version(bot, one, use)),
    ),
  );

/** @param {Messages["uploads"]} bot */
export function games({ name, games }) {
  const rows = games.map((one) => game(name, one));
  return card("Games", null, rows.length ? h("ul.rows.history", {}, rows) : note("No games yet."));
}

/** @param {Messages["uploads"]} bot @param {Version} one @param {(version: number) => void} use */
function version({ name, playing, resting, is_hosting }, one, use) {
  const plays = one.version === playing && !resting;
  const mark = plays ? ".won" : one.verdict === "refused" ? ".lost" : "";
  const title = `Version ${one.version}`;
  const save = () => saveFile(name, one.version).catch((refusal) => notify(sentence(refusal)));
  return row(
    one.version,
    h(`span.result${mark}`, {}, plays ? (is_hosting ? "playing" : "chosen") : one.verdict),
    [title, " · ", h("bdi", {}, one.file)],
    [describeDate(one.uploaded_at), one.summary],
    one.verdict === "accepted" && !plays && button("Use", () => use(one.version)),
    one.verdict === "accepted" && button("Save", save),
    one.verdict !== "waiting" &&
      button("Log", () => showLog(`${title}'s trial`, name, { version: one.version }, one.summary)),
  );
}

/** @param {string} name @param {LoggedGame} one */
function game(name, { game: id, version, at, problem, record }) {
  const seat = record?.players.indexOf(name) ?? 0;
  const undecided = record?.reason === "full" ? "drew" : "void";
  const result = record?.winner == null ? undecided : record.winner === seat ? "won" : "lost";
  const why = problem || (record ? describeResult(record, record.players, state.rules)[1] : "");
  const opponent = h("bdi", {}, record?.players[1 - seat]);
  return row(
    id,
    h(`span.result.${result}`, {}, result),
    record ? h("a", { href: addressOf(["game", id]) }, "Against ", opponent) : "Did not load",
    [`Version ${version}`, describeDate(at), why],
    button("Log", () => showLog("The game's log", name, { game: id }, problem)),
  );
}

/**
 * @typedef {import("../shared/view.js").Content} Content
 * @param {string | number} key @param {Content} mark @param {Content} title
 * @param {string[]} facts @param {Content[]} actions
 */
const row = (key, mark, title, facts, ...actions) =>
  h(
    "li",
    { key },
    mark,
    h("p", {}, h("b", {}, title), h("small", {}, facts.filter(Boolean).join(" · "))),
    h("div.actions", {}, actions),
  );

/** @param {string} title @param {string} name @param {object} which @param {string} summary */
async function showLog(title, name, which, summary) {
  let text = "Looking…";
  openDialog(title, () => [summary && note(summary), h("pre.log", { tabindex: 0 }, text)]);
  text = await server
    .ask({ type: "get_log", name, token: savedToken(name), ...which }, "bot_log")
    .then(
      (log) => log.text || "It printed nothing.",
      (refusal) => sentence(refusal),
    );
  changed();
}
