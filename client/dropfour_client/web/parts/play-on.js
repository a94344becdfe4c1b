// The analysis board's dialogs: playing on against anyone who is online, and pasting a position.

import { addressOf } from "../shared/address.js";
import { SIDES } from "../shared/text.js";
import { h } from "../shared/view.js";
import { askForGame, changed, state } from "../state.js";
import { written } from "../study.js";
import { describeRating, sentence } from "../words.js";
import { askCoach } from "./coach.js";
import { closeDialog, openDialog } from "./dialog.js";
import { NameForm } from "./name-form.js";
import { choice, note, typed } from "./widgets.js";

const USUAL_RATING = 1200;

/** Those who are online, and the one to suggest. @param {string | null} rival */
function candidates(rival) {
  const rows = [...(state.standings?.values() ?? [])];
  const others = rows.filter((row) => row.online && row.name !== state.name);
  others.sort((a, b) => a.kind.localeCompare(b.kind) || (a.shown ?? 0) - (b.shown ?? 0));
  const own = rows.find((row) => row.name === state.name && row.games)?.rating ?? USUAL_RATING;
  const bots = others.filter((row) => row.kind === "bot");
  bots.sort((a, b) => Math.abs(a.rating - own) - Math.abs(b.rating - own));
  return { others, usual: others.find((row) => row.name === rival) ?? bots[0] ?? others[0] };
}

/** @param {number[]} moves @param {number} seat @param {string | null} rival The game's opponent. */
export function playOn(moves, seat, rival) {
  const form = new NameForm();
  /** @type {string | undefined} */
  let opponent;
  const submit = () => {
    closeDialog();
    askForGame({ type: "challenge", opponent, seat, moves, rated: false });
  };
  const options = (/** @type {import("../wire").Standing[]} */ others) =>
    others.map((row) =>
      h(
        "option",
        { value: row.name, selected: row.name === opponent },
        `${row.name} · ${describeRating(row)}`,
      ),
    );
  const chooseSide = (/** @type {string} */ side) => {
    seat = SIDES.indexOf(side);
    changed();
  };
  const onchange = typed((name) => {
    opponent = name;
  });
  openDialog("Play on from here", () => {
    // Just after a reload, the standings may come once the dialog is open.
    const { others, usual } = candidates(rival);
    if (!others.some((row) => row.name === opponent)) opponent = usual?.name;
    return others.length
      ? form.view("Play", submit, [
          h("label.field", {}, "Opponent", h("select", { onchange }, options(others))),
          choice("Your side", SIDES, SIDES[seat], chooseSide),
          note("The game is unrated."),
        ])
      : note(state.standings ? "Nobody else is online just now." : "Looking…");
  });
}

export function pastePosition() {
  let [text, problem] = ["", ""];
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    // Our own address says more than its position: the game, a variation and the move.
    const ours = text.trim().match(/^\S*(#\/(analyse|game)\/[^\s>]*)>?$/);
    if (ours) {
      closeDialog();
      return location.assign(ours[1]);
    }
    try {
      const { moves } = await askCoach({ type: "read_position", text }, "moves");
      closeDialog();
      location.assign(addressOf(["analyse", written(moves)]));
    } catch (/** @type {any} */ refusal) {
      problem = sentence(refusal);
      changed();
    }
  }
  const oninput = typed((value) => {
    text = value;
  });
  const field = h("textarea", { rows: 4, maxlength: 2000, autofocus: true, oninput });
  openDialog("Open a position", () =>
    h(
      "form.stack",
      { onsubmit },
      h(
        "label.field",
        {},
        `Moves such as ${written([3, 3, 4 % state.rules.columns, 2])}, a link or a grid`,
        field,
      ),
      problem && h("p.problem", { role: "alert" }, problem),
      h("button.primary", {}, "Analyse"),
    ),
  );
}
