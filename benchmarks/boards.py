"""The searching bots on other boards, measured as `playouts` measures them on the standard one.

Playouts are beside OpenSpiel's on the same board. The clock rows are for positions after up to six
random moves, with more work than fits into 10 ms.
"""

from collections.abc import Iterator

from benchmarks import Row
from benchmarks.playouts import clock_rows, playout_rows
from dropfour_protocol import Rules


def measure() -> Iterator[Row]:
    for rules in map(Rules.parse, ("8x7", "11x9:5", "16x16:8")):
        for row in (*playout_rows(rules), *clock_rows(rules)):
            yield row._replace(measure=f"{rules}: {row.measure}")
