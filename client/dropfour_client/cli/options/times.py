"""A time as people type it."""

import re
from datetime import datetime, timedelta
from datetime import time as time_of_day

import click

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
TIME_HELP = "15:00, '2027-03-05 15:00' or +10m, in your time zone unless it gives another."


def read_time(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    """Return seconds since 1970. A date alone is refused, since it could mean either midnight."""
    if text is None:
        return None
    text, now = text.strip(), datetime.now()
    try:
        if delay := re.fullmatch(r"\+(\d+) ?([smhd])", text):
            seconds = (now + timedelta(seconds=int(delay[1]) * _UNITS[delay[2]])).timestamp()
        elif re.fullmatch(r"\d\d?:\d\d", text):
            seconds = datetime.combine(now, time_of_day.fromisoformat(text.zfill(5))).timestamp()
        else:
            seconds = datetime.fromisoformat(text).timestamp() if ":" in text else -1
    except (ValueError, OverflowError, OSError):
        seconds = -1
    if not 0 <= seconds <= 2**32:
        raise click.BadParameter("write it like 15:00, '2027-03-05 15:00' or +10m")
    return seconds
