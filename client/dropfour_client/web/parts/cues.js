// Sounds and vibration for what happens to the user. The tones are made here, so no file is fetched.

/** @import {Game} from "../game.js" */
import { LOW_MS } from "../game.js";
import { iconButton } from "../shared/icons.js";
import { changed, isOwnTurn, ownGame, ownSeat, state } from "../state.js";
import { keep, recall } from "../storage.js";

/** Each cue's notes in hertz, how long a note lasts, and its vibration in milliseconds. */
const CUES = {
  move: { notes: [196], seconds: 0.09, buzz: [] },
  reply: { notes: [262], seconds: 0.09, buzz: [20] },
  start: { notes: [392, 523], seconds: 0.14, buzz: [120] },
  challenge: { notes: [659, 523, 659], seconds: 0.12, buzz: [80, 60, 80] },
  low: { notes: [880, 880, 880], seconds: 0.1, buzz: [60, 60, 60, 60, 60] },
  won: { notes: [523, 659, 784, 1047], seconds: 0.13, buzz: [200] },
  ended: { notes: [392, 330, 262], seconds: 0.17, buzz: [200] },
};
const VOLUME = 0.2;

/** @type {AudioContext | null} */
let audio = null;
/** @type {{game: Game, discs: number, warnedAt: number} | null} */
let followed = null;
/** @type {Set<string>} */
let challengers = new Set();
let lowTimer = 0;

// A browser makes sound only after a tap, and Safari suspends it again when the phone is locked.
for (const type of ["click", "keydown"]) {
  const wake = () => {
    if (!("AudioContext" in window) || recall("muted")) return;
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  };
  addEventListener(type, wake);
}

export function muteButton() {
  const isMuted = !!recall("muted");
  return iconButton(isMuted ? "muted" : "sound", isMuted ? "Unmute" : "Mute", () => {
    keep("muted", !isMuted || undefined);
    changed();
  });
}

/** Play the cue for whatever has happened since the last call. */
export function playCues() {
  const isChallenged = [...state.offers.keys()].some((name) => !challengers.has(name));
  challengers = new Set(state.offers.keys());
  const cue = gameCue() ?? (isChallenged && "challenge");
  if (cue) play(cue);
  clearTimeout(lowTimer);
  if (followed && isOwnTurn(followed.game) && followed.warnedAt !== followed.discs) {
    const left = followed.game.timeToMove();
    if (left < Infinity) lowTimer = setTimeout(warn, left - LOW_MS);
  }
}

/** @returns {keyof typeof CUES | null} */
function gameCue() {
  const [before, game] = [followed, ownGame()];
  if (game !== before?.game) {
    followed = game ? { game, discs: game.moves.length, warnedAt: -1 } : null;
    if (game) return "start";
    return before?.game.end
      ? before.game.end.winner === ownSeat(before.game)
        ? "won"
        : "ended"
      : null;
  }
  if (!before || !game) return null;
  const hasDropped = game.moves.length > before.discs;
  before.discs = game.moves.length;
  return hasDropped ? (isOwnTurn(game) ? "reply" : "move") : null;
}

/** Once a move, or once a game where the clock is only a bank. */
function warn() {
  if (!followed) return;
  const { game, warnedAt } = followed;
  if (warnedAt < 0 || game.clock(game.mover)?.move) play("low");
  followed.warnedAt = followed.discs;
}

/** @param {keyof typeof CUES} name */
function play(name) {
  // Without `audio` nobody has touched the page, and a vibration would be refused too.
  if (!audio || recall("muted")) return;
  const { notes, seconds, buzz } = CUES[name];
  if (buzz.length) navigator.vibrate?.(buzz);
  // A suspended context would save its notes up, and play them all at the next tap.
  if (audio.state !== "running") return;
  for (const [index, frequency] of notes.entries()) {
    const at = audio.currentTime + index * seconds;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const loudness = new GainNode(audio, { gain: 0 });
    loudness.gain.setValueAtTime(0, at).linearRampToValueAtTime(VOLUME, at + 0.005);
    loudness.gain.exponentialRampToValueAtTime(0.001, at + 1.5 * seconds);
    tone.connect(loudness).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 1.5 * seconds);
  }
}
