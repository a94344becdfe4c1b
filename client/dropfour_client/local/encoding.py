import os
import sys


def use_utf8() -> None:
    """Start Python again in UTF-8 mode, if the locale has another encoding, such as Latin-1.

    Only then can any student's name be a file's, and mean the same to the bots' processes, which
    run in that mode. Python fixes the encoding of paths as it starts, and `encoding=` has no say.
    """
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        if sys.stdout:  # The terminal is still the locale's.
            os.environ.setdefault("PYTHONIOENCODING", sys.stdout.encoding)
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
