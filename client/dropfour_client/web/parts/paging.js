// A long table on a screen that nobody scrolls.

export const PAGE_MS = 12_000;

/**
 * The rows for this turn, and the first one's index. The leaders return after each later page.
 * @template Row
 * @param {Row[]} rows @param {number} size @param {number} turn
 */
export function pageOf(rows, size, turn) {
  const pages = Math.ceil(rows.length / size);
  const start = pages > 1 && turn % 2 ? size * (1 + (Math.floor(turn / 2) % (pages - 1))) : 0;
  return { start, shown: rows.slice(start, start + size) };
}
