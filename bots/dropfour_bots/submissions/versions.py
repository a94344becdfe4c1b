"""What changes when a bot's strength may have, so that the ladder rates it afresh."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dropfour_bots.isolation.programs import is_path
from dropfour_bots.spec import Spec, split_command
from dropfour_bots.submissions.dependencies import imports
from dropfour_bots.submissions.items import File, Folder, files_in, locate, on_disk


def bot_version(spec: Spec) -> str:
    if spec.is_built_in:
        return ",".join(_option_words(_without_paths(spec)))[:256]
    if spec.kind != "exec":
        return _fingerprint(_modules(spec, spec.file), spec.kind, *_option_words(spec))
    if spec.build and isinstance(source := on_disk(spec.working_folder), Folder):
        return _fingerprint(files_in(source.items).values(), spec.target, spec.build)
    program, *arguments = split_command(spec.target)
    scripts = [path for word in arguments if os.path.isfile(path := spec.working_folder / word)]  # noqa: PTH113
    files = [file for script in scripts for file in _modules(spec, script)]
    # An interpreter found on the PATH is no part of the bot, and its upgrades are no new version.
    if is_path(program):
        files += _file(spec.working_folder / program)
    elif not scripts:
        files += _file(Path(shutil.which(program) or program))
    return _fingerprint(files, *arguments)


def _modules(spec: Spec, path: Path) -> list[File]:
    if spec.kind == "exec" and path.suffix != ".py":
        return _file(path)
    project = locate(spec.folder)[1] if spec.folder else None
    return list(imports(*locate(path), project=project).modules.values())


def _file(path: Path) -> list[File]:
    return [file] if isinstance(file := on_disk(path), File) else []


def _option_words(spec: Spec) -> list[str]:
    return [f"{name}={value}" for name, value in sorted(spec.options.items())]


def _without_paths(spec: Spec) -> Spec:
    """A version is public, so a digest stands for each local file."""
    if spec.state is None or spec.uses_house_memory:
        return spec
    # Of a memory's name, since its contents change with every game.
    names = [spec.options[spec.state.option]] if spec.memory else []
    files = [] if spec.memory else _file(spec.state.path(spec.options))
    return spec.with_options(**{spec.state.option: _fingerprint(files, *names)})


def _fingerprint(files: Iterable[File], *words: str) -> str:
    """A short digest of the files' contents, which is the same wherever they are kept."""
    digest = hashlib.sha256(repr(words).encode())
    for file in files:
        with suppress(OSError), file.open() as contents:
            digest.update(hashlib.file_digest(contents, "sha256").digest())  # type: ignore[call-overload]
    return digest.hexdigest()[:12]
