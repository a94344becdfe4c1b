"""Confinement on Linux, with no root and no namespaces.

Landlock decides which files a bot may open. A seccomp filter refuses the system calls that Landlock
does not cover, and holds others until the guard, a thread of the bot's monitor, has judged them.
"""
