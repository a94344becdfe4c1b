"""The rules on who may have a position analysed, so that nobody is helped in a running game."""

from collections.abc import Iterable

from dropfour_protocol import Board, IllegalMove, Rules
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.peers import Peer
from dropfour_server.refusal import Refusal

# Shorter openings are shared by many games, so one player could close them to everyone.
_FEWEST_DISCS = 8


def legal_board(moves: Iterable[int], rules: Rules) -> Board:
    try:
        return Board.after(moves, rules)
    except IllegalMove as error:
        raise Refusal("bad_position", f"those moves are not a game: {error}") from error


def require_not_playing(peer: Peer, active_games: ActiveGames) -> None:
    """A game against a bot that counts for nothing is the only one to allow it."""
    for active in active_games.running(peer.player) if peer.player else ():
        if active.terms.counts or all(player.is_human for player in active.players):
            raise Refusal("in_play", "analysis waits until your game is over")


def require_not_in_play(board: Board, active_games: ActiveGames) -> None:
    """Refuse whatever follows from a person's game that counts, in any move order or mirrored."""
    mirrored = Board.after((board.rules.columns - 1 - move for move in board.moves), board.rules)
    asked = [_discs_by_seat(board), _discs_by_seat(mirrored)]
    for active in active_games.with_people.values():
        game = active.game
        if active.terms.counts and game.outcome is None and len(game.board.moves) >= _FEWEST_DISCS:
            first, second = _discs_by_seat(game.board)
            if any(first & one == first and second & other == second for one, other in asked):
                raise Refusal("in_play", "a running game has that position; try when it is over")


def _discs_by_seat(board: Board) -> tuple[int, int]:
    waiting = board.mover_discs ^ board.all_discs
    return (waiting, board.mover_discs) if board.to_move else (board.mover_discs, waiting)
