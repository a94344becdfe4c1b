// What the analysis board says of the position that it shows.

/** @import {Study} from "../study.js" */
/** @import {Lesson, Verdict} from "../wire" */
import { SIDES } from "../shared/text.js";
import { resultOf } from "./coach.js";

/**
 * @typedef {object} News
 * @property {string} title
 * @property {string} [text]
 * @property {string} [advice]
 * @property {string} [tone]
 * @property {{ply: number, column: number, verdict: Verdict}} [about] The move that it explains.
 */

/**
 * While the values are hidden.
 * @param {Study} study @param {number} ply @param {Lesson | null} lesson
 * @param {number | null} column The latest attempt.
 * @returns {News}
 */
export function aboutTrial(study, ply, lesson, column) {
  const [columns, side] = [study.at(ply)?.columns ?? [], SIDES[ply % 2]];
  const verdict = column !== null && columns[column];
  if (verdict) {
    return {
      title: "Not that one",
      text: verdict.text,
      tone: "bad",
      about: { ply, column, verdict },
    };
  }
  if (lesson?.ply === ply && lesson.task) return { title: `${side} to move`, text: lesson.task };
  const keeping = columns.find((one) => one?.keeps);
  const result = keeping ? resultOf(keeping) : "loss";
  const aim = result === "loss" ? "holds out" : `keeps ${side}'s ${result}`;
  return { title: "Try again", text: columns.length ? `Find a move that ${aim}.` : "" };
}

/** Only what is proved is praised. @param {Verdict} verdict @param {string} [advice] @returns {News} */
export function aboutSuccess(verdict, advice) {
  const [{ text }, result] = [verdict, resultOf(verdict)];
  const kept = result === "loss" ? "That holds out longer" : `That keeps the ${result}`;
  const title = verdict.keeps ? kept : "Nothing is known against that";
  return { title, text, advice, tone: "good" };
}

/** @param {Study} study @param {number} ply @param {Lesson | null} lesson @returns {News} */
export function aboutPosition(study, ply, lesson) {
  const [here, side, mistakes] = [study.at(ply), SIDES[ply % 2], study.mistakes()];
  if (!here) return { title: "Solving…", text: "A server's first answer takes a while." };
  const move = (/** @type {number} */ at, /** @type {Verdict} */ verdict) => ({
    text: verdict.text,
    about: { ply: at, column: study.line[at], verdict },
  });
  const coming = here.columns[study.line[ply]];
  const isLesson = lesson?.ply === ply && !study.isInVariation;
  const advice = isLesson ? lesson.advice : undefined;
  if (coming && mistakes.includes(ply)) {
    const isDeciding = lesson?.deciding === ply && !study.isInVariation;
    const isFirst = study.firstWrong(ply % 2) === ply && !study.isInVariation;
    const kind = isFirst ? "first wrong move" : isDeciding ? "deciding mistake" : "mistake";
    const title = `${side}'s ${kind}`;
    return { ...move(ply, coming), title, advice, tone: "bad" };
  }
  if (ply === study.line.length && mistakes.includes(ply - 1)) {
    return { ...move(ply - 1, here.played[ply - 1]), title: "That was a mistake", tone: "bad" };
  }
  // A game that was lost already can still end on an oversight.
  if (coming && (isLesson || (coming.is_slip && coming.keeps !== false))) {
    const isAllKnown = study.verdicts().every(({ keeps }) => keeps !== null);
    const since = isLesson && lesson.deciding === null && isAllKnown ? "from the start" : "already";
    const title =
      coming.keeps && resultOf(coming) === "loss" ? `${side} was lost ${since}` : `${side} to move`;
    return { ...move(ply, coming), title, advice };
  }
  return { title: here.columns.length ? `${side} to move` : "The game is over", text: here.text };
}
