"""A person's puzzles: their level, and which come back when. Clients hold it, as JSON text.

Every later release must open it, so a new field has a default, and any other change a new `format`.
"""

import zlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from dropfour_protocol import DropfourError, NotationError, Rules, parse_moves
from dropfour_protocol.coaching import LONGEST_PROGRESS, MOST_LOST_GAMES, LostGame
from dropfour_protocol.rules import MOST_CELLS, STANDARD

FORMAT = 1
LEVELS = 10
_POINTS_PER_LEVEL = 2
# How many other puzzles come first: after a miss, and after solving a missed one once.
_AFTER_A_MISS, _AFTER_A_SUCCESS = 3, 10
_MOST_CARDS = 60
_MOST_SEEN = 100

Count = Annotated[int, Meta(ge=0)]


class BadProgress(DropfourError):
    """The text is damaged, or comes from a later release. It must not be overwritten."""


class Card(Struct, frozen=True, omit_defaults=True):
    """A position, as a move string. It is due once `due` puzzles have been counted."""

    moves: Annotated[str, Meta(pattern="^[1-9a-p]*$", max_length=MOST_CELLS)]
    is_own: bool = False
    due: Count = 0
    is_repeat: bool = False
    owed: Count = 1  # How many more times it must be solved.


class Progress(Struct, frozen=True):
    format: int = FORMAT
    points: Count = 0
    solved: Count = 0
    missed: Count = 0
    current: Card | None = None
    is_counted: bool = False  # Whether `current` has been solved or missed.
    cards: Annotated[tuple[Card, ...], Meta(max_length=_MOST_CARDS)] = ()
    lost: tuple[LostGame, ...] = ()  # Not yet searched for puzzles.
    seen: tuple[int, ...] = ()  # Checksums of the lost games that have been taken in.
    is_joined: bool = False  # Whether an account has had its cards.
    rules: Rules = STANDARD  # Each board has a progress of its own.

    @classmethod
    def parse(cls, text: str, rules: Rules = STANDARD) -> "Progress":
        if not text.strip():
            return cls(rules=rules)
        try:
            if msgspec.json.decode(text, type=_Format).format > FORMAT:
                raise BadProgress("the puzzle progress is from a later release; upgrade Dropfour")
            progress = msgspec.json.decode(text.strip(), type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadProgress(f"the puzzle progress is damaged ({error})") from None
        if progress.rules != rules:
            raise BadProgress(f"the puzzle progress is for the {progress.rules} board, not {rules}")
        try:
            for card in filter(None, (progress.current, *progress.cards)):
                parse_moves(card.moves, rules=rules)
        except NotationError as error:
            raise BadProgress(f"the puzzle progress is damaged ({error})") from None
        return progress

    def __str__(self) -> str:
        """A large board's games are long, so the oldest go if a message could not hold them."""
        kept = self
        while len(text := msgspec.json.encode(kept).decode()) > LONGEST_PROGRESS:
            if kept.lost:
                kept = replace(kept, lost=kept.lost[1:])
            elif kept.cards:
                kept = replace(kept, cards=kept.cards[:-1])
            else:
                break
        return text

    @property
    def level(self) -> int:
        return min(1 + self.points // _POINTS_PER_LEVEL, LEVELS)

    @property
    def due_cards(self) -> list[Card]:
        """In order. Two repeats never come running, or a few would crowd out all others."""
        was_repeat = self.current is not None and self.current.is_repeat
        due = [
            card
            for card in self.cards
            if card.due <= self.solved + self.missed and not (card.is_repeat and was_repeat)
        ]
        return sorted(due, key=lambda card: card.due)

    def joined_with(self, kept: "Progress") -> "Progress":
        """One progress from this device's and the account's: whichever has done more puzzles.

        It takes the other's unsearched games. It takes the other's cards only the first time, or a
        device that has been idle would bring back cards that were solved elsewhere.
        """
        ahead, behind = sorted((self, kept), key=lambda one: -one.solved - one.missed)
        for game in behind.lost:
            ahead = ahead.with_loss(game)
        if not self.is_joined:
            known = {card.moves for card in (*ahead.cards, ahead.current) if card}
            new = (card for card in behind.cards if card.moves not in known)
            ahead = replace(ahead, cards=(*ahead.cards, *new)[:_MOST_CARDS])
        return replace(ahead, is_joined=True)

    def with_loss(self, game: LostGame) -> "Progress":
        if (checksum := zlib.crc32(bytes([game.seat, *game.moves]))) in self.seen:
            return self
        lost, seen = (*self.lost, game)[-MOST_LOST_GAMES:], (*self.seen, checksum)[-_MOST_SEEN:]
        return replace(self, lost=lost, seen=seen)

    def with_card(self, card: Card) -> "Progress":
        """It goes before others that are as due, so that the latest game is met first."""
        others = (other for other in self.cards if other.moves != card.moves)
        return replace(self, cards=(card, *others)[:_MOST_CARDS])

    def starting(self, card: Card) -> "Progress":
        cards = tuple(other for other in self.cards if other.moves != card.moves)
        return replace(self, current=card, is_counted=False, cards=cards)

    def counting(self, *, solved: bool) -> "Progress":
        """Only a puzzle's first outcome counts, and only a new one moves the level."""
        if (card := self.current) is None or self.is_counted:
            return self
        step = 0 if card.is_own or card.is_repeat else 1 if solved else -1
        after = replace(
            self,
            points=min(max(self.points + step, 0), LEVELS * _POINTS_PER_LEVEL - 1),
            solved=self.solved + solved,
            missed=self.missed + (not solved),
            is_counted=True,
        )
        owed, wait = (card.owed - 1, _AFTER_A_SUCCESS) if solved else (2, _AFTER_A_MISS)
        again = replace(card, due=after.solved + after.missed + wait, is_repeat=True, owed=owed)
        return after.with_card(again) if owed > 0 else after


class _Format(Struct):
    format: int = FORMAT
