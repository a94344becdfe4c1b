"""Where a command's work runs: on this machine's cores, or on a Dask cluster."""

import click

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers."
)
parallel_option = click.option(
    "--parallel",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most cores to use.  [default: all]",
)
