"""Bayes' rule in fractions, for problems small enough to do by hand."""

import math
from collections.abc import Sequence
from fractions import Fraction


def rational(value: float) -> Fraction:
    """The fraction that was meant: 1/3 for 0.333…, and 1/125 for 0.008."""
    simple = Fraction(value).limit_denominator(1_000_000)
    return simple if float(simple) == value else Fraction(repr(float(value)))


def likelihood(chances: Sequence[Fraction], counts: Sequence[int]) -> Fraction:
    """Of one sequence of independent outcomes, each seen so many times."""
    return math.prod((p**n for p, n in zip(chances, counts, strict=True)), start=Fraction(1))


def normalised(weights: Sequence[Fraction]) -> tuple[Fraction, ...] | None:
    total = sum(weights)
    return tuple(weight / total for weight in weights) if total else None


def winners(scores: Sequence[Fraction]) -> tuple[int, ...]:
    """The places of the largest score; none if all are zero."""
    best = max(scores)
    return tuple(index for index, score in enumerate(scores) if score == best and best)


def log(value: Fraction) -> float:
    """The natural logarithm, even where the fraction is beyond a float's range."""
    return math.log(value.numerator) - math.log(value.denominator) if value else -math.inf


def rebalanced(shares: Sequence[Fraction], place: int, share: Fraction) -> list[Fraction]:
    """Shares that sum to 1 with `share` at `place`.

    The last ones give or take the difference, so values entered in order all stay as entered.
    """
    new = [*shares[:place], share, *shares[place + 1 :]]
    for index in reversed(range(len(new))):
        if index != place:
            new[index] = max(new[index] + 1 - sum(new), Fraction(0))
    return new
