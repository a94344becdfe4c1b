"""Moves on one line: plain, numbered, in a link, or as OpenSpiel names them."""

import re
from urllib.parse import parse_qsl, unquote_plus

from dropfour_protocol import Board, NotationError, parse_moves
from dropfour_protocol.rules import STANDARD, Rules

_LINK = re.compile(r"://|^www\.|[?&#]pos=|#/(analyse|game)/", re.IGNORECASE)
_OUR_LINK = re.compile(r"#/(analyse|game)(?:/([^?\s]*))?(?:\?(\S*))?$")
_MOVE_NUMBER = re.compile(r"(?:^|(?<=[\s,;]))([0-9]{1,3})[.)]")
_RESULT = re.compile(r"\s(1-0|0-1|1/2-1/2|½-½|\*)$")
# Only in lower case: a person who writes X4 counts from 1.
_ACTIONS = re.compile(r"([\s,]*[xo][0-9]{1,2})+")
_SCORE = re.compile(r"[-+]?(0|[1-9][0-9]?|1[0-2][0-9])")
# What `solve` prints where it has proved no exact score. It claims none.
_NO_SCORE = re.compile(r"unknown|-?[0-9]{1,3}\.\.-?[0-9]{1,3}")


def read_moves(text: str, base: int = 1, rules: Rules = STANDARD) -> Board:
    text = text.strip()
    if _LINK.search(text):
        return _from_link(text, rules)
    if _ACTIONS.fullmatch(text) and ("x" in text or "o" not in rules.letters):
        marks = "".join(re.findall("[xo]", text))
        if marks != ("xo" * len(marks))[: len(marks)]:
            raise NotationError("x and o must take turns, with x first")
        return parse_moves(re.sub("[xo]", " ", text), base=0, rules=rules)
    if is_numbered(text):
        return parse_moves(_without_numbers(text), base=base, rules=rules)
    if re.fullmatch(r"[0-9][.,]?[0-9]*[eE]\+[0-9]+|[1-9]{15}0+", text) and (base or "+" in text):
        raise NotationError(f"a spreadsheet has rounded the moves to {text}; save them as text")
    # pandas writes a column of numbers with a point, once one of them is missing.
    return parse_moves(re.sub(r"^([0-9]{1,15})\.0$", r"\1", text), base=base, rules=rules)


def is_numbered(text: str) -> bool:
    return bool(re.match(r"[0-9]{1,2}[.)](?![0-9]+(E\+[0-9]+)?$)", text, re.IGNORECASE))


def split_score(line: str, rules: Rules) -> tuple[str, int | None]:
    """Tell `4453 -2` and `4453 2`, which end in a score, from `4 4 5 3 2` and `44 53`."""
    *before, last = words(line.replace("\N{MINUS SIGN}", "-")) or [""]
    if before and _NO_SCORE.fullmatch(last):
        return " ".join(before), None
    if not before or not _SCORE.fullmatch(last) or abs(int(last)) > (rules.cells + 1) // 2:
        return line, None
    one_by_one = all(len(word) == 1 for word in before) and before != ["-"]
    is_whole = len(before) == 1 or before[-1][0].isalpha()
    is_bare_score = len(last) > 1 if one_by_one else is_whole and not is_numbered(before[-1])
    if not rules.column_names.isdigit():  # A column's number may have two digits.
        is_bare_score = before == ["-"] or before[-1][0].isalpha()
    return (" ".join(before), int(last)) if last[0] in "+-" or is_bare_score else (line, None)


def read_score(cell: str) -> int | None:
    cell = cell.replace("\N{MINUS SIGN}", "-").strip("' ")
    if _NO_SCORE.fullmatch(cell):
        return None
    cell = re.sub(r"[.,]0+$", "", cell)
    if cell and not _SCORE.fullmatch(cell):
        raise NotationError(f"the score {cell[:20]!r} is not a whole number")
    return int(cell) if cell else None


def words(line: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', line)


def _from_link(link: str, rules: Rules) -> Board:
    if len(link.split()) == 1 and (ours := _OUR_LINK.search(link.strip("<>"))):
        return _from_our_link(ours[1], ours[2] or "", dict(parse_qsl(ours[3] or "")), rules)
    found = re.findall(r"[?&#]pos=([^&#]*)", link.strip("<>"), re.IGNORECASE)
    if len(found) != 1 or len(link.split()) > 1:
        raise NotationError("a link must stand alone, and hold its moves once, as in ?pos=4453")
    return parse_moves(unquote_plus(found[0]), rules=rules)


def _from_our_link(page: str, subject: str, query: dict[str, str], rules: Rules) -> Board:
    """The position that the browser's analysis board shows at this address."""
    if page == "game":
        raise NotationError(
            "a game's link holds no moves; copy the link from its analysis board, "
            f"or run `dropfour analyse {subject[:40]}` with its --server"
        )
    moves = subject if query.get("on") == "game" else query.get("line", subject)
    shown = query.get("move", "")
    played = parse_moves(moves, rules=rules).moves
    return Board.after(played[: int(shown)] if re.fullmatch("[0-9]{1,3}", shown) else played, rules)


def _without_numbers(text: str) -> str:
    _, *parts = _MOVE_NUMBER.split(re.sub("[?!]", "", _RESULT.sub("", text)))
    numbers, turns = parts[::2], parts[1::2]
    if [int(number) for number in numbers] != list(range(1, len(numbers) + 1)):
        raise NotationError("the moves' numbers must run 1, 2, 3, with the whole game on one line")
    *full, last = (len(re.findall(r"[a-z][0-9]+|\w", turn, re.IGNORECASE)) for turn in turns)
    if set(full) not in (set(), {1}, {2}) or last > min(full, default=2):
        raise NotationError("each number must have two moves after it, or each must have one")
    return " ".join(turns)
