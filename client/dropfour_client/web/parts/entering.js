// Entering an event: oneself, or a bot whose token one has.

import { isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, notify, server, state } from "../state.js";
import { sentence } from "../words.js";
import { closeDialog, confirmThat, openDialog } from "./dialog.js";
import { describeAbsence } from "./event-news.js";
import { signInThen, VERBATIM } from "./name-form.js";
import { ownBots, plain } from "./own-account.js";
import { button, note, typed } from "./widgets.js";

const TOKENS = "`dropfour token --name NAME` prints it on the machine that runs or submitted it.";
const LOSSES = {
  knockout: "That forfeits this pairing or the next, and so the knockout.",
  other: "That forfeits the rest of this pairing, and each one after it until you rejoin.",
};

/** @type {Set<string>} Bots that were entered with a token that this browser does not keep. */
const enteredHere = new Set();

/** For each of the viewer's bots that could not play now. @param {import("../wire").Messages["event"]} event */
export function warnings({ absent }) {
  const own = new Set([...enteredHere, ...ownBots().map((bot) => bot.name)].map(plain));
  return absent
    .filter((one) => own.has(plain(one.name)) && !one.is_awaited)
    .map((one) => h("p.problem", { role: "alert" }, describeAbsence(one)));
}

/** @param {number} event @param {{leave?: boolean, name?: string, token?: string}} who */
async function send(event, who) {
  state.event = await server.ask({ type: "join_event", event, ...who }, "event");
  if (who.name) enteredHere.add(who.name);
  changed();
}

/** @param {import("../wire").Messages["event"]} event */
export function enteringButtons({ summary, rows }) {
  const { event, terms } = summary;
  const isOpen = summary.state === "open";
  /** @param {string | null} name @param {string} subject @param {{name?: string}} [who] */
  const toggle = (name, subject, who) => {
    const status = rows.find((row) => row.name === name)?.status;
    const ask = (leave = false) => send(event, { ...who, leave }).catch((r) => notify(sentence(r)));
    const leave = () => ask(true);
    const loss = LOSSES[terms.format === "knockout" ? "knockout" : "other"];
    const askFirst = () =>
      confirmThat(`Withdraw ${isolated(name ?? "")}?`, loss, "Withdraw", leave);
    if (status === "in") return button(`Withdraw ${subject}`, isOpen ? leave : askFirst, "naming");
    const enter = () => (name ? ask() : signInThen("Join", ask));
    const verb = status ? "Rejoin" : who ? "Enter" : "Join";
    return (
      (status ? status !== "out" : isOpen) && button(`${verb} ${subject}`, enter, "primary naming")
    );
  };
  return (
    (isOpen || summary.state === "running") && [
      terms.only !== "bot" && toggle(state.name, ""),
      terms.only !== "human" && [
        ownBots().map((bot) => toggle(bot.name, bot.name, bot)),
        isOpen && button("Enter a bot", () => askForBot(event)),
      ],
    ]
  );
}

/** @param {number} event */
function askForBot(event) {
  const bot = { name: "", token: "" };
  let problem = "";
  /** @param {string} label @param {keyof typeof bot} key @param {string} type */
  const field = (label, key, type) => {
    const oninput = typed((text) => Object.assign(bot, { [key]: text }));
    const input = h("input", { ...VERBATIM, type, value: bot[key], required: true, oninput });
    return h("label.field", {}, label, input);
  };
  const onsubmit = (/** @type {Event} */ submitted) => {
    submitted.preventDefault();
    send(event, { name: bot.name, token: bot.token.trim() }).then(closeDialog, (refusal) => {
      problem = sentence(refusal);
      changed();
    });
  };
  openDialog("Enter a bot", () =>
    h(
      "form",
      { onsubmit },
      field("Its name", "name", "text"),
      field("Its token", "token", "password"),
      note(TOKENS),
      h("p.problem", { role: "alert" }, problem),
      h("button.primary.large", {}, "Enter"),
    ),
  );
}
