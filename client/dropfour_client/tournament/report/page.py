"""The page: its standings as plain HTML, and its games as data for the script."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template
from typing import IO

import msgspec
from msgspec.structs import replace

from dropfour_client.display.linking import linked
from dropfour_client.display.words import counted, describe_ending, describe_loss
from dropfour_client.tournament.draws import is_seed_secret, replay_options
from dropfour_client.tournament.model import UNPLAYED, Plan, PlayedGame
from dropfour_client.tournament.report.table import last_headings, podium, table_rows
from dropfour_client.tournament.report.thoughts import REPORT_BYTES, Allowance
from dropfour_client.tournament.standings import TournamentResults
from dropfour_client.tournament.wording import cause_of, enforced, rules
from dropfour_protocol import Rules, format_moves
from dropfour_protocol.board import FORFEITS
from dropfour_protocol.messages import Pairing

_HERE = Path(__file__).parent
_WEB = _HERE.parent.parent / "web"
_STYLES = (
    _WEB / "shared/base.css",
    _WEB / "shared/board.css",
    _WEB / "shared/bracket.css",
)
_RATINGS = (
    "Ratings are on the Elo scale, around 1500; where two intervals overlap, the order may be luck."
)
_METHODS = {
    "round-robin": "Seats alternate.",
    "swiss": "In each round, those with about the same points met. A bye wins its games.",
    "knockout": "The order is by the round reached. A pairing that stayed level went by seed.",
}


def write_page(
    file: IO[bytes], standings: TournamentResults, games: Iterable[PlayedGame], title: str
) -> None:
    """Names reach the page only escaped, and the script reads them from there as text.

    `games` is read twice. They are numbered by their order, as in games.jsonl.
    """
    board_rules = standings.plan.settings.rules
    confinement = (
        "" if standings.live_terms else enforced(standings.confined_games, standings.games)
    )
    page = template("page.html").substitute(
        title=escape(title),
        rules=escape(standings.live_terms or _terms(standings.plan)),
        enforced=escape(confinement),
        method=_METHODS[standings.plan.settings.format],
        games=counted(standings.games, "game"),
        podium=podium(standings.rows, by_points=standings.plan.settings.format != "knockout"),
        last_headings=last_headings(standings),
        ratings=_RATINGS * standings.has_ratings,
        rows=table_rows(standings, standings.counted(games)),
        tie_breaks=f'<p class="note">{standings.tie_break_legend}</p>'
        if standings.tie_breaks
        else "",
        **fittings("report.js", "report.css"),
    )
    before, between, after = page.split("<!-- data -->")
    file.write(before.encode())
    places = {row.name: place for place, row in enumerate(standings.rows)}
    endings: dict[tuple[str, str], int] = {}
    allowances = {name: Allowance(REPORT_BYTES // len(places)) for name in places}
    for number, game in enumerate(standings.counted(games), 1):
        for seat, name in enumerate(game.players):
            allowances[name].offer(number, game, seat)
        fault = cause_of(game.fault) if game.fault else ""
        ending = endings.setdefault((game.reason, fault), len(endings))
        file.write(_record(game, places, ending, board_rules).encode())
    facts = {
        "rules": board_rules,
        "endings": [_ending(reason, fault, board_rules) for reason, fault in endings],
        "format": standings.plan.settings.format,
        "rounds": _rounds(standings),
        "replayOptions": replay_options(standings.plan.settings),
        "logs": [row.log for row in standings.rows],
        "thoughts": [one.thoughts for one in allowances.values()],
        "lacksThoughts": [one.is_exceeded for one in allowances.values()],
    }
    file.write(between.encode() + as_script_data(facts))
    file.write(after.encode())


def template(body: str) -> Template:
    """The page with this file as its body. Its head takes a `title` and the `fittings`."""
    parts = (_HERE / name for name in ("head.html", body))
    return Template("".join(path.read_text(encoding="utf-8") for path in parts))


def fittings(entry: str, *styles: str) -> dict[str, str]:
    """The `icon`, `style`, `script` and `script_hash` of a page that is one file."""
    script = linked(_HERE / entry)
    sheets = [*_STYLES, *(_HERE / name for name in styles)]
    return {
        "icon": base64.b64encode((_WEB / "icon.svg").read_bytes()).decode(),
        "style": "".join(path.read_text(encoding="utf-8") for path in sheets),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


def as_script_data(facts: object) -> bytes:
    """JSON in which no text can end the element that holds it."""
    return msgspec.json.encode(facts).replace(b"<", rb"\u003c")


def _terms(plan: Plan) -> str:
    secret = f", seed {plan.settings.seed}" if is_seed_secret(plan.settings) else ""
    return rules(plan).removesuffix(secret)


def _rounds(standings: TournamentResults) -> list[list[Pairing]]:
    """Less the ids of games, from which a server would tell the names behind aliases."""
    if (competition := standings.competition) is None:
        return []
    rounds = (map(competition.pairing, meetings) for meetings in competition.rounds)
    return [[replace(pairing, game=None) for pairing in pairings] for pairings in rounds]


def _record(game: PlayedGame, places: dict[str, int], ending: int, board_rules: Rules) -> str:
    """One line, as data.js reads it."""
    fields = (
        *(places[name] for name in game.players),
        *(int(2 * game.points(seat)) for seat in (0, 1)),
        *(game.round, ending, game.opening),
        format_moves(game.moves, board_rules),
        "" if game.seed is None else game.seed,
        *game.winning_plies(board_rules),
    )
    return " ".join(map(str, fields)) + "\n"


def _ending(reason: str, fault: str, board_rules: Rules) -> dict[str, object]:
    """A forfeit's `text` follows the loser's name."""
    if reason == UNPLAYED:
        return {"isForfeit": True, "text": "did not play", "fault": ""}
    if reason in FORFEITS:
        return {
            "isForfeit": True,
            "text": (describe_loss("", reason) or "").strip(),
            "fault": fault,
        }
    text = describe_ending(reason, board_rules)
    return {"isForfeit": False, "text": text, "fault": ""}
