"""Drawing a problem of some kind from a seed, in the same way on every machine."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bayesgui import progress
from bayesgui.exercises.marking import is_near, mark
from bayesgui.exercises.problem import Part, Problem, short, steady

T = TypeVar("T")

_MOST_DRAWS = 10_000  # far more than any kind needs, so that a faulty one fails and does not hang


class Rejected(Exception):
    """The numbers that were drawn make a poor problem."""


def require(*conditions: object) -> None:
    if not all(conditions):
        raise Rejected


def between(low: float, value: float, high: float) -> bool:
    return low <= steady(value) <= high


class Dice:
    """Everything comes from `random()`, the one stream that Python keeps between its versions."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random
        # From 0 to 1, and the same in every draw, so that rejections do not favour one outcome.
        self.aim = self._random()

    def whole(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def choice(self, options: Sequence[T]) -> T:
        return options[self.whole(0, len(options) - 1)]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        left = list(options)
        return [left.pop(self.whole(0, len(left) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))

    def shares(self, count: int, of: int) -> list[float]:
        """Return probabilities that add up to 1, each a positive multiple of 1/`of`."""
        cuts = [0, *sorted(self.sample(range(1, of), count - 1)), of]
        return [(cuts[at + 1] - cuts[at]) / of for at in range(count)]


@dataclass(frozen=True, eq=False)
class Kind:
    key: str
    topic: str
    title: str
    make: Callable[[Dice], Problem]  # which may raise `Rejected`
    varies: bool = True

    def draw(self, seed: str) -> Problem:
        """Return the first of the seed's draws in which every classic mistake gets it wrong."""
        dice = Dice(f"{self.key}/{seed}")
        for _ in range(_MOST_DRAWS):
            progress.check()
            try:
                problem = self.make(dice)
                require(*map(_tells_apart, problem.parts))
            except Rejected:
                continue
            return problem
        raise AssertionError(f"no problem of the kind {self.key} could be drawn")


def _tells_apart(part: Part) -> bool:
    """A mistake must stay wrong when it is rounded, and so must a bare 0 or 1 for a probability."""
    if isinstance(part.answer, str):
        return not any(mark(part, str(mistake.value)).right for mistake in part.mistakes)
    wrong = [float(mistake.value) for mistake in part.mistakes]
    if len({short(value, 3) for value in wrong}) < len(wrong):  # or the wrong one might be named
        return False
    wrong += [0.0, 1.0] if part.probability and 0 < part.answer < 1 else []
    return not any(is_near(value, part.answer, 2 * part.margin) for value in wrong)
