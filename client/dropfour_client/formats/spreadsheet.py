"""CSV that is safe to open in a spreadsheet, whichever separator that splits it at."""

import csv
import re
from collections.abc import Iterable
from typing import IO

_SEPARATORS = ",;\t"


def write_rows(file: IO[str], rows: Iterable[Iterable[object]], delimiter: str = ",") -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe.

    A spreadsheet that splits at another separator than ours ignores our quotes, so a formula may
    also start after that separator or a line end. One that splits at several honours quotes, so a
    row that holds another separator has all its text quoted.
    """
    formula_start = _formula_start(delimiter)
    for row in rows:
        # A dash alone is how tables say "nothing", and Moodle's importer needs it as it is.
        cells = [
            formula_start.sub(r"\1'", cell) if isinstance(cell, str) and cell != "-" else cell
            for cell in row
        ]
        text = "".join(cell for cell in cells if isinstance(cell, str))
        may_split = any(mark in text for mark in ";\t\r" if mark != delimiter)
        csv.writer(
            file,
            delimiter=delimiter,
            lineterminator="\n",
            quoting=csv.QUOTE_NONNUMERIC if may_split else csv.QUOTE_MINIMAL,
        ).writerow(cells)


def is_written_as_it_is(cell: str, delimiter: str) -> bool:
    return cell == "-" or not _formula_start(delimiter).search(cell)


def _formula_start(delimiter: str) -> re.Pattern[str]:
    others = _SEPARATORS.replace(delimiter, "")
    return re.compile(rf'(^|[{others}\r\n])(?=[\s"]*[=+\-@])')
