// What an event is waiting for, and what comes next for an entrant. display/event_news.py has the
// same sentences for the terminal.

/** @import {Absence, Messages} from "../wire" */
import { roundName } from "../shared/bracket.js";
import { counted, isolated } from "../shared/text.js";

const MOST_NAMED = 3;

/** @param {Absence} absence */
const describeWait = ({ name, why, seconds }) =>
  `Waiting for ${isolated(name)}, who ${why}${seconds === null ? "" : `: ${seconds} s left`}.`;

/** @param {Absence} absence */
export const describeAbsence = ({ name, why }) =>
  `${isolated(name)} ${why}. Unless that changes, they forfeit when a game is due.`;

/** Why play stands still, if it does. @param {Messages["event"]} event */
export function describeDelays({ summary, absent, breaks }) {
  const pause = breaks.find(({ players }) => !players.length);
  if (pause) return [`Next: ${nextRound(summary)}, in ${pause.seconds} s.`];
  const awaited = absent.filter((one) => one.is_awaited);
  awaited.sort((a, b) => Number(a.seconds === null) - Number(b.seconds === null));
  const more = awaited.length - MOST_NAMED;
  return [
    ...awaited.slice(0, MOST_NAMED).map(describeWait),
    ...(more > 0 ? [`And ${more} more.`] : []),
  ];
}

/** Empty for someone who has not entered. @param {Messages["event"]} event @param {string | null} name */
export function describeProspects(event, name) {
  const { summary, rows } = event;
  const own = rows.find((row) => row.name === name);
  if (!own) return "";
  if (summary.state === "cancelled") return "The event is cancelled.";
  if (summary.state === "open") {
    return "You are in. Keep this site open, and each game will start by itself.";
  }
  if (own.status === "out") return "You are out.";
  if (summary.state === "finished") {
    if (!summary.winners.includes(own.name)) return `Your place is ${own.rank} of ${rows.length}.`;
    return summary.winners.length > 1 ? "You share first place." : "You have won the event.";
  }
  if (own.status === "withdrawn") return "You are withdrawn, and lose any game that is due.";
  return describeNext(event, own.name);
}

/** @param {Messages["event"]} event @param {string} name */
function describeNext({ summary, pairings, absent, breaks }, name) {
  const round = pairings.at(-1) ?? [];
  const own = round.find(({ players }) => players.includes(name));
  const opponent = own?.players.find((other) => other !== name);
  if (own && opponent && own.state !== "finished") {
    if (own.state === "playing") return `You are playing ${isolated(opponent)}.`;
    const missing = absent.find((one) => one.is_awaited && one.name === opponent);
    if (missing) return describeWait(missing);
    const pause = breaks.find(({ players }) => players.includes(name));
    return `Next: a game against ${isolated(opponent)}, ${pause ? `in ${pause.seconds} s` : "in a moment"}.`;
  }
  const left = round.filter(({ state }) => state !== "finished").length;
  const pause = breaks.find(({ players }) => !players.length);
  const after = left ? `after ${counted(left, "more pairing")}` : "in a moment";
  const when = pause ? `in ${pause.seconds} s` : after;
  const bye = own && !opponent ? "You have a bye. " : "";
  if (summary.round === summary.rounds)
    return `${bye}You have no more games. The event ends ${when}.`;
  const through = opponent && summary.terms.format === "knockout" ? "You go through. " : "";
  return `${bye}${through}Next: ${nextRound(summary)}, ${when}.`;
}

/** @param {Messages["event"]["summary"]} summary */
const nextRound = ({ terms, round, rounds }) => roundName(terms.format, round + 1, rounds);
