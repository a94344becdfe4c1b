"""Finding a removed player's names in free text, such as what its opponents printed."""

import re
from pathlib import Path

from dropfour_server.records import Registration


class Mentions:
    """A player's name and former names as whole words, in any case."""

    def __init__(self, player: Registration) -> None:
        names = {player.name, *player.former_names.splitlines()}
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])", re.IGNORECASE)

    def masked(self, text: str) -> str:
        """The text with an asterisk for each byte of a mention, so that its size is the same."""
        return self._pattern.sub(lambda found: "*" * len(found[0].encode()), text)

    def mask_file(self, path: Path) -> None:
        """This is done in place, since another process may be adding to the file."""
        with path.open("r+b") as file:
            for line in iter(file.readline, b""):
                text = line.decode(errors="surrogateescape")
                if (masked := self.masked(text)) != text:
                    file.seek(file.tell() - len(line))
                    file.write(masked.encode(errors="surrogateescape"))
