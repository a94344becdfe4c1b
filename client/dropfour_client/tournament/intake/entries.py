"""Submissions become entries, each with a name of its own and a bundle."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec.structs import replace as amended

from dropfour_bots.submissions.archives import is_loose
from dropfour_bots.submissions.bundles import BundleStore
from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.inspector import files_of, loose_file
from dropfour_bots.submissions.items import File, Unusable, locate, on_disk
from dropfour_bots.submissions.starters import Starter, marks
from dropfour_bots.submissions.submission import Submission, choosing_by, one_submission
from dropfour_client.display.words import one_line
from dropfour_client.tournament.intake.class_folder import Finder
from dropfour_client.tournament.intake.downloads import download_among
from dropfour_client.tournament.intake.found import Found, in_order
from dropfour_client.tournament.intake.likeness import (
    borrowings,
    files_in_play,
    fingerprint,
    sources_of,
    work_digest,
)
from dropfour_client.tournament.intake.shared_files import SharedFiles
from dropfour_client.tournament.intake.specs import from_spec
from dropfour_client.tournament.intake.undecided import doubt_about
from dropfour_client.tournament.model import Entry, TournamentError
from dropfour_protocol.rules import STANDARD, Rules

MOST_ENTRANTS = 1_000


def find_entries(
    arguments: Sequence[str],
    gauntlet: Sequence[str],
    bundles: BundleStore,
    *,
    main: str | None = None,
    starter: Sequence[Path] = (),
    course: Course | None = None,
    is_one_submission: bool = False,
    is_graded: bool = False,
    has_rubric: bool = False,
    rules: Rules = STANDARD,
    say: Callable[[str], None],
) -> list[Found]:
    """The entries in order of name. `say` hears of each download, and what is passed over.

    If the run `has_rubric`, each opponent is one bot, and may be tried as the only entrant too.
    """

    def one_bot(text: str) -> Submission:
        return _whole(text) if os.path.exists(text) else from_spec(text, rules)  # noqa: PTH110

    def tell(news: str) -> None:
        say(one_line(news))

    def find(texts: Sequence[str], finder: Finder, *, is_alone: bool) -> list[Submission]:
        download = download_among(list(filter(os.path.exists, texts)), tell)
        found = download or []
        for text in texts:
            if not os.path.exists(text):  # noqa: PTH110
                found.append(from_spec(text, rules))
            elif download is None:
                found += finder.submissions_in(text, is_alone=is_alone)
        return found

    course = course or Course()
    if has_rubric:
        opponents = list(map(one_bot, gauntlet))
    else:
        opponents = find(gauntlet, Finder(main, course, are_rivals=False, say=tell), is_alone=False)
    starters = SharedFiles(opponents).starter
    opponents = [replace(choosing_by(one, main, starters), people=()) for one in opponents]
    taken = {submission.path for submission in opponents} - {""}
    if is_one_submission:
        field = [_whole(text) for text in arguments]
    else:
        finder = Finder(main, course, are_rivals=is_graded, say=tell)
        field = find(arguments, finder, is_alone=sum(map(os.path.exists, arguments)) == 1)
    is_tried = has_rubric and len(field) == 1
    field = [one for one in field if is_tried or one.path not in taken]
    shared = SharedFiles(field)
    starters = shared.starter | marks([*starter_files(starter), *course.included.values()])
    everyone = [*opponents, *(choosing_by(one, main, starters) for one in field)]
    if len(everyone) > MOST_ENTRANTS:
        raise TournamentError(
            f"there are {len(everyone):,} entrants, and the limit is {MOST_ENTRANTS:,}; "
            "split them into groups"
        )
    if not field or (len(everyone) < 2 and not has_rubric):
        found = f"only {one_line(everyone[0].source)}" if everyone else "none"
        raise TournamentError(
            f"a tournament needs two entrants, and there is {found}; "
            "give a folder or zip of bots, or several SPECs"
        )
    opened = [
        _opened(
            Entry(name, one_line(one.source), in_gauntlet=number < len(opponents)),
            one,
            course,
            bundles,
            shared.doubtful(one),
            is_graded=is_graded or bool(one.platform),
        )
        for number, (name, one) in enumerate(zip(_names(everyone), everyone, strict=True))
    ]
    if not (is_one_submission or any(one.entry.adapted for one in opened)):
        course.refuse_unused_adapter([one.entry.problem for one in opened if one.entry.problem])
    return in_order(opened)


def numbered(names: Iterable[str]) -> list[str]:
    """The same names, with a number after each repeat."""
    given: dict[str, None] = {}
    for name in names:
        choices = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        given[next(one for one in choices if one not in given)] = None
    return list(given)


def _whole(text: str) -> Submission:
    if not os.path.exists(text):  # noqa: PTH110
        raise TournamentError(f"there is no folder {text}; name the one that holds the submission")
    if is_loose(item := on_disk(Path(text))):
        return one_submission(item, text, partial(loose_file, *locate(Path(text))))
    return one_submission(item, text)


def starter_files(paths: Sequence[Path]) -> list[File]:
    files: list[File] = []
    for item in map(on_disk, paths):
        files += [item] if is_loose(item) else files_of(item).values()
    return files


def _opened(
    entry: Entry,
    submission: Submission,
    course: Course,
    bundles: BundleStore,
    doubtful: Starter,
    *,
    is_graded: bool,
) -> Found:
    """The entry with its bot, or with its problem. No grade may rest on a doubtful choice."""
    found = Found(entry, submission.people, submission.platform, submission.notes, submission.time)
    try:
        contents = course.lay_into(submission)
        files = files_in_play(contents) if submission.people else []
        found = replace(found, fingerprint=fingerprint(files), code=sources_of(files))
        if submission.people and (doubt := doubt_about(submission, contents, course, doubtful)):
            if is_graded:
                raise Unusable(doubt)
            found = found.noting(one_line(doubt))
        digest = bundles.add(contents.files, str(contents.spec))
        work = work_digest(contents)
    except Unusable as error:
        return replace(found, entry=amended(entry, problem=one_line(str(error))))
    entry = amended(
        entry,
        kind=contents.spec.kind,
        target=contents.spec.target,
        options=dict(contents.spec.options),
        digest=digest,
        work=work,
        remark=one_line(contents.remark),
        adapted=one_line(contents.spec.adapted),
    )
    return replace(found, entry=entry).noting(*(f"it imports {what}" for what in borrowings(files)))


def _names(submissions: list[Submission]) -> list[str]:
    """Each one's shortest name that is no other's, or else a numbered one."""
    choices = [[one_line(name) or "unnamed" for name in one.names] for one in submissions]
    for _ in range(max(map(len, choices))):
        counts = Counter(names[0] for names in choices)
        for names in choices:
            if counts[names[0]] > 1 and len(names) > 1:
                del names[0]
    return numbered(names[0] for names in choices)
