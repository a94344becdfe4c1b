"""The analysis process: a client that answers the questions which a server passes on."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
from random import Random
from threading import Event

from dropfour_bots.analysis.coach import Coach
from dropfour_bots.analysis.generator import NoPuzzle
from dropfour_bots.analysis.progress import BadProgress
from dropfour_bots.solver import SearchStopped, Solver
from dropfour_client.formats.positions import read_position
from dropfour_protocol import DropfourError, Rules, RulesError, coaching
from dropfour_protocol.connection import Refused, Session
from dropfour_protocol.messages import PROTOCOL, Error, Hello, Welcome
from dropfour_protocol.threads import in_thread

log = logging.getLogger(__name__)

# Whoever is next waits no longer than this for each user ahead.
SECONDS_PER_QUESTION = 3


async def answer_questions(url: str, operator_token: str, on_welcome: Callable[[], None]) -> None:
    """Run until cancelled, or until the server refuses us."""
    coach: Coach | None = None
    session = Session(url, Hello(PROTOCOL, token=operator_token))
    async with aclosing(session.events()) as events:
        async for event in events:
            if isinstance(event, Welcome):
                if coach is None or coach.rules != event.rules:
                    coach = await in_thread(partial(_coach_for, event.rules))
                log.info("Answering analysis for %s", url)
                session.send(coaching.TakeJobs())
                on_welcome()
            elif isinstance(event, coaching.AnalysisJob) and coach:
                stop = Event()
                limit = asyncio.get_running_loop().call_later(SECONDS_PER_QUESTION, stop.set)
                reply = await in_thread(partial(answer, coach, event.question, stop))
                limit.cancel()
                session.send(coaching.JobDone(reply))
            elif isinstance(event, Error):
                raise Refused(event)


def _coach_for(rules: Rules) -> Coach:
    """The first time, this compiles the solver, so it is done before any job is taken."""
    return Coach(Solver(rules=rules), Random())


def answer(coach: Coach, question: coaching.Question, stop: Event) -> coaching.Answer:
    try:
        if isinstance(question, coaching.ReadPosition):
            game = read_position(question.text, rules=coach.rules)
            if game.rules != coach.rules:
                raise RulesError(
                    f"that game was played on {game.rules}, and this server plays {coach.rules}; "
                    "open it with `dropfour analyse`"
                )
            return coaching.Moved(game.moves)
        return coach.answer(question, stop)
    except SearchStopped:
        return Error("analysis_slow", "that needs more time; ask again, and the search goes on")
    except NoPuzzle as error:
        return Error("analysis_slow", str(error))
    except BadProgress as error:
        return Error("bad_progress", str(error))
    except DropfourError as error:
        return Error("bad_position", str(error))
    except Exception:
        # One person's question must not end the process for everyone.
        log.exception("Failed on %r", question)
        return Error("internal", "the analysis failed on that question")
