// A player's page: the rating over time, the record against each opponent, and past games.

/** @import {Finished, Messages, Standing} from "../wire" */
import { challenge } from "../parts/asking.js";
import { ratingChart } from "../parts/chart.js";
import { badges, presence } from "../parts/table.js";
import { button, card, deadEnd, note, playerLink } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { sideMark } from "../shared/picture.js";
import { counted } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, server, state } from "../state.js";
import {
  describeDate,
  describeRating,
  describeResult,
  describeStrength,
  sentence,
} from "../words.js";

const PAGE = 15;
const REFRESH_MS = 1500;

/** @param {import("../shared/address.js").Address} address @param {Record<string, any>} memory @returns {import("../routes.js").Screen} */
export function player({ path: [, name = ""] }, memory) {
  /** @type {Messages["profile"] | null} */
  let profile = memory.profile ?? null;
  /** @type {Messages["games"] | null} */
  let past = memory.past ?? null;
  let problem = "";
  let wantsOlder = false;
  let loadedAt = "";
  // A bot can finish many games a second, so the page looks only now and then.
  const timer = setInterval(() => state.online && progress() !== loadedAt && load(), REFRESH_MS);

  /** It changes whenever the player finishes a game. */
  function progress() {
    const own = profile?.name ?? name;
    const { running = [], recent = [] } = state.live ?? {};
    const games = [running, recent].map((all) => all.find(({ players }) => players.includes(own)));
    return String([state.standings?.get(own)?.games, ...games.map((one) => one?.game)]);
  }

  function load() {
    [problem, loadedAt] = ["", progress()];
    settle(loadLatest());
    settle(loadProfile());
  }

  /** @param {Promise<unknown>} asking */
  const settle = (asking) =>
    asking
      .catch((refusal) => {
        problem = sentence(refusal);
      })
      .then(changed);

  async function loadProfile() {
    profile = await server.ask({ type: "get_profile", name }, "profile");
  }

  /** @param {number | null} [cursor] */
  const page = (cursor) =>
    server.ask({ type: "get_games", player: name, cursor, limit: PAGE }, "games");

  /** Older games that were asked for stay, and the list stands still rather than have a gap. */
  async function loadLatest() {
    const latest = await page();
    const fresh = latest.games.findIndex(({ game }) => game === past?.games[0]?.game);
    if (!past || (past.games.length <= PAGE && !wantsOlder)) past = latest;
    else if (fresh > 0) past = { ...past, games: [...latest.games.slice(0, fresh), ...past.games] };
  }

  async function loadOlder() {
    const from = past?.cursor;
    wantsOlder = true;
    const { games, cursor } = await page(from);
    if (past && past.cursor === from) past = { games: [...past.games, ...games], cursor };
    wantsOlder = false;
  }

  function view() {
    if (problem) return deadEnd(problem);
    if (!profile) return h("h1.unseen", {}, name);
    const { chart, opponents, name: own } = profile;
    const games = past?.games.map((game) => pastGame(game, own)) ?? [];
    return h(
      "div.profile",
      {},
      summary(profile, state.standings?.get(own) ?? profile.standing),
      h(
        "div.stack",
        {},
        card(
          "Rating",
          null,
          chart.length > 1 ? ratingChart(chart) : note("Too few games to chart."),
        ),
        card(
          "Opponents",
          h("small", {}, "Won–lost–drawn"),
          opponents.length ? h("ul.rows", {}, opponents.map(record)) : note("No rated games yet."),
        ),
      ),
      card(
        "Games",
        null,
        games.length ? h("ul.rows", {}, games) : note(past ? "No games yet." : "Looking…"),
        past?.cursor != null && button("Older games", () => wantsOlder || settle(loadOlder())),
      ),
    );
  }

  return {
    title: () => profile?.name ?? name,
    view,
    follows: ["get_live_games", "get_standings"],
    connected() {
      load();
      if (wantsOlder) settle(loadOlder());
    },
    close() {
      clearInterval(timer);
      Object.assign(memory, { profile, past });
    },
  };
}

/** @param {Messages["profile"]} profile @param {Standing | null} row */
function summary({ name, kind, about }, row) {
  const live = state.live?.running.find(({ players }) => players.includes(name));
  /** @param {string} term @param {import("../shared/view.js").Content[]} value */
  const figure = (term, ...value) => h("div", {}, h("dt", {}, term), h("dd", {}, value));
  return h(
    "section.card.summary",
    {},
    h(
      "div.heading",
      {},
      h(
        "div.who",
        {},
        presence({ online: !!row?.online }),
        h("h1", {}, h("bdi", {}, name)),
        badges(row ?? { kind }),
      ),
      h(
        "div.actions",
        {},
        live &&
          kind === "human" &&
          h("a.button", { href: addressOf(["game", live.game]) }, "Watch"),
        row?.online && name !== state.name && button("Challenge", () => challenge(row), "primary"),
      ),
    ),
    about.split("\n").map((text) => text && note(text)),
    !!row?.games &&
      h(
        "dl.figures",
        {},
        figure(
          "Rating",
          describeRating(row),
          h("small.strength-range", {}, `Likely strength ${describeStrength(row)}`),
        ),
        !row.sparring && figure("Rank", row.rank),
        figure("Rated games", row.games.toLocaleString("en")),
        figure("Won–lost–drawn", `${row.wins}–${row.losses}–${row.draws}`),
      ),
  );
}

/** @param {Messages["profile"]["opponents"][number]} against */
function record({ opponent, wins, losses, draws }) {
  const shares = Object.entries({ won: wins, drew: draws, lost: losses }).map(
    ([result, count]) => count > 0 && h(`i.${result}`, { style: `flex:${count}` }),
  );
  const figures = h("span.tally", {}, `${wins}–${losses}–${draws}`);
  return h("li", { key: opponent }, playerLink(opponent), h("span.shares", {}, shares), figures);
}

/** @param {Finished} game @param {string} name */
function pastGame(game, name) {
  const seat = game.players.indexOf(name);
  const undecided = game.reason === "aborted" ? "void" : "drew";
  const result = game.winner === null ? undecided : game.winner === seat ? "won" : "lost";
  const [, why] = describeResult(game, game.players, state.rules);
  const facts = [why, counted(game.moves.length, "move"), !game.rated && "unrated"];
  return h(
    "li",
    { key: game.game },
    h(
      "a.past",
      { href: addressOf(["game", game.game]) },
      h(`span.result.${result}`, {}, result),
      h(
        "span",
        {},
        h("b", {}, sideMark(1 - seat), h("bdi", {}, game.players[1 - seat])),
        h("small", {}, facts.filter(Boolean).join(" · ")),
      ),
      h("small.date", {}, describeDate(game.ended_at)),
    ),
  );
}
