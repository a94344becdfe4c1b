"""Each module's `measure()` yields rows of one table, measured beside a peer in the same run."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    result: str
