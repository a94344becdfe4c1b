"""Everyone's strength at once: the slow part, which may lag behind the games."""

from typing import NamedTuple

import numpy as np

from dropfour_server.ladder.evidence import Evidence, Results
from dropfour_server.ladder.model import Model, Prior, derivatives
from dropfour_server.ladder.precision import Floats, Precision, dot, sum_by
from dropfour_server.ladder.trust import TRUST_ROUNDS, Meetings

_MAX_WIDENING = 2  # What doubt about the anchor may multiply another player's interval by.
_CENTRAL_ANCHOR = 5  # The information in 20 even games.


class JointFit(NamedTuple):
    """Each entrant's strength, and the variance that it inherits from doubt about the others."""

    strengths: Floats
    inherited: Floats  # As its interval has it.
    inherited_in_field: Floats
    first_move: float


def fit_jointly(evidence: Evidence, *, guarded: bool = True) -> JointFit:
    """Fit the bots to their games with each other, and then the people to theirs.

    It always starts from zero, so that the answer depends on the games alone.
    """
    results, anchor = evidence.results, evidence.anchor
    is_human = np.append(evidence.is_human, False)
    with_people = is_human.take(results.first) | is_human.take(results.second)

    prior = Prior.of(evidence.parent)
    strengths, precision = _solve(evidence, results.where(~with_people), prior, guarded)
    field = _field(precision, anchor)
    shown, in_field = _variances(precision, field, anchor)
    inherited = np.array([shown, in_field]) - 1 / precision.diagonal

    if with_people.any():
        own = is_human[prior.children]
        # The first-move edge is no place in the field, so it shares none of the field's doubt.
        in_field[-1] = 1 / precision.diagonal[-1]
        prior = Prior(
            np.where(is_human, 0, strengths),
            np.where(is_human, prior.precision, 1 / in_field),
            prior.children[own],
            prior.parents[own],
        )
        people, precision = _solve(evidence, results.where(with_people), prior, guarded)
        # The bots' priors are already measured from their field, if there is one.
        field = _field(precision, anchor) if with_people.all() else np.zeros_like(field)
        variances = np.array(_variances(precision, field, anchor))
        inherited = np.where(is_human, variances - 1 / precision.diagonal, inherited)
        strengths = np.where(is_human, people, strengths)
    return JointFit(strengths[:-1], inherited[0, :-1], inherited[1, :-1], float(strengths[-1]))


def _solve(
    evidence: Evidence, results: Results, prior: Prior, guarded: bool
) -> tuple[Floats, Precision]:
    if not guarded:
        return Model(results, prior).most_likely(prior.centre)
    first, second, games, points = results
    meetings = Meetings(
        np.concatenate([first, second]),
        evidence.player.take(np.concatenate([second, first])),
        np.tile(games, 2),
        evidence.size,
    )
    seat, rows = np.divmod(meetings.rows, max(1, len(games)))

    def lesser(sides: Floats) -> Floats:
        return np.minimum(sides[: len(games)], sides[len(games) :])

    weights, strengths = lesser(meetings.capped()), prior.centre
    for rounds_left in range(TRUST_ROUNDS, -1, -1):
        strengths, precision = Model(results.weighted(weights), prior).most_likely(strengths)
        gaps = strengths.take(first[rows]) - strengths.take(second[rows]) + strengths[-1]
        surprise, information = derivatives(gaps, games[rows], points[rows])
        believed = lesser(meetings.believed(surprise * (1 - 2 * seat), information))
        if not rounds_left or np.array_equal(believed, weights):
            break
        weights = believed
    return strengths, precision


def _variances(precision: Precision, field: Floats, anchor: int | None) -> tuple[Floats, Floats]:
    """Each variance against the anchor, as far as that says much, and against the field."""
    in_field = precision.variances(field)
    if anchor is None:
        return in_field, in_field
    offset = -field
    offset[anchor] += 1
    with_anchor = precision.solve(offset)
    with_anchor -= dot(field, with_anchor)
    from_anchor = in_field - 2 * with_anchor + with_anchor[anchor]
    # Sampling error must not take a variance below what the entrant's own games allow.
    from_anchor = np.maximum(from_anchor, 1 / precision.diagonal)
    return np.minimum(from_anchor, _MAX_WIDENING**2 * in_field), in_field


def _field(precision: Precision, anchor: int | None) -> Floats:
    """Weights for an average of a central player and their opponents.

    An average of everyone would pass on the doubt about players who have met nobody else. The
    centre is the anchor, or whoever has met most others: a few names can make any number of games.
    """
    rows = precision.rows
    first, second = rows.first[: rows.played], rows.second[: rows.played]
    information = precision.weights[: rows.played]
    measured = sum_by(first, information, rows.size) + sum_by(second, information, rows.size)
    if anchor is not None and measured[anchor] >= _CENTRAL_ANCHOR:
        centre = anchor
    else:
        others = np.bincount(first, minlength=rows.size) + np.bincount(second, minlength=rows.size)
        centre = int(np.lexsort((-measured, -others))[0])
    met = (first == centre) | (second == centre)
    field = sum_by(first[met] + second[met] - centre, information[met], rows.size)
    field[centre] = field.max()
    return field / float(field.sum() or 1)
