// A copy of the sign-in, in a cookie that the server sets. Safari clears a site's storage after a
// week without a visit, and keeps such a cookie.

/** @typedef {Partial<Pick<import("./storage.js").Kept, "account" | "spareToken" | "bots">>} Keepsake */

const MOST_CHARACTERS = 3000;
const PATIENCE_MS = 5000;
// Every browser on an iPhone says this too. Others go without, since a browser shows a cookie to
// every port of its host.
const IS_NEEDED = navigator.vendor === "Apple Computer, Inc.";

/** Orders go one at a time, so that the last one holds. */
let latest = Promise.resolve("");

/** @returns {Promise<Keepsake | null>} */
export async function fetchKeepsake() {
  try {
    const text = atob((await order("get")).replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(text, (one) => one.charCodeAt(0))));
  } catch {
    return null;
  }
}

/** If it does not fit, the oldest bots are left out. @param {Keepsake | null} kept */
export function sendKeepsake(kept) {
  const bytes = new TextEncoder().encode(JSON.stringify(kept));
  const base64 = btoa(String.fromCharCode(...bytes));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (text.length > MOST_CHARACTERS && kept?.bots?.length) {
    sendKeepsake({ ...kept, bots: kept.bots.slice(0, -1) });
  } else order(kept ? `set ${text}` : "forget");
}

/** A failure is left alone, since each visit sends its order again. @param {string} what */
function order(what) {
  const send = async () => {
    const answer = await fetch(`keep/sign-in${location.protocol === "https:" ? "?secure" : ""}`, {
      headers: { "Dropfour-Keep": what },
      keepalive: true, // Signing out reloads the page at once.
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return answer.ok ? answer.text() : "";
  };
  if (IS_NEEDED) latest = latest.then(send).catch(() => "");
  return latest;
}
