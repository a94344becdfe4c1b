"""All that a class's code and games say about copying."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from dropfour_client.tournament.copies.accuracy import Accuracy, accuracies, judged_discs
from dropfour_client.tournament.copies.choices import Choices
from dropfour_client.tournament.copies.pairs import Comparison, Pair
from dropfour_client.tournament.intake.likeness import Source
from dropfour_client.tournament.model import PlayedGame
from dropfour_protocol import Rules


@dataclass(frozen=True)
class Evidence:
    comparison: Comparison
    pairs: Sequence[Pair]
    choices: Choices
    accuracies: Mapping[str, Accuracy]
    judged_discs: range
    identical: Sequence[Sequence[str]]

    @property
    def near_perfect(self) -> dict[str, Accuracy]:
        return {name: one for name, one in self.accuracies.items() if one.is_near_perfect}


def gather(
    code: Mapping[str, Sequence[Source]],
    given: Sequence[Source],
    games: Iterable[PlayedGame],
    rules: Rules,
    identical: Sequence[Sequence[str]] = (),
) -> Evidence:
    """`code` is each entry's, and `given` is what the course gave out.

    Each group in `identical` handed in the same files, which may be too short to compare.
    """
    discs = judged_discs(rules)
    comparison, choices = (
        Comparison(code, given),
        Choices(code, games, () if rules.is_standard else discs),
    )
    return Evidence(
        comparison, comparison.pairs(), choices, accuracies(choices, rules), discs, identical
    )
