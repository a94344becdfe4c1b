"""`dropfour train ntuple`, which may play on a ladder as it learns."""

import asyncio
import json

import click

from dropfour_bots.engine.threads import Threads
from dropfour_bots.players.ntuple import NetworkBot
from dropfour_bots.runner import Runner
from dropfour_bots.spec import Spec
from dropfour_client.display.progress import note
from dropfour_client.display.words import counted
from dropfour_client.lab.training.curve import SIMULATIONS, table
from dropfour_client.lab.training.self_play import SelfPlay, resumed
from dropfour_client.local.identity import default_bot_name, explaining_token_refusals, token_for
from dropfour_client.local.running import run, until_one_ends
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import PROTOCOL, Hello
from dropfour_protocol.names import check_name

_SLOTS = 16


def train_ntuple(
    spec: Spec,
    *,
    games: int | None,
    minutes: float | None = None,
    threads: int = 1,
    rules: Rules | None = None,
    seed: int | None,
    url: str | None = None,
    name: str | None = None,
    as_json: bool,
) -> None:
    """Train and report. With no `rules`, it learns the server's board, or else the standard one."""
    rules = run(_rules_at(url, rules)) if url else rules or Rules()
    threads = Threads("--threads", threads).count
    with resumed(spec, seed, rules) as self_play:
        network = self_play.network
        limits = [counted(games, "game") if games else "", f"{minutes:g} min" if minutes else ""]
        earlier = f" after the {network.games:,} games in {self_play.path}" * bool(network.games)
        note(
            f"Training ntuple against itself on {counted(threads, 'thread')}: "
            f"{' or '.join(filter(None, limits))}{earlier}, seed {network.seed}"
        )
        work = [self_play.train(games=games, seconds=minutes and 60 * minutes, threads=threads)]
        if url:
            name = check_name(name) if name else default_bot_name(spec)
            work.append(_play_on_ladder(self_play, url, name))
        try:
            run(until_one_ends(*work))
        except KeyboardInterrupt:
            click.echo(_report(self_play, as_json))
            raise
        click.echo(_report(self_play, as_json))


async def _rules_at(url: str, wanted: Rules | None) -> Rules:
    async with connected(url) as connection:
        rules = connection.welcome.rules
    if wanted not in (None, rules):
        raise DropfourError(f"the arena at {url} plays {rules}, not {wanted}; drop --rules")
    return rules


async def _play_on_ladder(self_play: SelfPlay, url: str, name: str) -> None:
    """It plays with the weights of the moment. Its old games fade, so its rating follows them."""
    network = self_play.network
    version = f"training from seed {network.seed}"[:64]
    hello = Hello(PROTOCOL, name, token_for(url, name), "bot", version, _SLOTS, learns=True)
    bot = await asyncio.to_thread(NetworkBot, network, SIMULATIONS)
    with explaining_token_refusals(name, url):
        await Runner(bot, url, hello, seek=True, rules=network.rules).run()


def _report(self_play: SelfPlay, as_json: bool) -> str:
    network = self_play.network
    if as_json:
        return json.dumps(
            {
                "games": self_play.games,
                "total_games": network.games,
                "curve": [point._asdict() for point in self_play.curve],
                "seed": network.seed,
                "chart": str(self_play.chart_path),
            }
        )
    saved = f"{self_play.path} has learned from {network.games:,} games."
    chart = [f"The curve is drawn in {self_play.chart_path}."] * bool(self_play.curve)
    return "\n".join([*table(self_play.curve), saved, *chart])
