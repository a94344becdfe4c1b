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
    if state.deadline is None:
        return _describe_play(state)
    verb = "passed at" if state.is_frozen else "is"
    return f"{_describe_play(state)} The deadline {verb} {describe_date(state.deadline)}."


def _describe_play(state: Uploads) -> str:
    name = one_line(state.name)
    if state.is_banned:
        return f"{name} is banned, so no version is playing."
    if state.playing is None:
        return f"{name} is not playing."
    if state.resting:
        return (
            f"{name} is resting, since {one_line(state.resting)}. It returns within an hour, "
            "or at once with a new upload or another version."
        )
    if not state.is_hosting:
        return f"Version {state.playing} of {name} will play once the hosting process is back."
    if not state.has_opponent:
        return (
            f"Version {state.playing} of {name} is playing, but needs an opponent: "
            "no other account has a bot on the ladder."
        )
    clock = describe_time_control(state.move_ms, state.bank_ms)
    return f"Version {state.playing} of {name} is playing, with {clock}."


def version_lines(state: Uploads) -> Iterator[str]:
    in_play = "chosen" if state.is_banned or state.resting or not state.is_hosting else "playing"
    for one in state.versions:
        verdict = in_play if one.version == state.playing else one.verdict
        what = one_line(f"{one.file}: {one.summary}" if one.summary else one.file)
        yield f"{one.version:4}  {describe_date(one.uploaded_at)}  {verdict:8}  {what}"
        record = f"won {one.wins}, lost {one.losses}, drew {one.draws}"
        facts = [
            "" if one.rating is None else f"rated {one.rating}{'?' * one.provisional}",
            record if one.wins + one.losses + one.draws else "",
            one_line(one.note),
        ]
        if any(facts):
            yield f"      {'; '.join(filter(None, facts))}"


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
