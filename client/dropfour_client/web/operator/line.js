// The operator's own connection. It is apart from the page's, so that the operator can play too.

import { Connection } from "../connection.js";
import { changed, notify } from "../state.js";
import { operator } from "../storage.js";
import { sentence } from "../words.js";

const REFRESH_MS = 3000;

let refresh = () => {};
let isOnline = false;
/** @type {Set<() => void>} An order may not be safe to repeat, so the operator is told instead. */
const onLoss = new Set();

export const line = new Connection({
  hello: () => ({ type: "hello", protocol: 1, any_rules: true, token: operator.recall()?.token }),
  hear(message) {
    if (message.type !== "welcome") return;
    isOnline = message.operator;
    if (isOnline) refresh();
    else forgetToken();
  },
  lost() {
    isOnline = false;
    for (const tell of onLoss) tell();
    onLoss.clear();
  },
});

export function forgetToken() {
  operator.keep(null);
  line.stop();
  changed();
}

/** Connect, and call `look` every few seconds until the result is called. @param {() => Promise<void>} look */
export function keepLooking(look) {
  refresh = () => {
    if (isOnline) look().then(changed, (refusal) => notify(sentence(refusal)));
  };
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  line.open();
  return () => {
    clearInterval(timer);
    line.stop();
  };
}

/**
 * Change something, and look again. Rejects with the server's `error`.
 * @type {Connection["ask"]}
 */
export async function order(message, answer) {
  if (!isOnline) throw { message: "the server is away; try again in a moment" };
  const tell = () => notify("The connection dropped. Check whether your change was made.");
  onLoss.add(tell);
  const answered = await line.ask(message, answer).finally(() => onLoss.delete(tell));
  refresh();
  return answered;
}

/** @param {Promise<unknown>} work */
export const reporting = (work) => work.catch((refusal) => notify(sentence(refusal)));
