"""A SPEC on the command line, as a submission."""

import os
from functools import partial

from dropfour_bots.spec import Spec, UnknownBot
from dropfour_bots.submissions.copies import contents_of
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_bots.submissions.submission import Submission
from dropfour_client.tournament.model import TournamentError
from dropfour_protocol import Rules


def from_spec(text: str, rules: Rules) -> Submission:
    try:
        spec = inspect_spec(text)
    except UnknownBot:
        if ":" in text:
            raise
        raise TournamentError(
            f"there is no folder, zip or built-in bot called {text!r}; check the name"
        ) from None
    is_file = spec.kind in ("python", "kaggle")
    if is_file and not os.path.isfile(spec.file):  # noqa: PTH113
        raise TournamentError(f"there is no file {spec.target}; check the name")
    options = str(Spec("python", options=spec.options))
    short = ":".join(filter(None, (spec.label, options)))
    path = os.path.realpath(spec.file) if is_file and not options else ""
    return Submission((short, str(spec)), text, partial(contents_of, spec, rules), path)
