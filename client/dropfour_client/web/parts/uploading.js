// A bot's file on its way to the server, and back.

import { server } from "../state.js";
import { lookUp, ownToken, savedToken } from "./own-account.js";

/** @typedef {import("../connection.js").Connection["ask"]} Ask A request about one bot. */

const PIECE_BYTES = 128 * 1024;
const LONGEST_NAME = 32;

/** Ask about one of this browser's bots, as its owner. @param {string} name @returns {Ask} */
export const asOwnerOf = (name) => (message, answer) =>
  server.ask({ ...message, name, token: savedToken(name) }, answer);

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

/**
 * Rejects with the server's `error`. A new bot joins this browser's account.
 * @param {File} file @param {string} name @param {(share: number) => void} progress
 */
export async function sendFile(file, name, progress) {
  const token = savedToken(name) ?? ownToken();
  let offset = 0;
  do {
    const data = await base64(file.slice(offset, offset + PIECE_BYTES));
    const piece = { type: "upload", name, token, file: file.name, size: file.size, offset, data };
    ({ offset } = await server.ask(piece, "received"));
    progress(offset / file.size);
  } while (offset < file.size);
  await lookUp(token);
}

/** @param {Ask} ask @param {number} version */
export async function fetchFile(ask, version) {
  const parts = [];
  for (let offset = 0; ; ) {
    const { file, size, data } = await ask({ type: "get_upload", version, offset }, "upload_piece");
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    parts.push(bytes);
    offset += bytes.length;
    if (offset >= size) return new File(parts, file);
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
