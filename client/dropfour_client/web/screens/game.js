// One game: played, watched or replayed, as the user's seat and its state decide.

/** @import {Game} from "../game.js" */
import { isOnItsWay } from "../deeds.js";
import { onClock, quickPlay, resume } from "../parts/asking.js";
import { valuesOf } from "../parts/coach.js";
import { confirmThat } from "../parts/dialog.js";
import { eventOf } from "../parts/event-game.js";
import { playerBar } from "../parts/players.js";
import { Comparison, thoughtsSwitch } from "../parts/thinking.js";
import { button, copy, deadEnd, joinUrl } from "../parts/widgets.js";
import { addressOf, amendAddress, moveIn } from "../shared/address.js";
import { board, pressOnBoard } from "../shared/board.js";
import { icon } from "../shared/icons.js";
import { Replay } from "../shared/replay.js";
import { columnNames, isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import * as arena from "../state.js";
import { describeRatingChange, describeResult, describeScore } from "../words.js";

const { state, ownSeat } = arena;

const LONGEST_ID = 64;
const UNKNOWN = "There is no such game.";

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function game({ path: [, id = ""], query }) {
  if (!id || id.length > LONGEST_ID) return { title: () => "Game", view: () => deadEnd(UNKNOWN) };
  const game = arena.watch(id);
  const event = eventOf(game);
  const comparison = new Comparison();
  const address = () => addressOf(["game", id], { move: replay.pinned });
  /** @type {Replay} */
  const replay = new Replay(
    () => game.moves,
    moveIn(query),
    () => {
      amendAddress(address());
      arena.changed();
    },
  );
  const isPlaying = () => !game.end && ownSeat(game) >= 0;
  // A spectator is sent no `rating`, so the game's end is the cue to fetch the new ones.
  let wasRunning = false;
  function heard() {
    if (wasRunning && game.end && game.rated && ownSeat(game) < 0) arena.refreshRatings();
    wasRunning = !!game.players && !game.end;
  }
  const title = () => game.players?.map(isolated).join(" v ") ?? "Game";

  /** @param {number} column */
  function choose(column) {
    if (game.moves.filter((played) => played === column).length === state.rules.rows) {
      arena.notify(`Column ${columnNames(state.rules)[column]} is full.`);
    } else if (arena.isOwnTurn(game)) arena.server.send(game.propose(column));
    arena.changed();
  }

  function view() {
    if (game.isUnknown) return deadEnd(UNKNOWN);
    const near = Math.max(ownSeat(game), 0);
    const moves = game.moves.slice(0, replay.ply);
    const yourTurn = replay.isAtEnd && arena.isOwnTurn(game);
    const playing = isPlaying() ? { choose, yourTurn } : {};
    const values = game.hint && replay.isAtEnd ? valuesOf(game.hint.columns) : undefined;
    const above = comparison.at(game, replay.ply, values);
    const drawn = board({ rules: state.rules, moves, line: game.line, ...above, ...playing });
    const share = () => copy(joinUrl() + address(), "The link");
    return h(
      "div.game",
      { key: !!game.players },
      h("h1.unseen", {}, title()),
      h("div.far", {}, playerBar(game, 1 - near)),
      // A bot can answer between the two halves of a double tap.
      { ...drawn, props: { ...drawn.props, "data-once": true } },
      h("div.near", {}, playerBar(game, near)),
      h(
        "section.card.panel",
        {},
        h(
          "div.news",
          {},
          score(game),
          h("div.status", { role: "status", class: toneOf(game) }, status(game)),
        ),
        game.end && event?.view(),
        isPlaying() && !replay.isAtEnd
          ? h(
              "div.actions",
              {},
              button("Back to the game", () => replay.stepTo(Infinity), "primary"),
            )
          : actions(game, game.end && analyseLink(game, replay.pinned)),
        !game.end && event?.view(),
        isPlaying() && [...state.offers.values()].slice(0, 1).map(challenger),
        replay.controls(),
        replay.list(state.rules, game.opening),
        h(
          "div.small-print",
          {},
          h("small", {}, game.players && `${game.rated ? "Rated" : "Unrated"} game`),
          thoughtsSwitch(game),
          button(replay.isAtEnd ? "Copy link" : `Copy link to move ${replay.ply}`, share, "link"),
        ),
      ),
      spoken(game, moves),
    );
  }

  return {
    title,
    view,
    press: (key) => (isPlaying() && replay.isAtEnd ? pressOnBoard(key) : replay.press(key)),
    heard,
    connected: () => event?.feed.connected(),
    close() {
      event?.feed.close();
      replay.pause();
      arena.unwatch(game);
    },
  };
}

/** @param {Game} game */
function toneOf(game) {
  const hasWon = game.end?.winner === ownSeat(game);
  return (hasWon || arena.isOwnTurn(game)) && "good";
}

/** @param {Game} game */
function status(game) {
  const { players, end } = game;
  if (!players) return h("b", {}, "Opening the game…");
  if (end) {
    const [result, why] = describeEnd(game, end, players);
    const rating = game.rating && h("span", {}, describeRatingChange(game.rating));
    return [h("b", {}, result), h("span", {}, why), rating];
  }
  const gone = players.filter((_, seat) => game.absence(seat)).map(isolated);
  return [
    h("b", {}, arena.isOwnTurn(game) ? "Your move" : `${isolated(players[game.mover])} to move`),
    advice(game),
    gone.length > 0 && h("span.unseen", {}, `Away: ${gone.join(" and ")}`),
  ];
}

/** @param {Game} game @param {import("../wire").Ending} end @param {import("../wire").Pair<string>} players */
function describeEnd(game, end, players) {
  if (state.pending.paused?.game === game.id) return ["Paused", "The game was kept for you"];
  const [result, why] = describeResult(end, players, state.rules, ownSeat(game));
  const idle = game.mover === ownSeat(game) ? "You" : isolated(players[game.mover]);
  return [result, game.wasNeverBegun ? `${idle} dropped no first disc in time` : why];
}

/** From the second game of a run. @param {Game} game */
function score(game) {
  const { players, score, end } = game;
  const earlier = score[0] + score[1] - Number(!!end && end.reason !== "aborted");
  return (
    players && earlier > 0 && h("span.score", {}, describeScore(score, players, ownSeat(game)))
  );
}

/** @param {import("../wire").Messages["offer"]} offer */
const challenger = (offer) =>
  h(
    "div.small-print.challenger",
    {},
    h("small", {}, `${isolated(offer.challenger)} challenges you, for after this game.`),
    button("Decline", () => arena.answerOffer(offer, "decline"), "link"),
  );

/** @param {Game} game */
function advice(game) {
  const { wish, hint } = game;
  const isOurs = wish?.seat === ownSeat(game);
  const lines = {
    asked: isOurs ? "You asked for a take-back." : "They ask to take a move back.",
    declined: isOurs && "No take-back, they say.",
    done: "The move was taken back.",
  };
  const opponent = state.standings?.get(game.players?.[1 - ownSeat(game)] ?? "");
  const shared = arena.isOwnTurn(game) ? "You both see this hint." : "They took a hint.";
  const hinted = hint && `${opponent?.kind === "bot" ? "" : `${shared} `}${hint.text}`;
  const working = game.awaitsHint && "Working out a hint…";
  return [wish && lines[wish.state], hinted || working].map((text) => text && h("span", {}, text));
}

/** @param {Game} game @param {number} seat */
function whilePlaying(game, seat) {
  const send = (/** @type {string} */ type, fields = {}) =>
    arena.server.send({ type, game: game.id, ...fields });
  if (game.wish?.state === "asked" && game.wish.seat !== seat) {
    const answer = (/** @type {boolean} */ agree) => () => send("answer_take_back", { agree });
    return [button("Refuse", answer(false)), button("Allow", answer(true), "primary")];
  }
  const resign = () =>
    confirmThat("Resign this game?", "It counts as a loss.", "Resign", () => send("resign"));
  const abort = () =>
    confirmThat("Leave this game?", "It will have no result.", "Abort", () => send("abort"));
  const hint = () => {
    if (!arena.isOwnTurn(game)) arena.notify("A hint is for your own move.");
    else if (!game.hint) arena.server.send(game.askForHint());
    arena.changed();
  };
  const takeBack = () => arena.server.send(game.takeBack(seat));
  const resigning = working([icon("flag"), "Resign"], resign, isOnItsWay("resign"));
  if (game.place) return resigning;
  return [
    !game.rated && working("Hint", hint, game.awaitsHint),
    game.hasDiscOf(seat)
      ? !game.rated && working("Take back", takeBack, game.wish?.state === "asked")
      : working("Abort", abort, isOnItsWay("abort")),
    resigning,
  ];
}

/** A button that is busy for as long as its effect is awaited. @param {import("../shared/view.js").Content} label @param {() => void} onclick @param {boolean} isBusy */
function working(label, onclick, isBusy, look = "") {
  const plain = button(label, onclick, look);
  return { ...plain, props: { ...plain.props, "aria-busy": isBusy || null } };
}

/** It opens on the move that is shown, or else on the game's lesson. @param {Game} game @param {number | null} move */
function analyseLink(game, move) {
  const [{ moves, opening, players }, seat] = [game, ownSeat(game)];
  const own = seat >= 0 && players ? { seat, vs: players[1 - seat] } : null;
  const query = {
    move,
    review: move === null ? 1 : null,
    opening: opening || null,
    ...own,
    game: game.id,
  };
  const written = moves.map((column) => columnNames(state.rules)[column]).join("");
  return h("a.button", { href: addressOf(["analyse", written], query) }, "Analyse");
}

/** All in one row, which is what a small phone has room for. @param {Game} game @param {import("../shared/view.js").Content} analyse */
function actions(game, analyse) {
  const seat = ownSeat(game);
  if (seat < 0 || !game.players) return analyse;
  if (!game.end) return h("div.actions", { key: "playing" }, whilePlaying(game, seat));
  if (game.place) {
    const href = addressOf(["event", String(game.place.event)]);
    return h("div.actions", {}, h("a.button.primary", { href }, "Back to the event"), analyse);
  }
  const opponent = game.players[1 - seat];
  const offer = state.offers.get(opponent);
  const isAsked = state.request?.message.opponent === opponent;
  const terms = {
    ...onClock(game.control),
    moves: game.moves.slice(0, game.opening),
    rated: game.rated,
    seat: 1 - seat,
  };
  const rematch = offer
    ? button("Accept rematch", () => arena.answerOffer(offer, "accept"), "primary")
    : working(
        "Rematch",
        () => arena.askForGame({ type: "challenge", opponent, ...terms }),
        isAsked,
        "primary",
      );
  const paused = { opponent, seat, moves: game.moves, clock: game.control };
  const canResume = game.end.reason === "aborted" && !game.rated && game.hasDiscOf(seat);
  const again =
    canResume && !offer ? working("Resume", () => resume(paused), isAsked, "primary") : rematch;
  return h("div.actions", {}, again, button("New game", quickPlay), analyse);
}

/** For a screen reader. A reply can come at once, so the move before it stays. @param {Game} game @param {number[]} moves */
function spoken({ players }, moves) {
  const lines = moves.map((column, ply) =>
    h("p", { key: ply }, `${players?.[ply % 2]}: column ${columnNames(state.rules)[column]}.`),
  );
  return h("div.unseen", { role: "log", "aria-label": "Latest moves" }, lines.slice(-2));
}
