"""Outside code as a `Bot`, in a child process that can be killed.

runner ── OutsideBot ── Child ─┬─ warden ── the bot's process ── whatever it starts
                               └─ pipes: requests, answers, output
"""
