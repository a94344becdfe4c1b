// What each step of the browser's history remembers, so that Back returns to the page as it was.

/** @typedef {{scroll: number, memory: Record<string, any>}} Visit `memory` is the screen's own. */

const REMEMBERED = 50;

/** @type {Map<number, Visit>} */
const visits = new Map();
/** @type {Visit | null} */
let current = null;
/** @type {number | null} Where to scroll, once the page has grown long enough. */
let wanted = null;

history.scrollRestoration = "manual";
for (const type of ["wheel", "pointerdown", "keydown"]) {
  const giveUp = () => {
    wanted = null;
  };
  addEventListener(type, giveUp, { passive: true });
}

/** Call this when the address has changed, before the page does. Return the screen's memory. */
export function beginVisit() {
  if (current) current.scroll = wanted ?? scrollY;
  const id = history.state?.visit ?? Math.random();
  current = visits.get(id) ?? { scroll: 0, memory: {} };
  visits.delete(id);
  visits.set(id, current);
  for (const old of [...visits.keys()].slice(0, -REMEMBERED)) visits.delete(old);
  wanted = current.scroll;
  try {
    history.replaceState({ ...history.state, visit: id }, "");
  } catch {
    // Safari allows only so many a minute. Back then finds the top of the page.
  }
  return current.memory;
}

/** Call this after each drawing. */
export function restoreScroll() {
  if (wanted === null) return;
  scrollTo(0, wanted);
  if (Math.abs(scrollY - wanted) < 1) wanted = null;
}
