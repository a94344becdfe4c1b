"""The lobby's ways into a game."""

from collections.abc import Mapping

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from dropfour_client.display.words import one_line
from dropfour_client.tui.model.choices import LEVELS
from dropfour_protocol.messages import Standing

# Each entry's id, key, title and explanation. None divides the groups.
ENTRIES = (
    (
        "quick",
        "p",
        "Quick play",
        "A person if one is looking, or else the bot nearest your rating.",
    ),
    ("people", "h", "Humans only", "Wait for another person, however long it takes."),
    None,
    ("easy", "1", "Easy", "A rated game against a bot that a beginner can beat."),
    ("medium", "2", "Medium", "A rated game against a bot that looks ahead."),
    ("hard", "3", "Hard", "A rated game against a bot that rarely slips."),
    None,
    ("keyboard", "4", "Two at one keyboard", "Take turns with a friend. Unrated and untimed."),
    ("learner", "5", "Teach the learner", "It remembers every game you play. Unrated, with hints."),
    ("spec", "6", "Minimax or any bot", "Choose a depth, or your own bot. Unrated, with hints."),
    None,
    ("puzzles", "z", "Puzzles", "Find the only move. Some are from games that you lost."),
    ("analyse", "v", "Analysis board", "Exact values, and why a move loses."),
    ("events", "e", "Events", "Join a round robin, a Swiss or a knockout, or follow one."),
    ("follow", "w", "Watch the best game", "Follow the strongest players, game after game."),
)
EXPLANATIONS = {entry[0]: entry[3] for entry in ENTRIES if entry}


class PlayMenu(OptionList):
    BORDER_TITLE = "Play"

    def __init__(self) -> None:
        self._titles = {entry[0]: _title(entry[1], entry[2]) for entry in ENTRIES if entry}
        super().__init__(*(entry and Option(self._titles[entry[0]], entry[0]) for entry in ENTRIES))

    def show_levels(self, opponents: Mapping[str, Standing], missing: str) -> None:
        for level in LEVELS:
            name = one_line(opponents[level].name) if level in opponents else missing
            prompt = self._titles[level].truncate(11, pad=True) + Content.styled(name, "dim")
            if self.get_option(level).prompt != prompt:
                self.replace_option_prompt(level, prompt)


def _title(key: str, title: str) -> Content:
    return Content.assemble(" ", (key, "bold"), "  ", title)
