// What the server has told this page, and what the page has asked for.

/** @import {Messages, Standing, Terms, ToPlayer, ToServer} from "./wire" */
import { Connection } from "./connection.js";
import { Game } from "./game.js";
import { amendAddress } from "./shared/address.js";
import { forgetEverything, isOutdated, keep, keyOf, operator, recall } from "./storage.js";
import { sentence } from "./words.js";

/** @typedef {"get_standings" | "get_live_games" | "get_events"} Feed */
/** @typedef {{name?: string, token: string}} Claim */

/** The board until a `welcome` names the arena's. */
export const STANDARD = { columns: 7, rows: 6, connect: 4 };
/** @param {typeof STANDARD} rules */
export const isStandard = ({ columns, rows, connect }) =>
  columns === STANDARD.columns && rows === STANDARD.rows && connect === STANDARD.connect;

const NEW_TOKEN = "Your token no longer opens your name. The operator can give you a new link.";
/** @type {Messages["pending"]} */
const NOTHING_PENDING = { invitation: null, paused: null };
const NOTICE_MS = 7000;
const BAN_CHECK_MS = 30_000;
// The board shows these for itself.
const UNREMARKABLE = ["game_over", "stale_move", "not_your_turn", "unknown_game", "analysis_slow"];

export const state = {
  online: false,
  /** Whether the server has ever let this page in; null until an attempt has ended. */
  wasAdmitted: /** @type {boolean | null} */ (null),
  /** Why our saved account was put out, until the user takes it up again. */
  putOut: "",
  name: /** @type {string | null} */ (recall("account")?.name ?? null),
  rules: STANDARD,
  takesUploads: false,
  /** By name, in the server's order. */
  standings: /** @type {Map<string, Standing> | null} */ (null),
  live: /** @type {Messages["live_games"] | null} */ (null),
  events: /** @type {Messages["events"]["events"] | null} */ (null),
  /** The one that is followed. */
  event: /** @type {Messages["event"] | null} */ (null),
  offers: /** @type {Map<string, Messages["offer"]>} */ (new Map()),
  games: /** @type {Map<string, Game>} */ (new Map()),
  /** The seek or challenge that awaits a game. */
  request: /** @type {{message: ToServer, id: number, why?: string} | null} */ (null),
  pending: NOTHING_PENDING,
  notices: /** @type {Map<string, number>} */ (new Map()),
};

/** The page sets these. */
export const hooks = {
  changed() {},
  connected() {},
  heard() {},
  /** @param {Game} _game @param {boolean} _isResumed @param {boolean} _wasAskedHere */
  started(_game, _isResumed, _wasAskedHere) {},
  /** One of ours has ended, and no screen shows it. @param {Game} _game */
  endedUnseen(_game) {},
};

export const changed = () => hooks.changed();

/** @type {{account: Claim, settle: (refusal?: Messages["error"]) => void} | null} */
let signingIn = null;
/** @type {Feed[]} */
let feeds = [];
let banCheck = 0;
let isCheckingBan = false;

export const server = new Connection({
  hello() {
    const account =
      signingIn?.account ?? (state.putOut && !isCheckingBan ? null : recall("account"));
    isCheckingBan = false;
    const manner = { batch: true, shared: true, any_rules: true };
    return { type: "hello", protocol: 1, kind: "human", ...manner, ...account };
  },
  hear(message, greeting) {
    if (message.type === "error" && (greeting || message.fatal)) turnedAway(message);
    else takeIn(message, greeting);
    hooks.heard();
    changed();
  },
  lost() {
    state.online = false;
    state.wasAdmitted ??= false;
    state.offers.clear();
    changed();
  },
  deedsChanged: changed,
});

addEventListener("storage", ({ key }) => {
  if (key === null || isOutdated()) startAfresh();
  else if (key === keyOf("account")) reconnect();
});
// A page that was kept for Back, or a frozen tab, may have missed that event.
for (const type of ["pageshow", "visibilitychange"]) {
  addEventListener(type, () => isOutdated() && startAfresh());
}

/** @param {ToPlayer} message @param {boolean} greeting */
function takeIn(message, greeting) {
  if (message.type === "welcome") welcomed(message);
  else if (message.type === "live_games") state.live = message;
  else if (message.type === "events") state.events = message.events;
  else if (message.type === "event") state.event = message;
  else if (message.type === "pending") state.pending = message;
  else if (message.type === "waiting" && message.code === "event") notify(sentence(message));
  else if (message.type === "offer") state.offers.set(message.challenger, message);
  else if (message.type === "withdrawn") state.offers.delete(message.challenger);
  else if (message.type === "waiting" && state.request) state.request.why = message.message;
  else if (message.type === "start") started(message, greeting);
  else if (message.type === "standings") {
    state.standings = new Map(message.rows.map((row) => [row.name, row]));
  } else if (message.type === "error") {
    const isGeneral = message.request_id === undefined && !message.game;
    if (isGeneral || message.request_id === state.request?.id) state.request = null;
    if (!UNREMARKABLE.includes(message.code)) notify(sentence(message));
  }
  const game = "game" in message && state.games.get(message.game ?? "");
  if (game) {
    game.hear(message, state.name ?? "");
    if (message.type === "error" && game.awaitsHint) server.send(game.askForHint());
    if (message.type === "rating") refreshRatings();
    if (game.end && !game.viewers && state.games.delete(game.id)) hooks.endedUnseen(game);
  }
}

/** @param {Messages["welcome"]} welcome */
function welcomed({ name, uploads, rules }) {
  Object.assign(state, { online: true, wasAdmitted: true, name, rules, takesUploads: uploads });
  if (signingIn && name) {
    const { token } = signingIn.account;
    keep("account", { name, token });
    if (token === recall("spareToken")) keep("spareToken", undefined);
    signingIn.settle();
    signingIn = null;
  }
  if (name) {
    state.putOut = "";
    clearTimeout(banCheck);
  }
  state.pending = NOTHING_PENDING;
  for (const game of state.games.values()) {
    if (!name) game.retract();
    if (!game.end) server.send({ type: "watch", game: game.id });
    if (game.awaitsHint) server.send(game.askForHint());
  }
  if (state.request && name) state.request.id = server.send(state.request.message);
  else state.request = null;
  hooks.connected();
  // Every screen shows ratings, so the standings come once even if they are not followed.
  for (const type of new Set([...feeds, "get_standings"])) {
    server.send({ type, follow: feeds.some((feed) => feed === type) });
  }
}

/** Carry on as a spectator, or the two ends would put each other out for ever. @param {Messages["error"]} error */
function turnedAway(error) {
  if (signingIn) {
    signingIn.settle(error);
    signingIn = null;
  } else if (error.fatal) {
    state.putOut = error.code === "bad_token" ? NEW_TOKEN : sentence(error);
    clearTimeout(banCheck);
    if (error.code === "banned") banCheck = setTimeout(checkBan, BAN_CHECK_MS);
  } else notify(sentence(error));
  server.retry();
}

/** The server does not tell a spectator that a ban is lifted, so the page tries its name again. */
function checkBan() {
  banCheck = setTimeout(checkBan, BAN_CHECK_MS);
  isCheckingBan = true;
  server.open();
}

/** @param {Messages["start"] & ToPlayer} start @param {boolean} isResumed */
function started(start, isResumed) {
  const known = state.games.get(start.game);
  const game = known ?? new Game(start.game);
  state.games.set(game.id, game);
  state.offers.delete(start.opponent);
  if (known) return;
  // Only a watcher is told both clocks, and who is away.
  server.send({ type: "watch", game: game.id });
  if (!isResumed) refreshRatings(); // The opponent may have come since they were last sent.
  const wasAskedHere = !!state.request;
  // This game may not be the one that was asked for, which would then start after it.
  if (state.request) cancelRequest();
  hooks.started(game, isResumed, wasAskedHere);
}

// Accounts

/** Rejects with the server's `error`. With no name, it is the token's person. @param {Claim} account */
export function connectAs(account) {
  return new Promise((resolve, reject) => {
    signingIn = { account, settle: (refusal) => (refusal ? reject(refusal) : resolve(null)) };
    server.open();
  });
}

/** @param {string} [next] The address to go on to. */
export function signOut(next) {
  forgetEverything();
  startAfresh(next);
}

/** Only a new page is sure to hold nothing of the last person's. */
function startAfresh(next = "#/") {
  if (!document.body) return; // Each key that another tab removes is an event of its own.
  server.stop();
  operator.keep(null);
  document.body.remove();
  amendAddress(next);
  location.reload();
}

export function reconnect() {
  state.putOut = "";
  server.open();
}

// Games

/** The seat that is ours, or -1. @param {Game} game */
export const ownSeat = (game) => game.players?.indexOf(state.name ?? "") ?? -1;

/** @param {Game} game */
export const isOwnTurn = (game) => !game.end && ownSeat(game) === game.mover;

export const ownGame = () => [...state.games.values()].find((g) => !g.end && ownSeat(g) >= 0);

/** Keep a game up to date until it is given to `unwatch`. @param {string} id */
export function watch(id) {
  const game = state.games.get(id) ?? new Game(id);
  if (!state.games.has(id)) server.send({ type: "watch", game: id });
  state.games.set(id, game);
  game.viewers++;
  return game;
}

/** @param {Game} game */
export function unwatch(game) {
  if (--game.viewers || (!game.end && ownSeat(game) >= 0)) return;
  state.games.delete(game.id);
  if (!game.end) server.send({ type: "unwatch", game: game.id });
}

/** @param {ToServer & Terms} message */
export function askForGame(message) {
  if (ownGame()) return notify("Finish your game first.");
  if (JSON.stringify(message) === JSON.stringify(state.request?.message)) return;
  if (state.request) cancelRequest();
  state.request = { message, id: server.send(message) };
  changed();
}

export function cancelRequest() {
  state.request = null;
  server.send({ type: "cancel", keep_invitation: true });
  changed();
}

/** @param {Messages["offer"]} offer @param {"accept" | "decline"} type */
export function answerOffer({ challenger }, type) {
  state.offers.delete(challenger);
  server.send({ type, challenger });
  changed();
}

// News

/** Follow these, and no others. @param {Feed[]} wanted */
export function follow(wanted) {
  for (const type of new Set([...wanted, ...feeds])) {
    const follow = wanted.includes(type);
    if (follow !== feeds.includes(type)) server.send({ type, follow });
  }
  feeds = wanted;
}

/** For a screen that shows some ratings, and does not follow them all. */
export function refreshRatings() {
  if (!feeds.includes("get_standings")) server.send({ type: "get_standings" });
}

/** @param {string} text */
export function notify(text) {
  clearTimeout(state.notices.get(text));
  const forget = () => state.notices.delete(text) && changed();
  state.notices.set(text, setTimeout(forget, NOTICE_MS));
  changed();
}
