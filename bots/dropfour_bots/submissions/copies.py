"""A bot that a SPEC names in place, as files of its own."""

import os
import re
import shlex
import shutil
from pathlib import Path, PurePath

from dropfour_bots.isolation.programs import is_path
from dropfour_bots.spec import Spec, SpecError, split_command
from dropfour_bots.submissions.bundles import portable
from dropfour_bots.submissions.dependencies import needs
from dropfour_bots.submissions.inspector import Contents, unpacked
from dropfour_bots.submissions.items import File, Folder, files_in, locate, on_disk
from dropfour_protocol.rules import STANDARD, Rules

_PYTHON = re.compile(r"python[\d.]*(\.exe)?", re.IGNORECASE)


def own_copy(spec: Spec) -> Spec:
    """The same bot, in a folder that holds nothing else."""
    if spec.folder:
        return spec
    if spec.kind != "exec" and not os.path.isfile(spec.file):  # noqa: PTH113
        raise SpecError(f"there is no file {spec.file}; check the name")
    return unpacked(contents_of(spec))


def contents_of(spec: Spec, rules: Rules = STANDARD) -> Contents:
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
        options = {state.option: str(state.default_path(rules)), **state.freeze, **options}
    for name, value in options.items():
        if not spec.build and os.path.isfile(os.path.expanduser(value)):  # noqa: PTH113
            options[name] = bring(value)
    if spec.folder and isinstance(copy := on_disk(spec.folder), Folder):
        return Contents(Spec(spec.kind, spec.target, options), files | files_in(copy.items))
    if spec.kind != "exec":
        return Contents(Spec(spec.kind, bring(spec.target).removeprefix("./"), options), files)
    program, *arguments = split_command(spec.target)
    # An interpreter is no part of the bot, and would not work away from its home.
    if is_path(program):
        name = PurePath(program).name
        is_installed = shutil.which(name) or _PYTHON.fullmatch(name)
        program = str(Path(program).absolute()) if is_installed else bring(program)
    return Contents(Spec("exec", shlex.join([program, *map(bring, arguments)])), files)
