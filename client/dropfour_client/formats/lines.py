"""Lines of text as they arrive, with a look at the next."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator

from dropfour_protocol.files import encoding_of

LONGEST_RECORD = 64 << 20
_CHUNK = 1 << 16
_NOT_ASCII = bytes(range(128, 256))


class Lines(Iterator[str]):
    """`number` is that of the last line taken. A None in `source` is a pause in the input."""

    def __init__(self, source: Iterable[str | None]) -> None:
        self.number = 0
        self._source = iter(source)
        self._next: str | None = None

    def peek(self, *, wait: bool) -> str | None:
        """The next line. None at the end or, unless we wait, if it has not come yet."""
        if self._next is None:
            self._next = next((line for line in self._source if line is not None or not wait), None)
        return self._next

    def __next__(self) -> str:
        line, self._next = self.peek(wait=True), None
        if line is None:
            raise StopIteration
        self.number += 1
        return line


def arriving(
    stream: io.BufferedReader, *, before_waiting: Callable[[], None] = lambda: None
) -> Iterator[str | None]:
    """A source for Lines. A line is cut soon after LONGEST_RECORD characters."""
    chunk = stream.read1(_CHUNK)
    # A full chunk may end in the middle of a character.
    encoding = encoding_of(chunk.rstrip(_NOT_ASCII) if len(chunk) == _CHUNK else chunk)
    characters = codecs.getincrementaldecoder(encoding)("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    line = io.StringIO()
    while chunk:
        *ends, rest = decoder.decode(chunk).split("\n")
        for end in ends:
            yield line.getvalue() + end
            line = io.StringIO()
        if line.tell() <= LONGEST_RECORD:
            line.write(rest)
        if len(chunk) < _CHUNK and not line.tell():
            yield None
        before_waiting()
        chunk = stream.read1(_CHUNK)
    yield line.getvalue() + decoder.decode(b"", final=True).rstrip("\n")
