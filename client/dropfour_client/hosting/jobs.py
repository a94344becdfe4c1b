"""What a hosting worker is told, and the files that it asks for."""

import io
from collections.abc import Mapping
from functools import partial
from pathlib import PurePath

import msgspec
from msgspec import Struct

from dropfour_bots.isolation.limits import Limits
from dropfour_bots.submissions.archives import is_archive
from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.inspector import Contents, loose_file
from dropfour_bots.submissions.items import File, folder_of
from dropfour_bots.submissions.starters import marks
from dropfour_bots.submissions.submission import choosing_by, one_submission
from dropfour_client.workers.jobs import WorkerKind
from dropfour_protocol import Rules
from dropfour_protocol.uploads import HostingReport, Load

WORKER = WorkerKind(f"{__package__}.worker", HostingReport)
COURSE = "course"  # Asked for like an upload's key.


class HostingJob(Struct, frozen=True):
    """A worker keeps no bot from another `run`, which may have another course or other players."""

    run: str
    url: str
    rules: Rules
    limits: Limits
    load: Load

    @property
    def digests(self) -> list[str]:
        return [COURSE, *(upload.key for upload in self.load.bots)]


class Sent(Struct, frozen=True):
    """An upload is one `file`. A course's is its adapter, if it has one."""

    file: tuple[str, bytes] | None
    included: dict[str, bytes] = {}
    build: str = ""
    run: str = ""

    def encode(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def of_course(cls, course: Course) -> "Sent":
        adapter = (course.adapter.name, course.adapter.read()) if course.adapter else None
        included = {path: file.read() for path, file in course.included.items()}
        return cls(adapter, included, course.build, course.run)


def inspect_upload(upload: bytes, course: bytes) -> Contents:
    """Read it as a tournament reads one entry, or raise Unusable. None of it is run."""
    file, _ = _files(msgspec.msgpack.decode(upload, type=Sent))
    assert file is not None
    sent = msgspec.msgpack.decode(course, type=Sent)
    given = Course(*_files(sent), sent.build, sent.run)
    alone = partial(loose_file, folder_of("", {file.name: file}), PurePath(file.name))
    submission = one_submission(file, file.name, None if is_archive(file) else alone)
    # `submit` sends a file with those that it needs as FILE.zip.
    main = file.stem if file.stem.lower().endswith((".py", ".ipynb")) else None
    return given.lay_into(choosing_by(submission, main, marks(given.included.values())))


def _files(sent: Sent) -> tuple[File | None, Mapping[str, File]]:
    def file(path: str, data: bytes) -> File:
        return File(path.rpartition("/")[2], len(data), partial(io.BytesIO, data))

    included = {path: file(path, data) for path, data in sent.included.items()}
    return file(*sent.file) if sent.file else None, included
