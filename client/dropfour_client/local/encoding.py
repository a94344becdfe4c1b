import os
import sys


def use_utf8() -> None:
    """Read names and files alike in any locale. Python can only be told so as it starts."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        if sys.stdout:  # The terminal is still the locale's.
            os.environ.setdefault("PYTHONIOENCODING", sys.stdout.encoding)
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
