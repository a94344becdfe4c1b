// The operator's screen: the deadline, events and the class at `#/operator`, and one bot at
// `#/operator/NAME`.

/** @import {LeagueRow, Messages} from "../wire" */
import { describeDeadline } from "../parts/bot-history.js";
import { confirmThat } from "../parts/dialog.js";
import { secretIn } from "../parts/own-account.js";
import { askForText } from "../parts/prompt.js";
import { button, card, choice, copy, deadEnd, note, typed } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { matcher } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";
import { operator } from "../storage.js";
import { describeDate } from "../words.js";
import { eventsCard } from "./events.js";
import { forgetToken, keepLooking, line, order, reporting } from "./line.js";
import { describeOwner, studentView } from "./student.js";

const [EVERYONE, MISSING] = ["Everyone", "Handed in nothing"];

const sheet = { rel: "stylesheet", href: "operator/desk.css" };
document.head.append(Object.assign(document.createElement("link"), sheet));

// These outlast a look at one student.
let [search, shown] = ["", EVERYONE];

/** @param {string} name A bot's, or none for the class. */
export function desk(name) {
  /** @type {Messages["league"] | null} */
  let league = null;
  /** @type {Messages["uploads"] | null} */
  let bot = null;

  const close = keepLooking(async () => {
    const whole = await fetchLeague();
    const isListed = state.takesUploads && whole.rows.some((row) => row.name === name);
    bot = isListed ? await line.ask({ type: "get_uploads", name }, "uploads") : null;
    league = whole;
    const kept = operator.recall();
    if (kept) operator.keep({ ...kept, joinCode: secretIn(whole.join_link ?? "") });
  });

  function view() {
    if (!league) return note("Looking…");
    if (!name) return h("div.profile.desk", {}, summary(league), eventsCard(), table(league));
    const row = league.rows.find((one) => one.name === name);
    return row ? studentView(row, bot, league.url) : deadEnd("The league has no such bot.");
  }

  return { view, close };
}

async function fetchLeague() {
  const league = await line.ask({ type: "get_league" }, "league");
  while (league.rows.length < league.total) {
    const page = await line.ask({ type: "get_league", skip: league.rows.length }, "league");
    league.rows.push(...page.rows);
    league.total = page.total;
  }
  return league;
}

/** @param {Messages["league"]} league */
function summary({ deadline, join_link }) {
  const is_frozen = deadline !== null && 1000 * deadline <= Date.now();
  const freeze = (/** @type {object} */ how) =>
    reporting(order({ type: "freeze", ...how }, "done"));
  const freezeNow = () =>
    confirmThat("Freeze now?", "No more uploads are taken. Bots play on.", "Freeze", () =>
      freeze({}),
    );
  const lift = () =>
    confirmThat("Lift the deadline?", "Uploads are taken with no end.", "Lift", () =>
      freeze({ lift: true }),
    );
  return h(
    "section.card",
    {},
    h("div.heading", {}, h("h1", {}, "Operator"), button("Forget token", forgetToken)),
    state.takesUploads
      ? [
          h(
            "p",
            { role: "status" },
            describeDeadline({ deadline, is_frozen }) || "There is no deadline.",
          ),
          h(
            "div.actions",
            {},
            button("Set deadline", () => askForDeadline(deadline)),
            !is_frozen && button("Freeze now", freezeNow),
            deadline !== null && button("Lift", lift),
          ),
        ]
      : note("This server takes no uploads. `dropfour serve --uploads` makes it a league."),
    join_link && [
      note("Whoever opens the join link may upload."),
      h(
        "div.actions",
        {},
        button("Copy join link", () => copy(join_link, "The join link")),
        h(
          "a.button",
          { href: addressOf(["projector"], { join: secretIn(join_link) }) },
          "Project it",
        ),
      ),
    ],
  );
}

/** @param {number | null} deadline */
function askForDeadline(deadline) {
  const date = deadline === null ? new Date() : new Date(1000 * deadline);
  if (deadline === null) date.setHours(23, 59);
  const value = new Date(+date - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 16);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const about = `From then, no upload or change of version is taken. The time zone is ${zone}.`;
  const words = { title: "The deadline", label: "Date and time", about, verb: "Set" };
  const range = { min: "2000-01-01T00:00", max: "2100-01-01T00:00" };
  askForText(words, { type: "datetime-local", required: true, value, ...range }, (text) =>
    order({ type: "freeze", at: +new Date(text) / 1000 }, "done"),
  );
}

/** @param {Messages["league"]} league */
function table({ rows }) {
  if (!rows.length) {
    const how = "`dropfour admin issue` gives each student an account, and they are listed here.";
    return h("div.summary", {}, card("The class", null, note(how)));
  }
  const fits = matcher(search);
  const listed = rows
    .filter((row) => shown === EVERYONE || row.handed_in === null)
    .filter((row) => fits([row.name, row.issued_to, row.person].join(" ")));
  const oninput = typed((text) => {
    search = text;
    changed();
  });
  const choose = (/** @type {string} */ option) => {
    shown = option;
    changed();
  };
  const count = rows.filter((row) => row.handed_in !== null).length;
  const headings = ["Bot", "Handed in", "Last upload"].map((text) => h("th", {}, text));
  return h(
    "div.summary",
    {},
    card(
      "The class",
      h("small", {}, `${count} of ${rows.length} handed in`),
      h(
        "div.sifting",
        {},
        choice("Show", [EVERYONE, MISSING], shown, choose),
        h("label.field", {}, "Find", h("input", { type: "search", value: search, oninput })),
      ),
      listed.length
        ? h(
            "table.standings",
            {},
            h("thead", {}, h("tr", {}, headings)),
            h("tbody", {}, listed.map(tableRow)),
          )
        : note("Nobody fits."),
    ),
  );
}

/** @param {LeagueRow} row */
function tableRow(row) {
  const { name, latest, handed_in } = row;
  const mark = { accepted: ".won", refused: ".lost", waiting: "" }[latest?.verdict ?? "waiting"];
  return h(
    "tr",
    { key: name },
    h(
      "td",
      {},
      h("a", { href: addressOf(["operator", name]) }, h("b", {}, h("bdi", {}, name))),
      h("small", {}, describeOwner(row)),
    ),
    h("td", {}, handed_in === null ? h("span.result.lost", {}, "nothing") : `Version ${handed_in}`),
    h(
      "td",
      {},
      latest
        ? [
            `Version ${latest.version} `,
            h(`span.result${mark}`, {}, latest.verdict),
            h("small", {}, describeDate(latest.uploaded_at)),
          ]
        : "None",
    ),
  );
}
