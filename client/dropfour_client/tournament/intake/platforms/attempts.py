"""Picks the attempt that counts, on a platform that keeps all of a student's attempts."""

from collections.abc import Sequence

from dropfour_bots.submissions.items import File, Folder, Item

_DOCUMENTS = frozenset(
    {".pdf", ".md", ".txt", ".doc", ".docx", ".odt", ".rtf", ".html", ".pptx", ".png", ".jpg"}
)


def counting_attempt(attempts: Sequence[Sequence[Item]]) -> tuple[int, tuple[str, ...]]:
    """The place of the last attempt that is more than a write-up, and a note for the grader."""
    places = range(len(attempts))
    place = next((n for n in reversed(places) if has_work(attempts[n])), places[-1])
    if place < places[-1]:
        return place, (f"attempt {place + 1} of {len(attempts)}, since no later one has code",)
    return place, (f"the latest of {len(attempts)} attempts",) if place else ()


def has_work(items: Sequence[Item]) -> bool:
    """Whether these are more than documents. A folder within a folder is taken on trust."""
    inside = (one for item in items for one in _opened(item))
    return any(not isinstance(one, File) or one.suffix not in _DOCUMENTS for one in inside)


def _opened(item: Item) -> list[Item]:
    return item.readable() if isinstance(item, Folder) else [item]
