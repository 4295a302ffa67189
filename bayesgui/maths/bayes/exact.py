"""Bayes' rule in fractions, for problems small enough to do by hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Update:
    """Each tuple has a value for each hypothesis."""

    priors: tuple[Fraction, ...]
    likelihoods: tuple[Fraction, ...]

    @cached_property
    def joints(self) -> tuple[Fraction, ...]:
        return tuple(p * q for p, q in zip(self.priors, self.likelihoods, strict=True))

    @property
    def evidence(self) -> Fraction:
        return sum(self.joints, Fraction(0))

    @cached_property
    def posteriors(self) -> tuple[Fraction, ...] | None:
        """They are None where no hypothesis allows the data."""
        return normalised(self.joints)


def rational(value: float) -> Fraction:
    """Return the fraction that was meant: 1/3 for 0.333…, and 1/125 for 0.008."""
    simple = Fraction(value).limit_denominator(1_000_000)
    return simple if float(simple) == value else Fraction(repr(float(value)))


def likelihood(chances: Sequence[Fraction], counts: Sequence[int]) -> Fraction:
    """Return the probability of one sequence of independent outcomes with these counts."""
    return math.prod((p**n for p, n in zip(chances, counts, strict=True)), start=Fraction(1))


def mean(values: Sequence[Fraction], chances: Sequence[Fraction]) -> Fraction:
    return sum((value * p for value, p in zip(values, chances, strict=True)), Fraction(0))


def normalised(weights: Sequence[Fraction]) -> tuple[Fraction, ...] | None:
    total = sum(weights)
    return tuple(weight / total for weight in weights) if total else None


def proportions(weights: Sequence[float]) -> tuple[Fraction, ...]:
    """Return the weights scaled to sum to exactly 1, or equal ones if all are zero."""
    scaled = normalised([rational(weight) for weight in weights])
    return scaled or (Fraction(1, len(weights)),) * len(weights)


def argmaxes(scores: Sequence[Fraction]) -> tuple[int, ...]:
    """Return the places of the largest score; none if all are zero."""
    best = max(scores)
    return tuple(index for index, score in enumerate(scores) if score == best and best)


def log(value: Fraction) -> float:
    """Return the natural logarithm, even where the fraction is beyond a float's range."""
    return math.log(value.numerator) - math.log(value.denominator) if value else -math.inf


def rebalanced(chances: Sequence[Fraction], place: int, chance: Fraction) -> list[Fraction]:
    """Return chances that sum to 1 with `chance` at `place`.

    The last ones give or take the difference, so values entered in order all stay as entered.
    """
    new = [*chances[:place], chance, *chances[place + 1 :]]
    for index in reversed(range(len(new))):
        if index != place:
            new[index] = max(new[index] + 1 - sum(new), Fraction(0))
    return new
