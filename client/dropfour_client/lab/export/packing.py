"""An export's two forms: one script that unpacks itself, and Kaggle's archive with a main.py.

The same files always give the same bytes.
"""

import base64
import gzip
import io
import tarfile
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

ARCHIVES = (".tar.gz", ".tgz")

_HEADING = b"# Written by `dropfour export`. Change the bot's own files, and export it again.\n"
_SCRIPT = '''\
import base64
import io
import tempfile
import zipfile

# A zip of the bot's files, and of the part of Dropfour that it needs.
FILES = """
{}"""
unpacked = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
folder = unpacked.name
zipfile.ZipFile(io.BytesIO(base64.b64decode(FILES))).extractall(folder)
'''
# Kaggle does not tell a file its path, though its runner compiles it under that name.
_MAIN = """\
import os
import sys

folder = os.path.dirname(os.path.abspath(sys._getframe().f_code.co_filename))
if not os.path.exists(folder + "/export.json"):
    folder = "/kaggle_simulations/agent"
"""
_ENDING = """\
names = {}
with open(folder + "/launcher.py", "rb") as file:
    exec(compile(file.read(), file.name, "exec"), names)
launcher = names["Launcher"](folder)


def agent(obs, config):
    return launcher.act(obs, config)
"""


def packed(files: Mapping[str, bytes], name: str) -> bytes:
    """The files as one script or one archive, whichever the file's `name` asks for."""
    return _as_archive(files) if name.lower().endswith(ARCHIVES) else _as_script(files)


def is_export(path: Path) -> bool:
    with suppress(OSError, EOFError, tarfile.TarError):
        if not path.name.lower().endswith(ARCHIVES):
            with path.open("rb") as file:
                return file.read(len(_HEADING)) == _HEADING
        with tarfile.open(path) as archive:
            main = archive.extractfile(first) if (first := archive.next()) else None
            return main is not None and main.read(len(_HEADING)) == _HEADING
    return False


def _as_script(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    encoded = base64.encodebytes(buffer.getvalue()).decode()
    return _HEADING + (_SCRIPT.format(encoded) + _ENDING).encode()


def _as_archive(files: Mapping[str, bytes]) -> bytes:
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for path, data in {"main.py": _HEADING + (_MAIN + _ENDING).encode(), **files}.items():
            member = tarfile.TarInfo(path)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), mtime=0)
