// One bot as the operator sees it: its code and logs, and its account's link and extra time.

/** @import {LeagueRow, Messages, Version} from "../wire" */
/** @import {Ask} from "../parts/uploading.js" */
import { describeStatus, games, showText, versions } from "../parts/bot-history.js";
import { confirmThat, openDialog } from "../parts/dialog.js";
import { askForText } from "../parts/prompt.js";
import { signInLinkView } from "../parts/secret-qr.js";
import { fetchFile } from "../parts/uploading.js";
import { button, note } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { counted, isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { newToken } from "../storage.js";
import { line, order, reporting } from "./line.js";

const MOST_SHOWN_BYTES = 500_000;
const MOST_EXTRA_DAYS = 366;

/** @param {LeagueRow} row */
export const describeOwner = ({ name, issued_to, person, extra_days, banned }) =>
  [
    issued_to === null ? "not issued" : issued_to !== name && `issued to ${isolated(issued_to)}`,
    person && person !== name && `plays as ${isolated(person)}`,
    extra_days && counted(extra_days, "extra day"),
    banned && "banned",
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {LeagueRow} row @param {Messages["uploads"] | null} bot @param {string} url What browsers open. */
export function studentView(row, bot, url) {
  const { name, handed_in } = row;
  /** @type {Ask} */
  const ask = (message, answer) => line.ask({ ...message, name }, answer);
  const code = (/** @type {Version} */ { version, file, verdict }) =>
    verdict !== "refused" && button("Code", () => showText(file, "", fetchCode(ask, version)));
  const handedIn = handed_in === null ? "nothing" : `version ${handed_in}`;
  return h(
    "div.profile",
    {},
    h(
      "section.card.summary",
      {},
      h(
        "div.heading",
        {},
        h("h1", {}, h("bdi", {}, name)),
        h("a", { href: "#/operator" }, "The class"),
      ),
      note([`Handed in ${handedIn}`, describeOwner(row)].filter(Boolean).join(" · ")),
      bot && h("p", { role: "status" }, describeStatus(bot)),
      h(
        "div.actions",
        {},
        button("New sign-in link", () => askToReset(name, url)),
        bot && button("More time", () => askForDays(row)),
      ),
    ),
    bot && [versions(bot, ask, code), games(bot, ask)],
  );
}

/** @param {Ask} ask @param {number} version */
async function fetchCode(ask, version) {
  const file = await fetchFile(ask, version);
  const text = file.size > MOST_SHOWN_BYTES ? "\0" : await file.text();
  return text.includes("\0") ? "This is not a short text file. Save it to look inside." : text;
}

/** @param {string} name @param {string} url */
function askToReset(name, url) {
  async function reset() {
    const token = newToken();
    await order({ type: "set_token", name, token, replace: true }, "done");
    const about = "Send it to the student, or let them scan it. It cannot be shown again.";
    const link = url + addressOf(["signin", token]);
    openDialog(`A link for ${isolated(name)}`, () => signInLinkView(link, about));
  }
  const detail = "The account's old link and token stop working, on every device.";
  confirmThat("Make a new sign-in link?", detail, "Replace", () => reporting(reset()));
}

/** @param {LeagueRow} row */
function askForDays({ name, extra_days }) {
  const about = "This account's deadline is that much later than everyone's.";
  const words = { title: "More time", label: "Extra days", about, verb: "Set" };
  const props = { type: "number", min: 0, max: MOST_EXTRA_DAYS, step: "any", required: true };
  askForText(words, { ...props, value: String(extra_days) }, (text) =>
    order({ type: "set_account", name, extra_days: Number(text) }, "done"),
  );
}
