// Creating and starting events. `dropfour event create` has the other terms.

/** @import {EventSummary} from "../wire" */
import { closeDialog, confirmThat, openDialog } from "../parts/dialog.js";
import { describeEvent } from "../parts/event.js";
import { button, card, choice, note, typed } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { counted, isolated } from "../shared/text.js";
import { h } from "../shared/view.js";
import { changed, state } from "../state.js";
import { sentence } from "../words.js";
import { order, reporting } from "./line.js";

const LONGEST_TITLE = 64;
// The clocks that `dropfour event create` gives.
const FOR_BOTS = { only: "bot", move_ms: 2000, bank_ms: 60_000 };
const WITH_PEOPLE = { move_ms: 10_000, bank_ms: 120_000 };
const ALL_UPLOADS = "All uploads";
/** @type {Record<string, {terms: object, about: string}>} */
const FIELDS = {
  [ALL_UPLOADS]: { terms: FOR_BOTS, about: "Every uploaded bot that can play is entered now." },
  Bots: { terms: FOR_BOTS, about: "Their authors enter them." },
  People: { terms: { ...WITH_PEOPLE, only: "human" }, about: "People enter themselves." },
  Both: { terms: WITH_PEOPLE, about: "People enter themselves or their bots." },
};
/** @type {Record<string, string>} */
const FORMATS = { "Round robin": "round-robin", Swiss: "swiss", Knockout: "knockout" };

export function eventsCard() {
  const coming = state.events?.filter((one) => ["open", "running"].includes(one.state)) ?? [];
  return card(
    "Events",
    button("New event", askForTerms),
    coming.length ? h("ul.rows", {}, coming.map(row)) : note("None is open or running."),
  );
}

/** @param {EventSummary} summary */
function row(summary) {
  const { event, terms, entrants } = summary;
  const start = () => reporting(order({ type: "start_event", event }, "event"));
  const detail = `It has ${counted(entrants, "entrant")}, and nobody can enter later.`;
  const askFirst = () => confirmThat(`Start ${isolated(terms.title)}?`, detail, "Start", start);
  return h(
    "li",
    { key: event },
    h(
      "a",
      { href: addressOf(["event", event]) },
      h("b", {}, terms.title),
      h("small", {}, describeEvent(summary)),
    ),
    summary.state === "open" && button("Start", askFirst, "primary"),
  );
}

function askForTerms() {
  const fields = Object.keys(FIELDS).filter((one) => state.takesUploads || one !== ALL_UPLOADS);
  const form = { title: "", format: "Round robin", field: fields[0], problem: "" };
  const set = (/** @type {keyof typeof form} */ key) => (/** @type {string} */ text) => {
    form[key] = text;
    changed();
  };
  const onsubmit = (/** @type {Event} */ submitted) => {
    submitted.preventDefault();
    const title = form.title.trim().replace(/\s+/g, " ");
    const terms = { title, format: FORMATS[form.format], ...FIELDS[form.field].terms };
    order({ type: "create_event", terms, enter_all: form.field === ALL_UPLOADS }, "event").then(
      closeDialog,
      (refusal) => set("problem")(sentence(refusal)),
    );
  };
  const props = { required: true, pattern: ".*\\S.*", maxlength: LONGEST_TITLE, autofocus: true };
  openDialog("New event", () =>
    h(
      "form",
      { onsubmit },
      h(
        "label.field",
        {},
        "Title",
        h("input", { ...props, value: form.title, oninput: typed(set("title")) }),
      ),
      choice("Format", Object.keys(FORMATS), form.format, set("format")),
      choice("For", fields, form.field, set("field")),
      note(FIELDS[form.field].about),
      h("p.problem", { role: "alert" }, form.problem),
      h("button.primary.large", {}, "Create"),
    ),
  );
}
