"""A page for each student: their grade, forfeits, losses to learn from, and their bot's output.

It holds nothing of any other student. Even the order of the games owes nothing to their names.
"""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path, PurePosixPath

from dropfour_bots.analysis.lessons import Loss, Tutor
from dropfour_client.display.progress import progress
from dropfour_client.display.words import describe_ending, describe_time_control, one_line
from dropfour_client.tournament import outputs
from dropfour_client.tournament.draws import replay_options
from dropfour_client.tournament.grading.account import account, headline
from dropfour_client.tournament.grading.aliases import is_public
from dropfour_client.tournament.grading.grade import Grade
from dropfour_client.tournament.intake.entries import numbered
from dropfour_client.tournament.logs import file_stems, read_log, story
from dropfour_client.tournament.model import UNPLAYED, Entry, PlayedGame
from dropfour_client.tournament.report import page
from dropfour_client.tournament.report.thoughts import FEEDBACK_BYTES, Allowance
from dropfour_client.tournament.standings import TournamentResults
from dropfour_client.tournament.wording import cause_of
from dropfour_protocol import Board, Reason, format_moves
from dropfour_protocol.files import replacing
from dropfour_protocol.names import nearest_name
from dropfour_protocol.safety import printable

_LESSONS = 3
# The solver's time: for the whole class, and the most for one entry.
_CLASS_SECONDS, _ENTRY_SECONDS = 30, 2
_CLASSMATE = "a classmate"
_NOT_FINAL = "Your teacher has still to settle this grade, so the figures below may change."

_Seated = tuple[PlayedGame, int]


def write_feedback(
    grades: Sequence[Grade], results: TournamentResults, games: Iterable[PlayedGame], folder: Path
) -> None:
    """Replace the pages of an earlier run, whose students may have gone."""
    outputs.remove_feedback(folder)
    if not grades:
        return
    (folder / outputs.FEEDBACK).mkdir(0o700, exist_ok=True)
    template = page.template("feedback.html")
    fittings = page.fittings("feedback.js", "report.css", "feedback.css")
    own_games = _OwnGames(results, games, folder)
    with progress("feedback pages", len(grades)) as meter:
        for grade, stem in zip(grades, _file_names(grades), strict=True):
            facts = own_games.facts(grade.author.work.entry) if grade.author.work else None
            text = template.substitute(
                fittings | _grade_fields(grade, results), facts=page.as_script_data(facts).decode()
            )
            with replacing(folder / outputs.FEEDBACK / f"{stem}.html", private=True) as file:
                file.write(text.encode())
            meter.advance()


def _file_names(grades: Sequence[Grade]) -> list[str]:
    """The entry's name if it is one student's alone, or else theirs. Namesakes gain an id."""
    members = Counter(grade.entry for grade in grades)
    names = [
        work.entry.name
        if (work := grade.author.work) and members[grade.entry] == len(work.people) == 1
        else one_line(grade.author.name)
        for grade in grades
    ]
    # A roster's `O'Neil, Pat` becomes `O_Neil Pat`, which needs no checksum to make it a file name.
    names = [nearest_name(name.replace(",", " ")) for name in names]
    repeats = Counter(names)
    names = numbered(
        one_line(" ".join([name, *grade.author.ids[: repeats[name] > 1]]))
        for name, grade in zip(names, grades, strict=True)
    )
    return list(file_stems(names).values())


def _grade_fields(grade: Grade, results: TournamentResults) -> dict[str, str]:
    """As HTML, so that the grade shows where scripts do not run, as in a mail's preview."""
    settings, comment = results.plan.settings, printable(grade.adjustment.comment)
    rows = (
        f"<tr><td><b>{escape(title)}</b><p class=note>{escape(how)}</p></td>"
        f"<td class=number>{escape(points)}</td></tr>"
        for title, how, points in account(grade, results)
    )
    return {
        "title": escape(one_line(grade.author.name)),
        "grade": headline(grade),
        "caution": _NOT_FINAL if headline(grade) == "Not final" else "",
        "rows": "\n".join(rows),
        "comment": escape(comment),
        "clock": describe_time_control(settings.move_ms, settings.bank_ms),
    }


class _OwnGames:
    """Each entry's side of its games, as feedback.js reads it."""

    def __init__(
        self, results: TournamentResults, games: Iterable[PlayedGame], folder: Path
    ) -> None:
        self._settings, self._folder = results.plan.settings, folder
        self._rows = {row.name: row for row in results.rows}
        self._called = _opponents_names(results.plan.entries)
        self._games: dict[str, list[_Seated]] = defaultdict(list)
        for game in games:
            for seat, name in enumerate(game.players):
                # A broken entry's games are void, and only its own author can learn from them.
                is_void = self._rows[game.players[1 - seat]].status == "broken"
                if game.is_forfeited_by(seat) or not is_void:
                    self._games[name].append((game, seat))
        self._tutor = Tutor(min(_ENTRY_SECONDS, _CLASS_SECONDS / len(self._rows)))

    def facts(self, entry: Entry) -> dict[str, object]:
        row, rules = self._rows[entry.name], self._settings.rules
        games = sorted(self._games[entry.name], key=self._order)
        loading, printed = read_log(self._folder / row.log)
        # Games that went alike share their output, which is then held once.
        places = {text: place for place, text in enumerate(sorted({"", *printed.values()}))}
        records = [
            self._record(game, seat) | {"output": places[printed.get(story(game, seat, rules), "")]}
            for game, seat in games
        ]
        used = {record["output"] for record in records}
        # The teacher's question about a file that two students share is not for either of them.
        problem = "" if "other student" in entry.problem or row.status != "broken" else row.note
        lessons, allowance = self._lessons(games), Allowance(FEEDBACK_BYTES)
        for place in dict.fromkeys([*lessons, *range(len(games))]):
            allowance.offer(place, *games[place])
        return {
            "rules": rules,
            "bot": _as_spec(entry),
            "options": replay_options(self._settings) + _course_options(entry),
            "problem": problem,
            "loading": "" if entry.problem else loading,
            "games": records,
            "outputs": [text if place in used else "" for text, place in places.items()],
            "lessons": [{"game": place} | lesson for place, lesson in lessons.items()],
            "thoughts": allowance.thoughts,
            "lacksThoughts": allowance.is_exceeded,
        }

    def _opponent(self, game: PlayedGame, seat: int) -> str:
        return self._called.get(game.players[1 - seat], _CLASSMATE)

    def _order(self, seated: _Seated) -> tuple[bool, str, int, int, tuple[int, ...], str]:
        game, seat = seated
        opponent = self._opponent(game, seat)
        return opponent == _CLASSMATE, opponent, game.round, seat, game.moves, game.reason

    def _record(self, game: PlayedGame, seat: int) -> dict[str, object]:
        rules, is_played = self._settings.rules, game.reason != UNPLAYED
        fault = game.fault if game.is_forfeited_by(seat) else None
        ending = describe_ending(game.reason, rules) if is_played else "it was not played"
        if game.is_forfeited_by(1 - seat) and game.winner == seat:
            ending = "the opponent forfeited"
        return {
            "opponent": self._opponent(game, seat),
            "seat": seat,
            "points": game.points(seat),
            "ending": ending,
            "isForfeit": game.is_forfeited_by(seat),
            "fault": cause_of(fault) if fault else "",
            "written": format_moves(game.moves, rules),
            "opening": game.opening,
            "seed": "" if game.seed is None else str(game.seed),
            "line": game.winning_plies(rules),
        }

    def _lessons(self, games: Sequence[_Seated]) -> dict[int, dict[str, object]]:
        """By the game's place."""
        places = {
            Loss(Board.after(game.moves, self._settings.rules), game.opening): place
            for place, (game, seat) in enumerate(games)
            if game.reason == Reason.FOUR and game.winner != seat
        }
        return {
            places[one.loss]: {"ply": one.ply, "text": one.text, "cells": one.cells}
            for one in self._tutor.lessons(list(places), _LESSONS)
        }


def _opponents_names(entries: Iterable[Entry]) -> dict[str, str]:
    """A built-in bot keeps its name. The course's own may be named by a path, or a person."""
    public = {entry.name: entry.name for entry in entries if is_public(entry)}
    own = [entry.name for entry in entries if entry.in_gauntlet and entry.name not in public]
    return public | dict(zip(own, numbered(["the course's bot"] * len(own)), strict=True))


def _course_options(entry: Entry) -> str:
    """What `think` must be told to load the entry as the tournament did."""
    if entry.adapted:
        return f" --adapter {shlex.quote(entry.adapter)}"
    if entry.kind != "exec":
        return ""
    commands = {"--build": entry.options.get("build"), "--run": entry.target}
    return "".join(f" {flag} {shlex.quote(text)}" for flag, text in commands.items() if text)


def _as_spec(entry: Entry) -> str:
    """How its author names it to `think`, from the folder that they handed in."""
    is_one_file = entry.kind != "exec" and not entry.adapted
    return shlex.quote(str(PurePosixPath(entry.target))) if is_one_file and entry.target else "."
