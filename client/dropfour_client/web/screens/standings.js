// Everyone's standing, live, in the server's order.

import { standingsTable } from "../parts/table.js";
import { button, choice, note, typed } from "../parts/widgets.js";
import { addressOf, amendAddress } from "../shared/address.js";
import { counted, matcher } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";

const PAGE = 100;
const LEGEND =
  "A rating is what a player's games have proved, so it rises towards their strength as they " +
  "play. ? marks one that is still unsure, and those players come last.";
const KINDS = new Map([
  ["All", ["human", "bot"]],
  ["People", ["human"]],
  ["Bots", ["bot"]],
]);

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function standings({ query }) {
  const kind = [...KINDS.keys()].find((known) => known === query.get("kind")) ?? "All";
  const filter = {
    kind,
    find: query.get("find") ?? "",
    most: PAGE,
    sparring: query.has("sparring"),
  };

  /** @param {Partial<typeof filter>} change */
  function show(change) {
    const { kind, find, sparring } = Object.assign(filter, change);
    amendAddress(
      addressOf(["standings"], {
        kind: kind === "All" ? null : kind,
        find,
        sparring: sparring ? 1 : null,
      }),
    );
    changed();
  }

  function view() {
    const everyone = [...(state.standings?.values() ?? [])];
    const matches = matcher(filter.find);
    const found = everyone.filter(
      (row) => KINDS.get(filter.kind)?.includes(row.kind) && matches(row.name),
    );
    const rows = filter.sparring || filter.find ? found : found.filter((row) => !row.sparring);
    const levels = filter.find ? 0 : found.filter((row) => row.sparring).length;
    const fold = `${filter.sparring ? "Hide" : "Show"} ${counted(levels, "sparring level")}`;
    const online = everyone.filter((row) => row.online).length;
    const search = { type: "search", placeholder: "Find a player", "aria-label": "Find a player" };
    return h(
      "section.card.ladder",
      {},
      h(
        "div.heading",
        {},
        h("h1", {}, "Standings"),
        h("small", {}, `${counted(everyone.length, "player")}, ${online} online`),
      ),
      h(
        "div.filters",
        {},
        choice("Show", [...KINDS.keys()], filter.kind, (kind) => show({ kind })),
        h("input", { ...search, value: filter.find, oninput: typed((find) => show({ find })) }),
      ),
      rows.length
        ? standingsTable(rows.slice(0, filter.most))
        : note(state.standings ? "Nobody here matches." : "Looking…"),
      rows.length > filter.most && button("Show more", () => show({ most: filter.most + PAGE })),
      levels > 0 && button(fold, () => show({ sparring: !filter.sparring }), "link"),
      note(LEGEND),
    );
  }

  return { title: () => "Standings", view, follows: ["get_standings"] };
}
