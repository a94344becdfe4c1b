// An uploaded bot's versions and games, with their logs.

/** @import {LoggedGame, Messages, Version} from "../wire" */
/** @import {Content} from "../shared/view.js" */
/** @import {Ask} from "./uploading.js" */
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, notify, state } from "../state.js";
import { describeDate, describeRating, describeResult, sentence } from "../words.js";
import { openDialog } from "./dialog.js";
import { fetchFile } from "./uploading.js";
import { button, card, download, note } from "./widgets.js";

/** @param {Messages["uploads"]} bot */
export function describeStatus(bot) {
  const [latest] = bot.versions;
  const waits =
    latest?.verdict === "waiting" && `Version ${latest.version} is waiting for its verdict.`;
  return [waits, describePlay(bot), describeDeadline(bot)].filter(Boolean).join(" ");
}

/** @param {Messages["uploads"]} bot */
function describePlay({ playing, versions, resting, move_ms, bank_ms, ...bot }) {
  if (bot.is_banned) return "It is banned, so no version is playing.";
  if (!versions.length) return "Nothing has been uploaded yet.";
  if (!bot.is_hosting) return "The hosting process is away, so nothing plays until it is back.";
  if (playing === null) return "No version is playing.";
  const cure = bot.is_frozen ? "" : ", or with any new version";
  if (resting) return `It is resting, since ${resting}. It returns within an hour${cure}.`;
  const clock = `${move_ms.toLocaleString("en")} ms a move and a bank of ${bank_ms / 1000} s`;
  const alone = " It needs an opponent: no other account has a bot on the ladder.";
  return `Version ${playing} is playing, with ${clock}.${bot.has_opponent ? "" : alone}`;
}

/** @param {{deadline: number | null, is_frozen: boolean}} terms */
export const describeDeadline = ({ deadline, is_frozen }) =>
  deadline === null
    ? ""
    : `The deadline ${is_frozen ? "passed at" : "is"} ${describeDate(deadline)}.`;

/** Whether that version plays now. @param {Messages["uploads"]} bot @param {Version} one */
export const isInUse = (bot, one) => one.version === bot.playing && !bot.resting;

/** @param {Messages["uploads"]} bot @param {Ask} ask @param {(one: Version) => Content} actions */
export function versions(bot, ask, actions) {
  const rows = bot.versions.map((one) => version(bot, one, ask, actions(one)));
  return card(
    "Versions",
    null,
    rows.length ? h("ul.rows.history.versions", {}, rows) : note("None yet."),
  );
}

/** Those of events are listed apart, or the ladder's would bury them. @param {Messages["uploads"]} bot @param {Ask} ask */
export function games({ name, games }, ask) {
  const list = (/** @type {boolean} */ inEvent) => {
    const rows = games.filter((one) => one.in_event === inEvent).map((one) => game(name, one, ask));
    return rows.length > 0 && h("ul.rows.history", {}, rows);
  };
  const inEvents = list(true);
  return h(
    "div.stack",
    {},
    inEvents && card("Games in events", null, h("div.bounded", { tabindex: 0 }, inEvents)),
    card(inEvents ? "Other games" : "Games", null, list(false) || note("No games yet.")),
  );
}

/** @param {Messages["uploads"]} bot @param {Version} one @param {Ask} ask @param {Content} actions */
function version(bot, one, ask, actions) {
  const plays = isInUse(bot, one);
  const mark = plays ? ".won" : one.verdict === "refused" ? ".lost" : "";
  const use = bot.is_hosting && !bot.is_banned ? "playing" : "chosen";
  const title = `Version ${one.version}`;
  const save = () =>
    fetchFile(ask, one.version).then(
      (file) => download(file.name, [file]),
      (refusal) => notify(sentence(refusal)),
    );
  const record = [
    one.rating !== null && `Rated ${describeRating({ ...one, shown: one.rating })}`,
    one.wins + one.losses + one.draws > 0 &&
      `won\xa0${one.wins}, lost\xa0${one.losses}, drew\xa0${one.draws}`,
  ].filter(Boolean);
  return row(
    one.version,
    h(`span.result${mark}`, {}, plays ? use : one.verdict),
    [
      h("b", {}, title, " · ", h("bdi", {}, one.file)),
      record.length > 0 && h("span", {}, record.join(" · ")),
      one.note && h("i", {}, h("bdi", {}, one.note)),
    ],
    [describeDate(one.uploaded_at), one.summary],
    actions,
    one.verdict === "accepted" && button("Save", save),
    one.verdict !== "waiting" &&
      button("Log", () => showLog(`${title}'s trial`, ask, { version: one.version }, one.summary)),
  );
}

/** @param {string} name @param {LoggedGame} one @param {Ask} ask */
function game(name, { game: id, version, at, problem, record }, ask) {
  const seat = record?.players.indexOf(name) ?? 0;
  const undecided = record?.reason === "full" ? "drew" : "void";
  const result = record?.winner == null ? undecided : record.winner === seat ? "won" : "lost";
  const why = problem || (record ? describeResult(record, record.players, state.rules)[1] : "");
  const opponent = h("bdi", {}, record?.players[1 - seat]);
  return row(
    id,
    h(`span.result.${result}`, {}, result),
    h(
      "b",
      {},
      record ? h("a", { href: addressOf(["game", id]) }, "Against ", opponent) : "Did not load",
    ),
    [`Version ${version}`, describeDate(at), why],
    button("Log", () => showLog("The game's log", ask, { game: id }, problem)),
  );
}

/**
 * @param {string | number} key @param {Content} mark @param {Content} title
 * @param {string[]} facts @param {Content[]} actions
 */
const row = (key, mark, title, facts, ...actions) =>
  h(
    "li",
    { key },
    mark,
    h("p", {}, title, h("small", {}, facts.filter(Boolean).join(" · "))),
    h("div.actions", {}, actions),
  );

/** @param {string} title @param {Ask} ask @param {object} which @param {string} summary */
function showLog(title, ask, which, summary) {
  const asking = ask({ type: "get_log", ...which }, "bot_log");
  showText(
    title,
    summary,
    asking.then((log) => log.text || "It printed nothing."),
  );
}

/** @param {string} title @param {string} summary @param {Promise<string>} coming */
export async function showText(title, summary, coming) {
  let text = "Looking…";
  openDialog(title, () => [summary && note(summary), h("pre.log", { tabindex: 0 }, text)]);
  text = await coming.catch(sentence);
  changed();
}
