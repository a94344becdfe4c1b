// The ways to ask for a game, and the choice of its terms.

/** @import {Pair, Paused, Terms} from "../wire" */
import { addressOf } from "../shared/address.js";
import { isolated } from "../shared/text.js";
import { askForGame, changed, notify, server, state } from "../state.js";
import { sentence } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { NameForm, signInThen } from "./name-form.js";
import { choice, note } from "./widgets.js";

/** @type {Record<string, Record<string, Terms>>} By the opponent's kind. The first is the ladder's. */
const CLOCKS = {
  human: {
    Standard: {},
    "1 min": { bank_ms: 60_000 },
    "3 min": { bank_ms: 180_000 },
    "15 min": { bank_ms: 900_000 },
  },
  bot: {
    Standard: {},
    "0.1 s": { move_ms: 100 },
    "1 s": { move_ms: 1000 },
    "5 s": { move_ms: 5000 },
  },
};
/** @type {Record<string, Terms>} */
const SEATS = { "Take turns": {}, You: { seat: 0 }, They: { seat: 1 } };
const MAKE_LINK = "Make the link";

export function quickPlay(humans_only = false) {
  const seek = () => askForGame({ type: "seek", humans_only });
  if (state.name) seek();
  else signInThen("Play", seek);
}

/** @param {{name: string, kind: string}} opponent */
export const challenge = ({ name, kind }) =>
  chooseTerms(`Play ${isolated(name)}`, kind, kind === "bot" ? "Play" : "Challenge", (terms) =>
    askForGame({ type: "challenge", opponent: name, ...terms }),
  );

/** @param {Pair<number> | null} clock @returns {Terms} */
export const onClock = (clock) => (clock ? { move_ms: clock[0], bank_ms: clock[1] } : {});

/** @param {Omit<Paused, "game">} paused */
export const resume = ({ opponent, seat, moves, clock }) =>
  askForGame({ type: "challenge", opponent, seat, moves, rated: false, ...onClock(clock) });

/** @param {"invitation" | "paused"} what */
export const discard = (what) => server.send({ type: "discard", what });

export const invite = () =>
  chooseTerms("Invite a friend", "human", MAKE_LINK, (terms) => {
    server.ask({ type: "invite", ...terms }, "invitation").then(
      ({ code }) => location.assign(addressOf(["invite", code])),
      (refusal) => notify(sentence(refusal)),
    );
  });

/** @param {string} title @param {string} kind @param {string} verb @param {(terms: Terms) => void} then */
function chooseTerms(title, kind, verb, then) {
  const form = new NameForm();
  const clocks = CLOCKS[kind];
  const chosen = { clock: "Standard", seat: "Take turns", stakes: "Rated" };
  /** @param {Partial<typeof chosen>} change */
  const choose = (change) => {
    Object.assign(chosen, change);
    // The server rates games on its own clock only, so the form offers no other pairing.
    if (change.stakes === "Rated") chosen.clock = "Standard";
    if (chosen.clock !== "Standard") chosen.stakes = "Unrated";
    changed();
  };
  const submit = () => {
    closeDialog();
    then({ ...clocks[chosen.clock], ...SEATS[chosen.seat], rated: chosen.stakes === "Rated" });
  };
  const clockLegend = kind === "bot" ? "The bot's time for a move" : "Clock";
  openDialog(title, () =>
    form.view(verb, submit, [
      choice("Game", ["Rated", "Unrated"], chosen.stakes, (stakes) => choose({ stakes })),
      choice(clockLegend, Object.keys(clocks), chosen.clock, (clock) => choose({ clock })),
      choice("First move", Object.keys(SEATS), chosen.seat, (seat) => choose({ seat })),
      verb === MAKE_LINK &&
        state.pending.invitation &&
        note("Your earlier link will stop working."),
      kind === "bot" &&
        state.takesUploads &&
        chosen.clock !== "Standard" &&
        note("An uploaded bot keeps its usual time."),
      note(
        kind === "bot" && chosen.stakes === "Unrated"
          ? "You can think as long as you like."
          : chosen.clock === "Standard"
            ? "You have 30 s a move, and 5 min in reserve."
            : `Each of you has ${chosen.clock} for the whole game.`,
      ),
    ]),
  );
}
