"""The exact solver's kernels. `dropfour_bots.solver` is their face."""
