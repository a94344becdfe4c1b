"""Run the named benchmarks, or all of them, and print one Markdown table."""

import importlib
import sys

BENCHMARKS = (
    "server",
    "scale",
    "history",
    "students",
    "browser",
    "playouts",
    "boards",
    "solver",
    "mcts",
    "vectors",
    "ntuple",
    "match",
    "authors",
    "tournament",
    "grading",
    "league",
    "confinement",
    "starting",
)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"there is no benchmark {min(unknown)!r}; choose from {', '.join(BENCHMARKS)}")
    print("| Measure | Result |\n|---|---|")
    for name in names or BENCHMARKS:
        for row in importlib.import_module(f"benchmarks.{name}").measure():
            print(f"| {row.measure} | {row.result} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
