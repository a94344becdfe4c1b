// Addresses, such as `#/game/3f9a-7?move=12`. What follows the # never reaches a server.

/** @typedef {{path: string[], query: URLSearchParams}} Address */

/** @returns {Address} */
export function currentAddress() {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path: path.split("/").map(decoded), query: new URLSearchParams(query.join("?")) };
}

/** @param {(string | number)[]} path @param {Record<string, string | number | null>} query */
export function addressOf(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#/${path.map(encodeURIComponent).join("/")}${given.length ? `?${search}` : ""}`;
}

let shownHash = location.hash;
addEventListener("hashchange", () => {
  shownHash = location.hash;
});

/** Rewrite the address, with no new step for Back. @param {string} address */
export function amendAddress(address) {
  // The user has gone elsewhere, and the screen that they are leaving has yet to hear of it.
  if (location.hash !== shownHash) return;
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // Safari allows only so many a minute, and the next one will catch up.
  }
  shownHash = location.hash;
}

/** The move that an address names, if it does. @param {URLSearchParams} query */
export const moveIn = (query) =>
  /^\d+$/.test(query.get("move") ?? "") ? Number(query.get("move")) : null;

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
