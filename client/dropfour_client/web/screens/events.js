// The running, coming and latest events.

import { describeEvent, stateBadge } from "../parts/event.js";
import { note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { state } from "../state.js";

const NONE = "There has been no event yet. The operator holds one with `dropfour event create`.";

/** @returns {import("../routes.js").Screen} */
export function events() {
  const view = () =>
    h(
      "section.card",
      {},
      h("h1", {}, "Events"),
      state.events?.length ? eventList(state.events) : note(state.events ? NONE : "Looking…"),
    );
  return { title: () => "Events", view, follows: ["get_events"] };
}

/** @param {import("../wire").EventSummary[]} summaries */
export const eventList = (summaries) =>
  h(
    "ul.rows",
    {},
    summaries.map((one) =>
      h(
        "li",
        { key: one.event },
        h(
          "a.listed",
          { href: addressOf(["event", String(one.event)]) },
          h("b", {}, one.terms.title),
          stateBadge(one),
          h("small", {}, describeEvent(one)),
        ),
      ),
    ),
  );
