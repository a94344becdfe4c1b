// A QR code for a link that holds a secret. It comes over the socket, since the address of an
// image would put the secret in a proxy's log.

import { h } from "../shared/view.js";
import { changed, server, state } from "../state.js";
import { button, copy, note } from "./widgets.js";

/** @type {Map<string, string[]>} By link. It is empty while the server draws it. */
const drawn = new Map();

/** @param {string} link */
export function secretQr(link) {
  if (!state.online && !drawn.get(link)?.length) drawn.delete(link);
  else if (!drawn.has(link)) {
    drawn.set(link, []);
    server.ask({ type: "get_qr", text: link }, "qr").then(
      ({ rows }) => drawn.set(link, rows) && changed(),
      () => null, // The link is shown beside it.
    );
  }
  const rows = drawn.get(link) ?? [];
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
  );
  const viewBox = `0 0 ${rows.length || 1} ${rows.length || 1}`;
  const props = { viewBox, role: "img", "aria-label": "The link as a QR code" };
  return h("svg.qr.secret", props, h("path", { d: runs.join("") }));
}

/** For a dialog. @param {string} link @param {string} about */
export const signInLinkView = (link, about) => [
  secretQr(link),
  note(about),
  h("code.link-text", {}, link),
  button("Copy link", () => copy(link, "The link"), "primary"),
];
