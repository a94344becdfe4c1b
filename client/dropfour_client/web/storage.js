// What the browser keeps. Two arenas under one domain keep theirs apart, by path.

import { fetchKeepsake, sendKeepsake } from "./keepsake.js";

/** @typedef {{name: string, token: string}} Account */
/**
 * @typedef {object} Kept
 * @property {Account} account
 * @property {Account[]} bots Those uploaded or opened here.
 * @property {string} spareToken The account's until it has a person, saved before its first use.
 * @property {string} puzzles Progress, as the server last wrote it.
 * @property {Record<string, string>} otherPuzzles The same for other boards than 7x6, by board.
 * @property {string} theme
 * @property {boolean} muted
 * @property {boolean} thoughts Whether a bot's are shown in the user's own games.
 * @property {number} signOuts How many there have been. Only this outlasts one.
 */

/** @typedef {{token: string, joinCode?: string}} Operator */

/** What says who somebody is, and so goes in the cookie too. */
const IDENTITY = /** @type {const} */ (["account", "spareToken", "bots"]);
const TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz023456789"; // None that looks like another.
/** @type {Partial<Kept>} Where storage is forbidden, things last until the page closes. */
const unsaved = {};

const PREFIX = `dropfour ${location.pathname} `;
const OPERATOR = `${PREFIX}operator`;
const signOutsAtStart = recall("signOuts");

/** @param {keyof Kept} name */
export const keyOf = (name) => PREFIX + name;

/** Whether somebody has signed out, in any tab, since this page was loaded. */
export const isOutdated = () => recall("signOuts") !== signOutsAtStart;

/** @template {keyof Kept} Name @param {Name} name @returns {Kept[Name] | undefined} */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? unsaved[name];
  } catch {
    return unsaved[name];
  }
}

/** @template {keyof Kept} Name @param {Name} name @param {Kept[Name] | undefined} value */
export function keep(name, value) {
  if (isOutdated()) return; // A late answer must not leave anything for the next person.
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value ?? null));
  } catch {
    unsaved[name] = value;
  }
  if (IDENTITY.some((one) => one === name)) backUp();
}

/** Bring back a sign-in that the browser has cleared, or else renew its cookie. */
export async function recover() {
  const isBlank = () => !recall("signOuts") && !IDENTITY.some(recall);
  if (!isBlank()) return backUp();
  const kept = await fetchKeepsake();
  if (kept && isBlank()) for (const name of IDENTITY) keep(name, kept[name]);
}

function backUp() {
  const [account, spareToken] = [recall("account"), recall("spareToken")];
  // The server lists an account's own bots, so the cookie's little room goes to the others.
  const bots = recall("bots")?.filter((bot) => ![account?.token, spareToken].includes(bot.token));
  sendKeepsake(account || spareToken || bots?.length ? { account, spareToken, bots } : null);
}

/** The operator's token lasts only as long as its tab, since a lectern's computer is shared. */
export const operator = {
  /** @type {Operator | null} */
  unsaved: null,
  /** @returns {Operator | null} */
  recall() {
    try {
      const { signOuts, ...kept } = JSON.parse(sessionStorage.getItem(OPERATOR) ?? "{}");
      return kept.token && signOuts === recall("signOuts") ? kept : this.unsaved;
    } catch {
      return this.unsaved;
    }
  },
  /** @param {Operator | null} value */
  keep(value) {
    try {
      sessionStorage.setItem(OPERATOR, JSON.stringify({ ...value, signOuts: signOutsAtStart }));
    } catch {
      this.unsaved = value;
    }
  },
};

export function forgetEverything() {
  const signOuts = (recall("signOuts") ?? 0) + 1;
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of ours) localStorage.removeItem(key);
    localStorage.setItem(keyOf("signOuts"), String(signOuts));
  } catch {
    unsaved.signOuts = signOuts;
  }
  sendKeepsake(null);
}

/** A hundred random bits, in a form that can be typed on a phone. */
export function newToken() {
  const group = () =>
    [...crypto.getRandomValues(new Uint8Array(5))].map((n) => TOKEN_LETTERS[n % 32]).join("");
  return Array.from({ length: 4 }, group).join("-");
}

export function spareToken() {
  const token = recall("spareToken") ?? newToken();
  keep("spareToken", token);
  return token;
}
