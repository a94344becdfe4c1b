// This browser's account and bots: signing in, and keeping up with what the server says of them.
// A bot that was opened here by its own token, as all were in release 1.1, is another account's.

/** @import {Messages} from "../wire" */
import { changed, connectAs, reconnect, server, state } from "../state.js";
import { keep, operator, recall, spareToken } from "../storage.js";

/** @type {Map<string, Messages["account"] | null>} By token, with null for one that opens nothing. */
const accounts = new Map();

/** @param {string} name */
export const plain = (name) => name.trim().normalize("NFKC").toLowerCase();

/** The token or code in a sign-in or join link, or else the text. @param {string} text */
export const secretIn = (text) => text.trim().replace(/^\S*#\/(signin|join)\//, "");

/** It is made up and saved if there is none yet. */
export const ownToken = () => recall("account")?.token ?? spareToken();

export const ownAccount = () =>
  accounts.get(recall("account")?.token ?? recall("spareToken") ?? "");

// Bots

const savedBots = () => recall("bots") ?? [];

/** A token that opens nothing stays saved, in case the server has only lost its database for now. */
export const ownBots = () => savedBots().filter((bot) => accounts.get(bot.token) !== null);

/** @param {string} name */
export const savedToken = (name) => ownBots().find((bot) => plain(bot.name) === plain(name))?.token;

/** @param {string} name @param {string} token */
export function saveToken(name, token) {
  const others = savedBots().filter((bot) => plain(bot.name) !== plain(name));
  keep("bots", [{ name, token }, ...others]);
}

/** Ask what a token opens, and keep none of it. @param {string} token */
export async function accountOf(token) {
  await server.ready();
  return server.ask({ type: "get_account", token }, "account");
}

/** Bring a token's bots up to date. Rejects with the server's `error`. @param {string} token */
export async function lookUp(token) {
  try {
    const account = await accountOf(token);
    // Its bots are the house's, and the token must not be saved with them.
    if (account.is_operator) throw { message: "that is the operator's token; open #/operator" };
    accounts.set(token, account);
    const own = recall("account");
    if (own?.token === token && account.person && !account.people.includes(own.name)) {
      keep("account", { name: account.person, token }); // It was renamed elsewhere.
    }
    const kept = savedBots().filter(
      (bot) => bot.token !== token || account.bots.includes(bot.name),
    );
    if (kept.length < savedBots().length) keep("bots", kept);
    for (const name of account.bots) if (savedToken(name) !== token) saveToken(name, token);
    return account;
  } catch (refusal) {
    if (/** @type {Messages["error"]} */ (refusal).code === "bad_token") accounts.set(token, null);
    throw refusal;
  } finally {
    changed();
  }
}

/** This also finds a bot whose upload arrived although its answer was lost. */
export async function lookUpAccounts() {
  const own = [recall("account")?.token, recall("spareToken")];
  for (const token of new Set([...own, ...savedBots().map((bot) => bot.token)])) {
    if (token) await lookUp(token).catch(() => null);
  }
}

// Signing in. Each rejects with the server's `error`, or with one like it.

/** Or the newcomer would have the other's bots, and the other's token would be lost. @param {string} name */
const stillOwnedBy = (name) => ({
  code: "other_account",
  message: `this browser is still ${name}'s; sign out first, on the account page`,
});

/** A new name becomes the person of this browser's account. @param {string} name */
export async function signInByName(name) {
  const own = recall("account");
  if (own && plain(own.name) !== plain(name)) throw stillOwnedBy(own.name);
  await connectAs({ name, token: ownToken() });
}

/** Says whether it was the operator's, which leaves any person signed in. @param {string} token */
export async function signInByToken(token) {
  const [account, own] = [await accountOf(token), recall("account")];
  if (account.is_operator) operator.keep({ token });
  else if (!own || own.token === token) await connectAs({ name: own?.name, token });
  // The operator has given the same person a new token.
  else if (account.people.includes(own.name)) {
    await connectAs({ name: own.name, token });
  } else throw stillOwnedBy(own.name);
  return account.is_operator;
}

/** @param {string} name */
export async function takeName(name) {
  await server.ready();
  const token = ownToken();
  const { person } = await server.ask({ type: "take_name", token, name }, "account");
  keep("account", { name: person ?? name, token });
  state.name = person;
  reconnect();
}

/** @param {string} code */
export async function useJoinCode(code) {
  const token = ownToken();
  accounts.set(token, await server.ask({ type: "use_join_code", token, code }, "account"));
}
