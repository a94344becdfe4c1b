"""A SPEC on the command line, as a submission."""

import os
import re
import shlex
import shutil
from functools import partial
from pathlib import Path, PurePath

from dropfour_bots.spec import Spec, UnknownBot, split_command
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.classes import Submission
from dropfour_bots.submissions.dependencies import needs
from dropfour_bots.submissions.inspector import Contents, inspect_spec
from dropfour_bots.submissions.items import File, Folder, files_in, locate, on_disk
from dropfour_client.tournament.model import TournamentError


def from_spec(text: str) -> Submission:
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
    return Submission((short, str(spec)), text, partial(_spec_contents, spec), path)


def _spec_contents(spec: Spec) -> Contents:
    """The files that the SPEC names come along, and it is rewritten to name their copies."""
    files: dict[str, File] = {}

    def bring(word: str) -> str:
        path = Path(os.path.expanduser(word))
        if not word or not os.path.exists(path):  # noqa: PTH110
            return word
        if isinstance(item := on_disk(path), Folder):
            files.update(files_in([item]))
            return f"./{portable(item.name)}"
        root, way = locate(path)
        top, needed = needs(root, way)
        files.update(needed)
        return f"./{portable(way.relative_to(top).as_posix())}"

    options = dict(spec.options)
    if state := spec.state:
        options = {state.option: str(state.default_path()), **state.freeze, **options}
    options = {
        name: bring(value) if os.path.isfile(os.path.expanduser(value)) else value  # noqa: PTH113
        for name, value in options.items()
    }
    if spec.folder and isinstance(copy := on_disk(spec.folder), Folder):
        return Contents(Spec(spec.kind, spec.target, options), files | files_in(copy.items))
    if spec.kind != "exec":
        return Contents(Spec(spec.kind, bring(spec.target).removeprefix("./"), options), files)
    program, *arguments = split_command(spec.target)
    # An interpreter is no part of the bot, and would not work away from its home.
    if "/" in program:
        is_installed = shutil.which(PurePath(program).name) or re.search(r"/python[\d.]*$", program)
        program = str(Path(program).absolute()) if is_installed else bring(program)
    return Contents(Spec("exec", shlex.join([program, *map(bring, arguments)])), files)
