// What a person has in this browser: a name, bots and puzzle progress. Signing out forgets them,
// so it first offers a file that brings them back.

/** @import {Account} from "../storage.js" */
import { h } from "../shared/view.js";
import { changed, notify, ownGame, reconnect, signOut } from "../state.js";
import { keep, recall } from "../storage.js";
import { closeDialog, confirmThat, openDialog } from "./dialog.js";
import { ownBots, savedToken, saveToken } from "./own-account.js";
import { button, card, download, note } from "./widgets.js";

/**
 * Every later release must open this file.
 * @typedef {object} Saved
 * @property {1} format
 * @property {string} server
 * @property {Account} [account]
 * @property {string} [spareToken] That of an account that has no person yet.
 * @property {Account[]} bots
 * @property {string} [puzzles]
 * @property {Record<string, string>} [otherPuzzles]
 */

const FILE = "dropfour-account.json";
const MOST_BYTES = 1e6;

const thisServer = () => new URL(".", location.href).href;

const hasPuzzles = () => !!(recall("puzzles") || recall("otherPuzzles"));

export const hasBelongings = () => !!(recall("account") || ownBots().length || hasPuzzles());

export function belongings(showsTokens = false) {
  /** @param {string} what @param {Account} [one] */
  const row = (what, one) =>
    h(
      "li",
      {},
      what,
      one && [h("bdi", {}, one.name), showsTokens && h("code.token", {}, one.token)],
    );
  const account = recall("account");
  return h(
    "ul.belongings",
    {},
    account && row("Your name, ", account),
    ownBots().map((bot) => row("Your bot, ", bot)),
    hasPuzzles() && row("Your puzzle progress"),
  );
}

export const signOutButton = () => button("Sign out", askToSignOut);

/** @param {string} [next] The address to go on to. */
export function askToSignOut(next) {
  let showsTokens = false;
  const toggleTokens = () => {
    showsTokens = !showsTokens;
    changed();
  };
  openDialog("Sign out?", () => [
    note("This browser forgets all of these, in every tab. Bots go on playing."),
    belongings(showsTokens),
    note(
      "A saved file brings them all back, and a token its name or bot. Whoever has either can " +
        "act as you, so take the file off a shared computer.",
    ),
    h(
      "div.actions",
      {},
      button("Save a file", save, "primary"),
      (recall("account") || ownBots().length > 0) &&
        button(showsTokens ? "Hide tokens" : "Show tokens", toggleTokens),
    ),
    ownGame() && h("p.problem", {}, "You are in a game, and its clock will go on running."),
    h(
      "div.actions",
      {},
      button("Cancel", closeDialog),
      button("Sign out", () => signOut(next), "danger"),
    ),
  ]);
}

function save() {
  const [account, bots, puzzles] = [recall("account"), ownBots(), recall("puzzles")];
  /** @type {Saved} */
  const saved = {
    format: 1,
    server: thisServer(),
    account,
    spareToken: recall("spareToken"),
    bots,
    puzzles,
    otherPuzzles: recall("otherPuzzles"),
  };
  download(FILE, [JSON.stringify(saved, null, 2)]);
}

/** A browser may number a second copy. @param {File} file */
export const looksSaved = (file) => /^dropfour-account.*\.json$/i.test(file.name);

export function restoreCard() {
  const onchange = (/** @type {any} */ { target }) => {
    if (target.files[0]) openSaved(target.files[0]);
    target.value = "";
  };
  const input = h("input.unseen", { type: "file", onchange });
  const about = h("small", {}, "It brings back an account, its bots and its puzzles.");
  const label = h("label.drop", {}, input, h("b", {}, `Open ${FILE}`), about);
  return card("Saved when you signed out?", null, label);
}

/** @param {File} file */
export async function openSaved(file) {
  const saved = await read(file);
  if (!saved) return notify(`That is not a ${FILE} that this arena can read. Sign out saves one.`);
  const [own, puzzles] = [recall("account"), recall("puzzles")];
  if (own && saved.account && own.name !== saved.account.name) {
    return notify(`That file is ${saved.account.name}'s. Sign out first.`);
  }
  const doubts = [
    saved.server !== thisServer() &&
      `It was saved at ${saved.server}. Its tokens will be sent here, so go on only if you trust ` +
        "that this is the same server.",
    puzzles && saved.puzzles && puzzles !== saved.puzzles && "It replaces your puzzle progress.",
  ].filter(Boolean);
  if (doubts.length) confirmThat("Open this file?", doubts.join(" "), "Open", () => restore(saved));
  else restore(saved);
}

/** A token that is here already stays, since the file's may be older. @param {Saved} saved */
function restore({ account, spareToken, bots, puzzles, otherPuzzles }) {
  if (spareToken && !hasBelongings()) keep("spareToken", spareToken);
  keep("account", recall("account") ?? account);
  for (const { name, token } of [...bots].reverse()) saveToken(name, savedToken(name) ?? token);
  keep("puzzles", puzzles ?? recall("puzzles"));
  if (otherPuzzles) keep("otherPuzzles", { ...otherPuzzles, ...recall("otherPuzzles") });
  reconnect();
  notify("What you saved is back.");
}

/** Null for any other kind of file. @param {File} file @returns {Promise<Saved | null>} */
async function read(file) {
  try {
    const saved = JSON.parse(await file.slice(0, MOST_BYTES).text());
    const { format, server, account, bots, spareToken = "", puzzles = "" } = saved;
    const owners = account ? [account, ...bots] : bots;
    const texts = owners.flatMap((/** @type {Account} */ one) => [one.name, one.token]);
    const others = Object.values(saved.otherPuzzles ?? {});
    const isText = [server, spareToken, puzzles, ...others, ...texts].every(
      (text) => typeof text === "string",
    );
    return format === 1 && Array.isArray(bots) && isText ? saved : null;
  } catch {
    return null;
  }
}
