"""The report to hand to a class: one HTML file that needs nothing else."""
