"""A match in words, and as JSON."""

from typing import Any

from dropfour_bots.isolation import usage
from dropfour_bots.review import surest_columns
from dropfour_client.display.words import (
    describe_ending,
    describe_record,
    describe_rules,
    describe_time_control,
)
from dropfour_client.games.statistics import LARGEST_ELO, EloEstimate
from dropfour_client.lab.match.blunders import CAUSES, Blunders, describe_blunder
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.sprt import Sprt
from dropfour_client.lab.match.tally import SIDES, A, MatchTally
from dropfour_protocol import Rules, format_moves

_LABEL_WIDTH = 15


def introduction(match: Match) -> str:
    plan = match.plan
    a, b = plan.titles
    clock = describe_time_control(plan.move_ms, plan.bank_ms)
    text = (
        f"{a} against {b}: {describe_rules(plan.rules)}{clock}, {match.openings}, seed {plan.seed}"
    )
    timing = "" if usage.REPORTS_WAITING or plan.is_instant else usage.CLOCK_WITHOUT_WAITING
    return "\n".join(filter(None, [text, _parallel_note(plan), timing]))


def headline(match: Match) -> str:
    """How things stand, short enough for a progress bar."""
    tally, estimate = match.tally, match.tally.estimate()
    text = f"+{tally.wins} -{tally.losses} ={tally.draws}"
    if tally.games > 1:
        text += f"  Elo {_signed(estimate.elo)} ± {estimate.half_width:.0f}"
    return f"{text}  LLR {_log_ratio(tally, match.sprt):.2f}" if match.sprt else text


def as_text(match: Match) -> str:
    tally, titles, estimate = match.tally, match.plan.titles, match.tally.estimate()
    if not tally.games:
        return "No game was finished."
    endings = tally.endings.most_common()
    rows = {
        "Games": f"{tally.games:,}, {tally.distinct_games:,} distinct"
        + (" (interrupted)" if match.stopped == "interrupted" else ""),
        "Result": f"{describe_record(tally.wins, tally.losses, tally.draws)} "
        f"by {titles[A]}: {tally.points / tally.games:.1%} of the points",
        "Pairs": ", ".join(
            f"{n / 2:g}-{2 - n / 2:g}: {tally.pairs[n]:,}" for n in range(4, -1, -1)
        ),
        "Elo": _describe_elo(estimate),
        "Superiority": "" if match.sprt else _describe_superiority(*titles, estimate),
        "SPRT": _describe_sprt(match, match.sprt) if match.sprt else "",
        "First player": f"won {tally.first_player_wins:,}",
        "Endings": ", ".join(
            f"{describe_ending(reason, match.plan.rules)} {n:,}" for reason, n in endings
        ),
        "Forfeits": ", ".join(f"{titles[s]} {n:,}" for s, n in enumerate(tally.forfeits) if n),
        "Time a move": ", ".join(f"{titles[s]} {tally.ms_per_move(s):,.2f} ms" for s in SIDES),
    }
    table = "\n".join(f"{label:{_LABEL_WIDTH}}{text}" for label, text in rows.items() if text)
    reviews = [
        _describe_blunders(titles[each.side], each, match.plan.rules) for each in match.blunders
    ]
    return "\n\n".join([table, *reviews, verdict(match)])


def as_json(match: Match) -> dict[str, Any]:
    tally, estimate = match.tally, match.tally.estimate()
    result: dict[str, Any] = {
        "games": tally.games,
        "wins": tally.wins,
        "losses": tally.losses,
        "draws": tally.draws,
        "first_player_wins": tally.first_player_wins,
        "distinct_games": tally.distinct_games,
        "endings": dict(tally.endings.most_common()),
        "elo": round(estimate.elo, 2),
        "elo_interval": round(estimate.half_width, 2),
        "los": round(estimate.superiority, 4),
        "pairs": tally.pairs,
        "forfeits": tally.forfeits,
        "ms_per_move": [round(tally.ms_per_move(side), 3) for side in SIDES],
        "seed": match.plan.seed,
        "stopped": match.stopped,
        "verdict": verdict(match),
    }
    if match.sprt:
        result["sprt"] = {
            "accepted": match.accepted,
            "llr": round(_log_ratio(tally, match.sprt), 3),
            "bounds": [round(bound, 3) for bound in match.sprt.bounds],
        }
    if match.blunders:
        result["review"] = [_blunders_as_json(each) for each in match.blunders]
    return result


def verdict(match: Match) -> str:
    """One sentence: what the games show, and anything that should shake one's trust in it."""
    tally, titles = match.tally, match.plan.titles
    if tally.games < 2:
        return "It takes at least a pair of games to compare two bots."
    doubts = [
        f"{titles[side]} forfeited {count:,} of {tally.games:,} games"
        for side, count in enumerate(tally.forfeits)
        if count
    ]
    if tally.repeats_dominate or match.stopped == "repeats":
        doubts.append(
            f"only {tally.distinct_games:,} of the {tally.games:,} games were distinct, "
            "and repeats are no evidence, so vary the --openings"
        )
    if match.sprt:
        finding = _tested_finding(match, match.sprt)
    else:
        finding = _measured_finding(*titles, tally.estimate())
    return "; ".join([finding, *doubts]) + "."


def is_disappointing(match: Match) -> bool:
    """Whether A failed its test, or was shown to be weaker."""
    return match.accepted == "H0" if match.sprt else match.tally.estimate().high < 0


def _measured_finding(a: str, b: str, estimate: EloEstimate) -> str:
    if not estimate.is_decisive:
        return f"These games do not show whether {a} or {b} is stronger"
    stronger, weaker = (a, b) if estimate.low > 0 else (b, a)
    least, most = sorted([abs(estimate.low), abs(estimate.high)])
    margin = f"at least {least:.0f}" if most == LARGEST_ELO else f"{least:.0f} to {most:.0f}"
    return f"{stronger} is stronger than {weaker}, by {margin} Elo"


def _tested_finding(match: Match, sprt: Sprt) -> str:
    """Accepting one hypothesis shows no more than that the other is wrong."""
    a, b = match.plan.titles
    if match.accepted == "H1":
        lead = f"more than {sprt.elo0:g} Elo stronger" if sprt.elo0 else "stronger"
        lead = f"less than {-sprt.elo0:g} Elo weaker" if sprt.elo0 < 0 else lead
        return f"{a} passes the test: it is {lead} than {b}"
    if match.accepted == "H0":
        weaker = sprt.elo1 <= 0 or match.tally.estimate().high < 0
        lead = "weaker" if weaker else f"not {sprt.elo1:g} Elo stronger"
        return f"{a} fails the test: it is {lead} than {b}"
    return f"The test of {a} against {b} stopped before it had an answer"


def _parallel_note(plan: MatchPlan) -> str:
    at_once = plan.tables
    if at_once >= min(plan.parallel, plan.games // 2):
        return ""
    if plan.is_instant:
        cause = "these bots answer sooner than a game could be handed to another core"
    elif plan.has_memory:
        cause = "a learner has one memory, and its opponent thinks about one game at a time"
    else:
        cause = "a bot that thinks needs a core to itself"
    return f"Playing {at_once} at a time, not {plan.parallel}: {cause}."


def _describe_elo(estimate: EloEstimate) -> str:
    if estimate.half_width == LARGEST_ELO:
        return "unknown"
    if estimate.high == LARGEST_ELO:
        return f"at least {_signed(estimate.low)} (95%)"
    if estimate.low == -LARGEST_ELO:
        return f"at most {_signed(estimate.high)} (95%)"
    bounds = f"{_signed(estimate.low)} to {_signed(estimate.high)}"
    return f"{_signed(estimate.elo)} ± {estimate.half_width:.0f} (95%: {bounds})"


def _describe_superiority(a: str, b: str, estimate: EloEstimate) -> str:
    """The likelihood is one-sided, so it reaches 97.5% just as the 95% interval leaves zero."""
    if estimate.is_decisive:
        return f"{_likelihood(estimate.superiority)} likely that {a} is stronger"
    leader, lead = (a, estimate.superiority) if estimate.elo >= 0 else (b, 1 - estimate.superiority)
    # Rounding must not carry it up to the mark.
    return f"undecided: {min(lead, 0.974):.1%} for {leader}, and a verdict needs 97.5%"


def _describe_sprt(match: Match, sprt: Sprt) -> str:
    lower, upper = sprt.bounds
    return (
        f"{f'{match.accepted} accepted' if match.accepted else 'undecided'}: "
        f"LLR {_log_ratio(match.tally, sprt):.2f}; bounds {lower:.2f} for H0 ({sprt.elo0:g} Elo) "
        f"and {upper:.2f} for H1 ({sprt.elo1:g} Elo)"
    )


def _describe_blunders(title: str, blunders: Blunders, rules: Rules) -> str:
    heading = (
        f"{title} changed the result with {blunders.count:,} of {blunders.moves:,} moves, "
        f"a blunder rate of {blunders.rate:.1%}."
    )
    if not blunders.moves and blunders.unknown:
        heading = f"The solver could judge none of the {blunders.unknown:,} moves of {title}."
    elif blunders.unknown:
        heading += (
            f"\nThe solver could not judge {blunders.unknown:,} more, "
            "so the true rate may be quite different."
        )
    stages = blunders.by_stage.items()
    rows = {
        "By cause": [f"{CAUSES[cause]} {count:,}" for cause, count in blunders.by_cause.items()],
        "By stage": [f"{stage} {bad:,} of {moves:,}" for stage, (bad, moves) in stages if moves],
        "Slowest": [
            f"{move.ms:,.1f} ms in game {move.game:,}, "
            f"after {format_moves(move.moves, rules) or '-'}"
            for move in blunders.slowest
        ],
    }
    lines = [heading]
    for label, texts in rows.items():
        lines += [f"{'' if n else label:{_LABEL_WIDTH}}{text}" for n, text in enumerate(texts)]
    if worst := blunders.to_study():
        lines += [f"To study (columns {rules.column_span}):", *map(describe_blunder, worst)]
    return "\n".join(lines)


def _blunders_as_json(blunders: Blunders) -> dict[str, Any]:
    return {
        "moves_judged": blunders.moves,
        "moves_unknown": blunders.unknown,
        "blunders": blunders.count,
        "blunder_rate": round(blunders.rate, 4),
        "by_cause": blunders.by_cause,
        "by_stage": {
            stage.replace(" ", "_"): {"blunders": bad, "moves_judged": moves}
            for stage, (bad, moves) in blunders.by_stage.items()
        },
        "slowest": [move._asdict() for move in blunders.slowest],
        "positions": [
            {
                "moves": b.moves,
                "column": b.review.column,
                "best_columns": surest_columns(b.review.columns),
                "cause": b.cause,
            }
            for b in blunders.to_study()
        ],
    }


def _log_ratio(tally: MatchTally, sprt: Sprt) -> float:
    return sprt.log_ratio(tally.pairs, weight=tally.weight)


def _likelihood(value: float) -> str:
    return "over 99.9%" if value > 0.999 else "under 0.1%" if value < 0.001 else f"{value:.1%}"


def _signed(elo: float) -> str:
    return f"{round(elo):+}"
