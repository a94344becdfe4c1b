// Where the reader is. All of it is in the address, so links, Back and reload lose nothing.

import { addressOf, currentAddress, moveIn } from "../../web/shared/address.js";
import { rounds } from "./data.js";

/**
 * @typedef {object} Place
 * @property {string} view
 * @property {string} find
 * @property {number | null} page Which of the crosstable's blocks of columns, from 1.
 * @property {string | null} entrant
 * @property {number | null} game
 * @property {number | null} move
 */

/** @returns {Place} */
export function currentPlace() {
  const { path, query } = currentAddress();
  return {
    view: ["crosstable", rounds.length && "rounds"].includes(path[0]) ? path[0] : "standings",
    find: query.get("find") ?? "",
    page: Number(query.get("page")) || null,
    entrant: query.get("entrant"),
    game: query.get("game") ? Number(query.get("game")) : null,
    move: moveIn(query),
  };
}

/** @param {Place} place @param {Partial<Place>} change */
export function addressFrom(place, change) {
  const { view, ...query } = { ...place, ...change };
  return addressOf([view], query);
}
