// A bot's file on its way to the server, and the tokens of this browser's bots.

import { changed, server } from "../state.js";
import { keep, newToken, recall } from "../storage.js";
import { download } from "./widgets.js";

const PIECE_BYTES = 128 * 1024;
const LONGEST_NAME = 32;

/** @param {string} name */
export const plain = (name) => name.trim().normalize("NFKC").toLowerCase();

export const ownBots = () => recall("bots") ?? [];

/** @param {string} name */
export const savedToken = (name) => ownBots().find((bot) => plain(bot.name) === plain(name))?.token;

/** @param {string} name @param {string} [token] With none, the bot is forgotten. */
export function saveToken(name, token) {
  const others = ownBots().filter((bot) => plain(bot.name) !== plain(name));
  keep("bots", token ? [{ name: name.trim(), token }, ...others] : others);
}

/** A name that the server takes. @param {string} file @param {string | null} author */
export function suggestName(file, author) {
  // A browser numbers a second download, as in `my_bot (1).py`.
  const stem = file.split(".")[0].replace(/\s*\(\d+\)/g, "");
  const words = [[...(author ?? "")].slice(0, 12).join(""), stem].map((text) =>
    text
      .normalize("NFKC")
      .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
      .match(/(?:\p{L}\p{M}{0,4}|[\p{Nd}._-])+/gu)
      ?.join(" "),
  );
  return [...(words.filter(Boolean).join("-") || "bot")].slice(0, LONGEST_NAME).join("").trim();
}

const unsureBots = () => recall("unsureBots") ?? [];

/** Keep a token without listing its bot. @param {string} name @param {string} [token] With none, it is forgotten. */
export function keepUnsure(name, token) {
  const others = unsureBots().filter((bot) => plain(bot.name) !== plain(name));
  keep("unsureBots", token ? [{ name: name.trim(), token }, ...others] : others);
}

/** List each bot whose first upload did arrive, although its answer was lost. */
export async function findUnsureBots() {
  for (const { name, token } of unsureBots()) {
    try {
      await server.ask({ type: "get_uploads", name, token }, "uploads");
      saveToken(name, token);
      keepUnsure(name);
      changed();
    } catch (refusal) {
      // An unknown name stays, since the server may still be saving its upload.
      if (/** @type {{code: string}} */ (refusal).code === "bad_token") keepUnsure(name);
    }
  }
}

/**
 * Rejects with the server's `error`.
 * @param {File} file @param {string} name @param {string} given A token, if the user gave one.
 * @param {(share: number) => void} progress
 */
export async function sendFile(file, name, given, progress) {
  const known = savedToken(name);
  const unsure = unsureBots().find((bot) => plain(bot.name) === plain(name))?.token;
  const token = given || known || unsure || newToken();
  // Saved before its first use, in case the answer is lost.
  const isNew = !known && !unsure;
  if (isNew) keepUnsure(name, token);
  try {
    let offset = 0;
    do {
      const data = await base64(file.slice(offset, offset + PIECE_BYTES));
      const piece = { type: "upload", name, token, file: file.name, size: file.size, offset, data };
      ({ offset } = await server.ask(piece, "received"));
      progress(offset / file.size);
    } while (offset < file.size);
    saveToken(name, token);
    keepUnsure(name);
  } catch (refusal) {
    if (isNew) keepUnsure(name);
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
