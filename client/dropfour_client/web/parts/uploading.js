// A bot's file on its way to the server, and the tokens of this browser's bots.

import { server } from "../state.js";
import { keep, newToken, recall } from "../storage.js";
import { download } from "./widgets.js";

const PIECE_BYTES = 128 * 1024;

/** @param {string} name */
const plain = (name) => name.trim().normalize("NFKC").toLowerCase();

export const ownBots = () => recall("bots") ?? [];

/** @param {string} name */
export const savedToken = (name) => ownBots().find((bot) => plain(bot.name) === plain(name))?.token;

/** @param {string} name @param {string} [token] With none, the bot is forgotten. */
export function saveToken(name, token) {
  const others = ownBots().filter((bot) => plain(bot.name) !== plain(name));
  keep("bots", token ? [{ name: name.trim(), token }, ...others] : others);
}

/**
 * Rejects with the server's `error`.
 * @param {File} file @param {string} name @param {string} given A token, if the user gave one.
 * @param {(share: number) => void} progress
 */
export async function sendFile(file, name, given, progress) {
  const known = savedToken(name);
  const token = given || known || newToken();
  // Saved before its first use, in case the answer is lost.
  if (!known) saveToken(name, token);
  try {
    let offset = 0;
    do {
      const data = await base64(file.slice(offset, offset + PIECE_BYTES));
      const piece = { type: "upload", name, token, file: file.name, size: file.size, offset, data };
      ({ offset } = await server.ask(piece, "received"));
      progress(offset / file.size);
    } while (offset < file.size);
    saveToken(name, token);
  } catch (refusal) {
    if (!known) saveToken(name);
    throw refusal;
  }
}

/** @param {string} name @param {number} version */
export async function saveFile(name, version) {
  const request = { type: "get_upload", name, token: savedToken(name), version };
  const parts = [];
  for (let offset = 0; ; ) {
    const { file, size, data } = await server.ask({ ...request, offset }, "upload_piece");
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    parts.push(bytes);
    offset += bytes.length;
    if (offset >= size) return download(file, parts);
  }
}

/** @param {Blob} blob @returns {Promise<string>} */
const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject({ message: "that file cannot be read; choose it again" });
    reader.readAsDataURL(blob);
  });
