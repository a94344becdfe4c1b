// For the front of a room: games, standings and the way in. It needs no name and no attention.

import { Channel } from "../parts/channel.js";
import { EventStage } from "../parts/event-stage.js";
import { brand, switchTheme } from "../parts/frame.js";
import { PAGE_MS, pageOf } from "../parts/paging.js";
import { secretQr } from "../parts/secret-qr.js";
import { standingsTable } from "../parts/table.js";
import { joinUrl, note, qrCode } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { iconButton } from "../shared/icons.js";
import { counted } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";
import { operator } from "../storage.js";

const ROWS = 15;

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function projector({ query }) {
  // Anyone may open this screen, so it has the join link only from its address or its operator.
  const code = query.get("join") ?? operator.recall()?.joinCode;
  const channels = [new Channel({ peopleFirst: true }), new Channel({ peopleFirst: true })];
  const stage = new EventStage();
  let turn = 0;
  /** @type {WakeLockSentinel | null} */
  let awake = null;
  const timer = setInterval(async () => {
    turn++;
    changed();
    // The lock lapses whenever the tab is hidden, and plain http has none.
    if (!awake || awake.released) awake = await navigator.wakeLock?.request().catch(() => null);
  }, PAGE_MS);

  function view() {
    const everyone = [...(state.standings?.values() ?? [])];
    const rows = everyone.filter((row) => !row.sparring);
    const { start, shown } = pageOf(rows, ROWS, turn);
    const online = everyone.filter((row) => row.online).length;
    const url = joinUrl() + (code ? addressOf(["join", code]) : "");
    const address = url.replace(/^http:\/\/|\/$/g, "").split(/(?=#)/);
    return h(
      "div.projector",
      {},
      h("h1.unseen", {}, "Projector"),
      channels.map((channel) => h("section.card.showing", {}, channel.view())),
      h(
        "section.card.join",
        {},
        code ? secretQr(url) : qrCode(url),
        h(
          "div",
          {},
          h("h2", {}, code ? "Scan to play and upload, or open" : "Scan to play, or open"),
          h(
            "p.address",
            { class: code && "long" },
            address.map((part) => h("span", {}, part)),
          ),
          note(`${online} online · ${counted(state.live?.total ?? 0, "live game")}`),
        ),
        h(
          "div.tools",
          {},
          brand(),
          h(
            "div",
            {},
            iconButton("theme", "Light or dark", switchTheme),
            document.fullscreenEnabled && iconButton("screen", "Full screen", toggleFullScreen),
          ),
        ),
      ),
      h(
        "section.card.ranking",
        {},
        h(
          "div.heading",
          {},
          h("h2", {}, "Standings"),
          rows.length > ROWS &&
            h("small", {}, `${start + 1}–${start + shown.length} of ${rows.length}`),
        ),
        shown.length ? standingsTable(shown) : note("Nobody has come yet."),
      ),
    );
  }

  return {
    title: () => "Projector",
    view: () => stage.view() ?? view(),
    unattended: true,
    follows: ["get_live_games", "get_standings", "get_events"],
    connected() {
      stage.connected();
      for (const channel of channels) channel.connected();
    },
    close() {
      clearInterval(timer);
      stage.close();
      awake?.release();
      for (const channel of channels) channel.close();
    },
  };
}

const toggleFullScreen = () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
