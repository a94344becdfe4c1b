"""Submissions become entries, each with a name of its own and a bundle."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Sequence

from dropfour_bots.submissions.bundles import BundleStore
from dropfour_bots.submissions.classes import Submission, submissions_in
from dropfour_bots.submissions.items import Unusable
from dropfour_client.display.words import one_line
from dropfour_client.tournament.intake.specs import from_spec
from dropfour_client.tournament.model import Entry, TournamentError

MOST_ENTRANTS = 1_000


def gather(
    arguments: Sequence[str],
    gauntlet: Sequence[str],
    bundles: BundleStore,
    *,
    main: str | None = None,
    say: Callable[[str], None],
) -> tuple[Entry, ...]:
    """The entries in order of name. `say` hears of each file that is passed over."""

    def tell(news: str) -> None:
        say(one_line(news))

    def find(texts: Sequence[str], *, is_alone: bool) -> list[Submission]:
        found = []
        for text in texts:
            if os.path.exists(text):  # noqa: PTH110
                found += submissions_in(text, main=main, is_alone=is_alone, say=tell)
            else:
                found.append(from_spec(text))
        return found

    opponents = find(gauntlet, is_alone=False)
    taken = {submission.path for submission in opponents} - {""}
    is_alone = sum(map(os.path.exists, arguments)) == 1
    field = [one for one in find(arguments, is_alone=is_alone) if one.path not in taken]
    everyone = [*opponents, *field]
    if len(everyone) > MOST_ENTRANTS:
        raise TournamentError(
            f"there are {len(everyone):,} entrants, and the limit is {MOST_ENTRANTS:,}; "
            "split them into groups"
        )
    if len(everyone) < 2 or not field:
        found = f"only {one_line(everyone[0].source)}" if everyone else "none"
        raise TournamentError(
            f"a tournament needs two entrants, and there is {found}; "
            "give a folder or zip of bots, or several SPECs"
        )
    entries = [
        _entry(name, submission, bundles, in_gauntlet=number < len(opponents))
        for number, (name, submission) in enumerate(zip(_names(everyone), everyone, strict=True))
    ]
    return tuple(sorted(entries, key=lambda entry: (entry.name.casefold(), entry.name)))


def _entry(name: str, submission: Submission, bundles: BundleStore, *, in_gauntlet: bool) -> Entry:
    source = one_line(submission.source)
    try:
        contents = submission.open()
        spec = contents.spec
        digest = bundles.add(contents.files, str(spec))
    except Unusable as error:
        return Entry(name, source, problem=one_line(str(error)), in_gauntlet=in_gauntlet)
    return Entry(
        name,
        source,
        kind=spec.kind,
        target=spec.target,
        options=dict(spec.options),
        digest=digest,
        remark=one_line(contents.remark),
        in_gauntlet=in_gauntlet,
    )


def _names(submissions: list[Submission]) -> list[str]:
    """Each one's shortest name that is no other's, or else a numbered one."""
    choices = [[one_line(name) or "unnamed" for name in one.names] for one in submissions]
    for _ in range(max(map(len, choices))):
        counts = Counter(names[0] for names in choices)
        for names in choices:
            if counts[names[0]] > 1 and len(names) > 1:
                del names[0]
    given: dict[str, None] = {}
    for name, *_ in choices:
        numbered = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        given[next(one for one in numbered if one not in given)] = None
    return list(given)
