"""What the teacher asked for on the command line."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from dropfour_client.display.events import FORMAT_NAMES
from dropfour_client.tournament.model import TournamentError
from dropfour_protocol.messages import Format


@dataclass(frozen=True, kw_only=True)
class GradingOptions:
    """The fields are the command's options."""

    roster: Path | None = None
    grade_column: str | None = None
    missing: Literal["leave", "zero"] = "leave"
    overwrite: bool = False
    points: float | None = None
    groups: Path | None = None
    starter: tuple[Path, ...] = ()
    aliases: str | None = None
    gradescope: Path | None = None
    has_rubric: bool = False
    due: datetime | None = None
    late_percent_per_day: float | None = None
    adjust: Path | None = None

    def require_gradable(self, format: Format) -> None:
        """A grade is a share of the points, which compares only among those who met the same."""
        flags = {"--roster": self.roster, "--points": self.points, "--groups": self.groups}
        flags |= {"--adjust": self.adjust, "--late-percent-per-day": self.late_percent_per_day}
        given = [flag for flag, value in flags.items() if value]
        if given and format != "round-robin":
            raise TournamentError(
                f"{given[0]} is for grades, and a {FORMAT_NAMES[format]} gives none: its entrants "
                "meet different opponents; grade a round robin or a --gauntlet"
            )
