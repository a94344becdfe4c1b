// One game: played, watched or replayed, as the user's seat and its state decide.

/** @import {Game} from "../game.js" */
import { quickPlay } from "../parts/asking.js";
import { hasSolver, valuesOf } from "../parts/coach.js";
import { confirmThat } from "../parts/dialog.js";
import { eventOf } from "../parts/event-game.js";
import { playerBar } from "../parts/players.js";
import { button, copy, deadEnd, joinUrl } from "../parts/widgets.js";
import { addressOf, amendAddress, moveIn } from "../shared/address.js";
import { board, pressOnBoard } from "../shared/board.js";
import { icon } from "../shared/icons.js";
import { Replay } from "../shared/replay.js";
import { columnNames, isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import * as arena from "../state.js";
import { recall } from "../storage.js";
import { written } from "../study.js";
import { describeRatingChange, describeResult } from "../words.js";

const { state, ownSeat } = arena;

const LONGEST_ID = 64;
const UNKNOWN = "There is no such game.";

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function game({ path: [, id = ""], query }) {
  if (!id || id.length > LONGEST_ID) return { title: () => "Game", view: () => deadEnd(UNKNOWN) };
  const game = arena.watch(id);
  const event = eventOf(game);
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
    const yourTurn = state.online && replay.isAtEnd && arena.isOwnTurn(game);
    const playing = isPlaying() ? { choose, yourTurn } : {};
    const values = game.hint && replay.isAtEnd ? valuesOf(game.hint.columns) : undefined;
    const share = () => copy(joinUrl() + address(), "The link");
    return h(
      "div.game",
      { key: !!game.players },
      h("h1.unseen", {}, title()),
      h("div.far", {}, playerBar(game, 1 - near)),
      board({ rules: state.rules, moves, line: game.line, values, ...playing }),
      h("div.near", {}, playerBar(game, near)),
      h(
        "section.card.panel",
        {},
        h("div.status", { role: "status", class: toneOf(game) }, status(game)),
        game.end && event?.view(),
        isPlaying() && !replay.isAtEnd
          ? h(
              "div.actions",
              {},
              button("Back to the game", () => replay.stepTo(Infinity), "primary"),
            )
          : actions(game, game.end && hasSolver() && analyseLink(game, replay.pinned)),
        !game.end && event?.view(),
        replay.controls(),
        replay.list(state.rules, game.opening),
        h(
          "div.small-print",
          {},
          h("small", {}, game.players && `${game.rated ? "Rated" : "Unrated"} game`),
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
    const [result, why] = describeResult(end, players, state.rules, ownSeat(game));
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
  return [wish && lines[wish.state], hinted].map((text) => text && h("span", {}, text));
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
  if (game.place) return button([icon("flag"), "Resign"], resign);
  return [
    !game.rated && hasSolver() && button("Hint", () => arena.isOwnTurn(game) && send("get_hint")),
    game.hasDiscOf(seat)
      ? !game.rated && button("Take back", () => send("take_back"))
      : button("Abort", abort),
    button([icon("flag"), "Resign"], resign),
  ];
}

/** It opens on the move that is shown, or else on the game's lesson. @param {Game} game @param {number | null} move */
function analyseLink(game, move) {
  const [{ moves, opening, players }, seat] = [game, ownSeat(game)];
  const own = seat >= 0 && players ? { seat, vs: players[1 - seat] } : null;
  const query = { move, review: move === null ? 1 : null, opening: opening || null, ...own };
  return h("a.button", { href: addressOf(["analyse", written(moves)], query) }, "Analyse");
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
  const terms = {
    ...(game.rated ? {} : { ...recall("terms"), moves: game.moves.slice(0, game.opening) }),
    rated: game.rated,
    seat: 1 - seat,
  };
  const rematch = offer
    ? button("Accept rematch", () => arena.answerOffer(offer, "accept"), "primary")
    : button(
        "Rematch",
        () => arena.askForGame({ type: "challenge", opponent, ...terms }),
        "primary",
      );
  return h("div.actions", {}, rematch, button("New game", quickPlay), analyse);
}

/** For a screen reader. A reply can come at once, so the move before it stays. @param {Game} game @param {number[]} moves */
function spoken({ players }, moves) {
  const lines = moves.map((column, ply) =>
    h("p", { key: ply }, `${players?.[ply % 2]}: column ${columnNames(state.rules)[column]}.`),
  );
  return h("div.unseen", { role: "log", "aria-label": "Latest moves" }, lines.slice(-2));
}
