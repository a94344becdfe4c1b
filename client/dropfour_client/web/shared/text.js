/** @import {Rules} from "../wire" */

export const SIDES = ["Red", "Yellow"];

/** @param {number} number @param {string} noun */
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** One character for each column, as moves are written. @param {Rules} rules */
export const columnNames = ({ columns }) =>
  (columns <= 9 ? "123456789" : "abcdefghijklmnop").slice(0, columns);

/** Keeps a right-to-left name from turning its sentence around. @param {string} name */
export const isolated = (name) => (/^[ -\u04ff]*$/.test(name) ? name : `\u2068${name}\u2069`);

/** Letters that Unicode does not take apart into a plain one and an accent. */
const PLAIN = new Map(
  "øo łl đd ðd ħh ŧt ıi ŋn æae œoe ßss þth ςσ ’'".split(" ").map((one) => [one[0], one.slice(1)]),
);

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/./gu, (letter) => PLAIN.get(letter) ?? letter);

/** A test for names: each word must be there, whatever its case or accents. @param {string} search */
export function matcher(search) {
  const words = plain(search).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ name) => words.every((word) => plain(name).includes(word));
}
