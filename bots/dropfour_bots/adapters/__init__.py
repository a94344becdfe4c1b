"""Outside code as a `Bot`, in a child process that can be killed.

The runner's process holds an `OutsideBot` (hosted, program), which talks to its `Child` on pipes.
The nursery forks a warden for each child, and the warden forks the process that runs the author's
code (host, python_file, kaggle) or becomes their program:

    runner ── nursery ─┬─ warden ── bot ── whatever the bot starts
                       └─ warden ── bot
"""
