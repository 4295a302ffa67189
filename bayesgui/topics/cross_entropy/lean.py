"""Which of two classes is the cheaper answer, by their log-odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bayesgui.arrays import Floats
from bayesgui.learners.costs import Costs, matrix

_NEVER = 1e30  # log-odds


@dataclass(frozen=True)
class Lean:
    """A decision rule on the log-odds.

    The positive class is the answer above the `cut`; or below it, if the costs reward mistakes.
    """

    cut: float = 0.0
    sign: float = 1.0

    def towards_positive(self, log_odds: Floats) -> Floats:
        return self.sign * (log_odds - self.cut)


def lean_of(costs: Costs, classes: Sequence[str]) -> Lean:
    """Work out the rule for the rest and the positive class, in that order."""
    found = matrix(costs, classes)
    if found is None:
        return Lean()
    false_alarm, miss = float(found[0, 1] - found[0, 0]), float(found[1, 0] - found[1, 1])
    if min(false_alarm, miss) > 0 or max(false_alarm, miss) < 0:
        return Lean(math.log(abs(false_alarm)) - math.log(abs(miss)), math.copysign(1, miss))
    return Lean(-_NEVER if miss > false_alarm else _NEVER)
