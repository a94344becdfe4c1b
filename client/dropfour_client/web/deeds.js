// What a person has done and the server has yet to receive. It is sent again until it arrives.

/** @import {ToPlayer, ToServer} from "./wire" */

/** @type {Record<string, string>} Each is harmless if it arrives twice. The tray shows its name. */
const NAMES = {
  move: "your move",
  resign: "your resignation",
  abort: "your leaving the game",
  take_back: "your take-back",
  answer_take_back: "your answer",
  accept: "your answer",
  decline: "your answer",
  invite: "your invitation",
  discard: "your change",
  join_event: "your entry",
  use_upload: "your choice of version",
  set_note: "your note",
};

/**
 * @typedef {object} Deed
 * @property {ToServer} message
 * @property {string} name
 * @property {boolean} hasAnswer If not, a `pong` that follows it is its receipt.
 * @property {Promise<ToPlayer>} receipt
 * @property {(receipt: ToPlayer) => void} settle
 */

/** @type {Deed[]} Oldest first. */
export const deeds = [];

/** @param {ToServer} message */
export const isDeed = ({ type }) => type in NAMES;

/** @param {string} type */
export const isOnItsWay = (type) => deeds.some(({ message }) => message.type === type);

/**
 * Keep a deed until its receipt comes. A repeat of the latest is that same deed.
 * @param {ToServer} message @param {boolean} hasAnswer @param {(deed: Deed) => void} deliver
 */
export function keepDeed(message, hasAnswer, deliver) {
  const latest = deeds.at(-1);
  if (latest && JSON.stringify(latest.message) === JSON.stringify(message)) return latest.receipt;
  /** @type {Deed["settle"]} */
  let settle = () => {};
  /** @type {Promise<ToPlayer>} */
  const receipt = new Promise((resolve) => {
    settle = (answer) => {
      deeds.splice(deeds.indexOf(deed), 1);
      resolve(answer);
    };
  });
  const deed = { message, name: NAMES[message.type], hasAnswer, receipt, settle };
  deeds.push(deed);
  deliver(deed);
  return receipt;
}
