// What the browser keeps. Two arenas under one domain keep theirs apart, by path.

/** @typedef {{name: string, token: string}} Account */
/**
 * @typedef {object} Kept
 * @property {Account} account
 * @property {Account[]} bots Those uploaded or opened here.
 * @property {Account[]} unsureBots Those whose first upload may never have arrived.
 * @property {string} spareToken Saved before its first use, in case the welcome is lost.
 * @property {import("./wire").Terms} terms Those of the latest game, for a rematch.
 * @property {string} puzzles Progress, as the server last wrote it.
 * @property {string} theme
 * @property {number} signOuts How many there have been. Only this outlasts one.
 */

const TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz023456789"; // None that looks like another.
/** @type {Partial<Kept>} Where storage is forbidden, things last until the page closes. */
const unsaved = {};

const PREFIX = `dropfour ${location.pathname} `;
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
}

export function forgetEverything() {
  const signOuts = (recall("signOuts") ?? 0) + 1;
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of ours) localStorage.removeItem(key);
    localStorage.setItem(keyOf("signOuts"), String(signOuts));
  } catch {
    unsaved.signOuts = signOuts;
  }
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
