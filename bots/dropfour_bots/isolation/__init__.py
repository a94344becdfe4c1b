"""Child processes, which never outlive their parent.

Our own programs are each a `ChildProcess`, tied to the parent by a socket. Outside code gets a
`BotProcess`: the fork server, itself a `ChildProcess`, forks a monitor, and that forks the bot.

    parent ── fork server ─┬─ monitor ── bot ── whatever the bot starts
                           └─ monitor ── bot

On Linux a monitor can also confine its bot. Windows has no fork, so there each bot is started
afresh, in a job object that does the monitor's work.
"""
