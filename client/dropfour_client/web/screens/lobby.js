// The lobby: ways to play, who is here, and a game to look at.

/** @import {Standing} from "../wire" */
import { challenge, discard, invite, quickPlay, resume } from "../parts/asking.js";
import { Channel } from "../parts/channel.js";
import { presence, standingsTable } from "../parts/table.js";
import { button, card, note, playerLink } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { icon } from "../shared/icons.js";
import { counted, isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, STANDARD, state } from "../state.js";
import { describeLine, describeRating, describeTerms } from "../words.js";

const BOTS_OFFERED = 8;
const PEOPLE_SHOWN = 8;
const LEADERS_SHOWN = 5;

/** @returns {import("../routes.js").Screen} */
export function lobby() {
  const channel = new Channel({ thoughts: false });
  let showsEveryone = false;

  /** @param {Standing[]} others */
  function people(others) {
    others.sort((a, b) => a.name.localeCompare(b.name));
    const shown = showsEveryone ? others : others.slice(0, PEOPLE_SHOWN);
    const showEveryone = () => {
      showsEveryone = true;
      changed();
    };
    return card(
      "People online",
      others.length > 0 && h("small", {}, others.length),
      others.length ? h("ul.rows", {}, shown.map(person)) : note("Nobody else is here just now."),
      shown.length < others.length && button("Show everyone", showEveryone, "link"),
    );
  }

  function view() {
    const rows = [...(state.standings?.values() ?? [])];
    const others = rows.filter((row) => row.online && row.name !== state.name);
    const leaders = rows.filter((row) => row.games && !row.sparring).slice(0, LEADERS_SHOWN);
    const running = state.live?.total ? counted(state.live.total, "live game") : "More games";
    return h(
      "div.lobby",
      {},
      h(
        "div.stack",
        {},
        leftOpen(),
        ways(),
        coach(others.filter(levelOf)),
        bots(others.filter((row) => row.kind === "bot" && !levelOf(row))),
        people(others.filter((row) => row.kind === "human")),
      ),
      h(
        "div.stack",
        {},
        card("Now showing", h("a", { href: "#/watch" }, running), channel.view()),
        card(
          "Leaders",
          h("a", { href: "#/standings" }, "All standings"),
          leaders.length ? standingsTable(leaders) : note("Nobody has a rating yet."),
        ),
      ),
    );
  }

  return {
    title: () => "Play",
    view,
    follows: ["get_live_games", "get_standings"],
    connected: () => channel.connected(),
    close: () => channel.close(),
  };
}

function leftOpen() {
  const { invitation, paused } = state.pending;
  /** @param {string} title @param {string} about @param {import("../shared/view.js").Content[]} actions */
  const row = (title, about, ...actions) =>
    h(
      "li",
      { key: title },
      h("p", {}, h("b", {}, title), h("small", {}, about)),
      h("div.actions", {}, actions),
    );
  const rows = [
    paused &&
      row(
        `Your game with ${isolated(paused.opponent)}`,
        `Paused after ${counted(paused.moves.length, "move")}`,
        button("Discard", () => discard("paused")),
        button("Resume", () => resume(paused), "primary"),
      ),
    invitation &&
      row(
        "Your invitation",
        describeTerms(invitation),
        button("Withdraw", () => discard("invitation")),
        h("a.button.primary", { href: addressOf(["invite", invitation.code]) }, "Show link"),
      ),
  ];
  return (paused || invitation) && card("Still open", null, h("ul.rows.left-open", {}, rows));
}

function ways() {
  const { columns, rows } = state.rules;
  const isUsual = columns === STANDARD.columns && rows === STANDARD.rows;
  const size = isUsual ? "" : `, on ${columns} × ${rows}`;
  return h(
    "section.hero",
    {},
    h("h1", {}, `${describeLine(state.rules)} wins${size}`),
    h("p", {}, "Quick play finds you a person, or else the bot nearest your strength."),
    h(
      "div.ways",
      {},
      button([icon("bolt"), "Quick play"], quickPlay, "large main"),
      button([icon("person"), "Play a person"], () => quickPlay(true), "large"),
      button([icon("link"), "Invite a friend"], invite, "large"),
    ),
  );
}

/** 0 for anyone but a sparring level. @param {Standing} row */
const levelOf = ({ name, kind }) =>
  Number((kind === "bot" && /^sparring-(10|[1-9])$/.exec(name)?.[1]) || 0);

/** @param {Standing[]} levels */
function coach(levels) {
  levels.sort((a, b) => levelOf(a) - levelOf(b));
  const tiles = levels.map((bot) => {
    const props = {
      key: bot.name,
      "aria-label": `Sparring level ${levelOf(bot)}`,
      onclick: () => challenge(bot),
    };
    return h("button", props, levelOf(bot), h("small", {}, describeRating(bot)));
  });
  return card(
    "Get better",
    tiles.length > 0 && h("small", {}, "Spar at your level"),
    tiles.length > 0 && h("div.levels", {}, tiles),
    h(
      "div.actions",
      {},
      h("a.button", { href: "#/puzzles" }, "Puzzles"),
      h("a.button", { href: "#/analyse" }, "Analysis board"),
    ),
  );
}

/** A spread of those online, from the weakest to the strongest. @param {Standing[]} online */
function bots(online) {
  online.sort((a, b) => (a.shown ?? a.rating) - (b.shown ?? b.rating));
  const count = Math.min(online.length, BOTS_OFFERED);
  const tiles = Array.from({ length: count }, (_, level) => {
    const bot = online[Math.round((level * (online.length - 1)) / (count - 1 || 1))];
    const bars = Array.from({ length: count }, (_, n) => h("i", { class: n <= level && "on" }));
    return h(
      "button.bot",
      { key: bot.name, onclick: () => challenge(bot) },
      h("bdi", {}, bot.name),
      h("small", {}, describeRating(bot)),
      h("span.strength", { role: "img", "aria-label": `strength ${level + 1} of ${count}` }, bars),
    );
  });
  return card(
    "Play a bot",
    online.length > count
      ? h("a", { href: "#/standings?kind=Bots" }, `All ${online.length}`)
      : count > 1 && h("small", {}, "Weakest first"),
    count
      ? h("div.bots", {}, tiles)
      : note(state.standings ? "No other bot is online." : "Looking…"),
    state.takesUploads && h("a.button", { href: "#/upload" }, "Upload your own bot"),
  );
}

/** @param {Standing} row */
function person(row) {
  const game = state.live?.running.find(({ players }) => players.includes(row.name));
  return h(
    "li",
    { key: row.name },
    presence(row),
    playerLink(row.name),
    h("small", {}, describeRating(row)),
    game
      ? h("a.button", { href: `#/game/${encodeURIComponent(game.game)}` }, "Watch")
      : button("Challenge", () => challenge(row)),
  );
}
