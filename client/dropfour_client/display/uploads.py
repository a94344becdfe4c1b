"""An uploaded bot, as its author is told of it."""

from collections.abc import Iterator

from dropfour_client.display.words import (
    describe_date,
    describe_ending,
    describe_time_control,
    one_line,
    result_verb,
)
from dropfour_protocol.uploads import LoggedGame, Uploads


def describe_status(state: Uploads) -> str:
    name = one_line(state.name)
    if state.playing is None:
        return f"{name} is not playing."
    if state.resting:
        return (
            f"{name} is resting, since {one_line(state.resting)}. It returns within an hour, "
            "or at once with a new upload or another version."
        )
    if not state.is_hosting:
        return f"Version {state.playing} of {name} will play once the hosting process is back."
    clock = describe_time_control(state.move_ms, state.bank_ms)
    return f"Version {state.playing} of {name} is playing, with {clock}."


def version_lines(state: Uploads) -> Iterator[str]:
    for one in state.versions:
        verdict = "playing" if one.version == state.playing else one.verdict
        what = one_line(f"{one.file}: {one.summary}" if one.summary else one.file)
        yield f"{one.version:4}  {describe_date(one.uploaded_at)}  {verdict:8}  {what}"


def game_lines(state: Uploads) -> Iterator[str]:
    for one in state.games:
        what = one_line(_describe_game(one, state.name))
        yield f"{one.version:4}  {describe_date(one.at)}  {one_line(one.game):16}  {what}"


def _describe_game(logged: LoggedGame, name: str) -> str:
    if (record := logged.record) is None:
        return f"did not play: {logged.problem}"
    seat = int(record.players[1] == name)
    verb = result_verb(seat, record.winner, record.reason)
    why = logged.problem or describe_ending(record.reason, record.rules)
    return f"{verb} against {record.players[1 - seat]}: {why}"
