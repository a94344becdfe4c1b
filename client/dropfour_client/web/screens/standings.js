// Everyone's standing, live, in the server's order.

import { standingsTable } from "../parts/table.js";
import { button, choice, note, typed } from "../parts/widgets.js";
import { addressOf, amendAddress } from "../shared/address.js";
import { counted, matcher } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";

const PAGE = 100;
const LEGEND =
  "The order is by proven rating: what luck cannot explain. ? marks a provisional one, which " +
  "rests on too few games or opponents to be placed.";
const KINDS = new Map([
  ["All", ["human", "bot"]],
  ["People", ["human"]],
  ["Bots", ["bot"]],
]);

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function standings({ query }) {
  const kind = [...KINDS.keys()].find((known) => known === query.get("kind")) ?? "All";
  const filter = { kind, find: query.get("find") ?? "", most: PAGE };

  /** @param {Partial<typeof filter>} change */
  function show(change) {
    const { kind, find } = Object.assign(filter, change);
    amendAddress(addressOf(["standings"], { kind: kind === "All" ? null : kind, find }));
    changed();
  }

  function view() {
    const everyone = [...(state.standings?.values() ?? [])];
    const matches = matcher(filter.find);
    const rows = everyone.filter(
      (row) => KINDS.get(filter.kind)?.includes(row.kind) && matches(row.name),
    );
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
      note(LEGEND),
    );
  }

  return { title: () => "Standings", view, follows: ["get_standings"] };
}
