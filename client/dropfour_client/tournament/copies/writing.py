"""Writes the teacher's page for a graded class."""

from collections.abc import Callable, Iterable

from dropfour_bots.submissions.course import Course
from dropfour_client.display.words import counted
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.intake.entries import starter_files
from dropfour_client.tournament.intake.found import by_fingerprint
from dropfour_client.tournament.intake.likeness import sources_of
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.outputs import COPIES
from dropfour_protocol import Rules
from dropfour_protocol.files import replacing


def write_copies(
    grader: Grader,
    course: Course | None,
    games: Iterable[PlayedGame],
    rules: Rules,
    say: Callable[[str], None],
) -> None:
    """`say` hears if anything is found."""
    (path := grader.folder / COPIES).unlink(missing_ok=True)
    handed_in = [one for one in grader.found if one.people and (one.code or one.entry.kind)]
    code = {one.entry.name: one.code for one in handed_in}
    if not grader.is_graded or len(code) < 2:
        return
    # These import NumPy, which a dry run and a run with no grades need not wait for.
    from dropfour_client.tournament.copies.evidence import gather
    from dropfour_client.tournament.copies.page import page

    given = [*starter_files(grader.options.starter), *(course or Course()).included.values()]
    sources = [one for file in given for one in sources_of([file])]
    identical = [names for names in by_fingerprint(handed_in).values() if len(names) > 1]
    evidence = gather(code, sources, games, rules, identical)
    with replacing(path, private=True) as file:
        file.write(page(evidence).encode(errors="replace"))
    if evidence.pairs:
        say(f"{COPIES} shows {counted(len(evidence.pairs), 'pair')} with much the same code")
    if evidence.near_perfect:
        say(f"{COPIES} shows {counted(len(evidence.near_perfect), 'bot')} with almost perfect play")
