"""A game line by line, for screen readers and pipes."""

import asyncio
import os
import time
from contextlib import suppress
from typing import Any

import click

from dropfour_client.display.words import MARKS, either, one_line
from dropfour_client.local.running import until_one_ends
from dropfour_client.tui.model import wording
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link, next_game
from dropfour_protocol import Board, DropfourError, Rules, draw_board
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected
from dropfour_protocol.files import decode_text
from dropfour_protocol.names import name_key
from dropfour_protocol.threads import in_thread

_LEAVING = ("q", "quit", "exit", "resign")
_LONGEST_LINE = 4096
_MOST_BAD_LINES = 100
_RATING_SECONDS = 10


async def play_plainly(link: Link) -> None:
    """Play the game that the link asks for, and rematches, until the user or the input ends."""
    await until_one_ends(_Conversation(link).run(), link.run())


class _Conversation:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._news: asyncio.Queue[Event] = asyncio.Queue()
        self._typing: asyncio.Future[str | None] | None = None
        self._cut_off = False
        self._input_ended = False
        link.listeners.append(self._news.put_nowait)

    async def run(self) -> None:
        while True:
            game = await self._next_game()
            wants_more = await self._play(game)
            await self._tell_result(game)
            self._link.forget(game)
            if not (wants_more and await self._wants_rematch()):
                return
            click.echo(f"Waiting for {one_line(game.opponent)}.")
            self._link.ask_for_game(next_game(game, swap_seats=True))

    async def _next_game(self) -> GameView:
        awaited = self._link.request
        rival = name_key(awaited.opponent) if isinstance(awaited, wire.Challenge) else None
        while not self._link.games:
            match await self._hear():
                case wire.Offer(challenger=name):
                    self._link.answer(name, accept=rival in (None, name_key(name)))
                case wire.Waiting(message=message):
                    click.echo(f"{one_line(message)}.")
                case wire.Error(code="offline" | "unknown_player") as error if os.isatty(0):
                    click.echo(wording.sentence(error.message))
                    click.echo("Waiting for their challenge instead; Ctrl-C stops.")
                case wire.Error(game=None) as error:
                    raise DropfourError(one_line(error.message))
        return next(iter(self._link.games.values()))

    async def _play(self, game: GameView) -> bool:
        """Return whether the user stayed to the end."""
        first, second = map(one_line, game.players)
        click.echo(f"{'Rated' if game.rated else 'Unrated'} game: {first} is X, {second} is O.")
        rules, names = game.rules, game.rules.column_names
        if not rules.is_standard:
            size = f"{rules.columns} columns and {rules.rows} rows"
            click.echo(f"The board has {size}, and {rules.line_name} wins.")
        click.echo(f"Type a column from {names[0]} to {names[-1]}, or quit to resign.")
        told, prompted, bad_lines = game.board, None, 0
        while game.end is None:
            told = _tell_moves(game, told)
            if not self._link.can_play(game) or game.position is None:
                prompted = None
                await self._hear()
                continue
            if prompted != game.board:
                prompted = game.board
                click.echo(f"{draw_board(game.board)}\n{_prompt(game)}")
            line = await self._line_or_news()
            if self._input_ended or line in _LEAVING:
                await self._resign(game)
                return False
            if line is None or not self._link.can_play(game):
                continue
            if (column := _column(line, rules)) in game.board.open_columns:
                self._link.play(game, column)
                bad_lines = 0
            elif (bad_lines := bad_lines + 1) < _MOST_BAD_LINES:
                click.echo(_complaint(column, game.board))
            else:
                raise DropfourError(f"{bad_lines} lines in a row held no move; give one a line")
        _tell_moves(game, told)
        return True

    async def _resign(self, game: GameView) -> None:
        if self._input_ended:
            click.echo("The input has ended.")
        self._link.leave(game)
        while game.end is None and self._link.online:
            await self._hear()

    async def _tell_result(self, game: GameView) -> None:
        if game.end is None:
            return
        click.echo(draw_board(game.board))
        click.echo("{}. {}.".format(*wording.describe_result(game, game.end)))
        if pointer := wording.point_to_log(game.end, self._link.opponent_log):
            click.echo(pointer, err=True)
        with suppress(TimeoutError):
            async with asyncio.timeout(_RATING_SECONDS):
                while game.rated and game.end.reason != "aborted" and game.rating is None:
                    await self._hear()
        if game.rating:
            click.echo(f"{wording.describe_rating_change(game.rating)}.")

    async def _wants_rematch(self) -> bool:
        click.echo("Play again, with seats swapped? (y/n)")
        line = None
        while line is None and not self._input_ended:
            line = await self._line_or_news()
        return line in ("y", "yes")

    async def _hear(self) -> Event:
        event = await self._news.get()
        if isinstance(event, Disconnected | wire.Welcome):
            cut_off = isinstance(event, Disconnected)
            if cut_off != self._cut_off:
                click.echo("Connection lost. Reconnecting." if cut_off else "Connected.", err=True)
            self._cut_off = cut_off
        return event

    async def _line_or_news(self) -> str | None:
        """The next line; or None if the input ends or the server speaks, as a game may end."""
        self._typing = self._typing or in_thread(_read_line)
        hearing = asyncio.create_task(self._hear())
        try:
            either: list[asyncio.Future[Any]] = [self._typing, hearing]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            hearing.cancel()
        if not self._typing.done():
            return None
        line, self._typing = self._typing.result(), None
        self._input_ended = line is None
        return line


def _read_line() -> str | None:
    data = b""
    # Unbuffered, since a thread left waiting on sys.stdin would abort the interpreter's exit.
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stream:
        data = stream.readline(_LONGEST_LINE)
    return decode_text(data).strip().lower() if data else None


def _tell_moves(game: GameView, told: Board) -> Board:
    for ply, column in enumerate(game.board.moves):
        if ply >= len(told.moves):
            name = one_line(game.players[ply % 2])
            click.echo(f"{name} ({MARKS[ply % 2]}) plays {game.rules.column_names[column]}.")
    return game.board


def _prompt(game: GameView) -> str:
    mover = game.board.to_move
    now, bank, clock = time.monotonic(), game.bank_seconds(mover), ""
    if (to_begin := game.seconds_to_begin(mover, now)) is not None:
        clock = f", {wording.describe_clock(to_begin)} to begin"
    elif (left := game.seconds_left(mover, now)) is not None:
        parts = (left - bank, bank) if 0 < bank < left else (left,)
        clock = f", {' + '.join(map(wording.describe_clock, parts))} left"
    return f"{wording.describe_turn(game)} ({MARKS[mover]}{clock}):"


def _column(line: str, rules: Rules) -> int:
    """The column with that number or letter, or else -1."""
    spellings = ((str(column + 1), letter) for column, letter in enumerate(rules.letters))
    return next((column for column, ways in enumerate(spellings) if line in ways), -1)


def _complaint(column: int, board: Board) -> str:
    names = board.rules.column_names
    fault = f"Column {names[column]} is full" if column >= 0 else "That is not a column"
    return f"{fault}. Type {either(board.open_columns, board.rules)}, or quit:"
