"""Many bots against each other, from a folder of submissions to a gradebook.

    intake ── entries ── scheduler ── jobs ── workers, here or on a cluster
                            │
                         journal ── standings ── outputs, report

A worker is a process which does one thing at a time and so needs one core.
"""
