// A file that is dropped anywhere goes to the upload screen, and does not replace the page. A saved
// account is opened, and never uploaded as a bot.

import { notify, state } from "../state.js";
import { looksSaved, openSaved } from "./belongings.js";

/** @type {File | null} Dropped on another screen. */
let waiting = null;
/** @type {((file: File) => void) | null} */
let taker = null;

/** Take the file that waits, and each one until the result is called. @param {(file: File) => void} take */
export function takeDrops(take) {
  if (waiting) take(waiting);
  [waiting, taker] = [null, take];
  return () => {
    if (taker === take) taker = null;
  };
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.length) return;
  event.preventDefault();
  if (looksSaved(files[0])) openSaved(files[0]);
  else if (!state.takesUploads) notify("This server takes no uploads.");
  else if (files.length > 1 || event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory) {
    notify("Drop one file. For a folder or several files, zip them first.");
  } else if (taker) taker(files[0]);
  else {
    waiting = files[0];
    if (!location.hash.startsWith("#/upload")) location.hash = "#/upload";
  }
});
