"""Setting costs by a cell, by name or by a threshold, and saying what they are."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.errors import InputError
from bayesgui.learners.costs import MOST_COST, Costs, matrix, named, usual
from bayesgui.protocol.report import Fact

_FURTHEST = math.log(MOST_COST) - 1  # log-odds


def in_full(costs: Costs, classes: Sequence[str]) -> Floats:
    """Return the (true, predicted) matrix, though it be the usual one."""
    found = matrix(costs, classes)
    return usual(len(classes)) if found is None else found


def with_cell(costs: Costs, classes: Sequence[str], true: int, predicted: int, text: str) -> Costs:
    found = in_full(costs, classes)
    found[true, predicted] = _within_limits(words.parse_number(text))
    return named(found, classes)


def by_name(entries: Iterable[tuple[str, str | None, float]], classes: Sequence[str]) -> Costs:
    """Take a true class, a predicted one and a cost. With None, it is that of any mistake."""
    found = usual(len(classes))
    for true, predicted, cost in entries:
        row = _place(true, classes)
        wrong = np.arange(len(classes)) != row
        found[row, wrong if predicted is None else _place(predicted, classes)] = _within_limits(
            cost
        )
    return named(found, classes)


def at_threshold(classes: Sequence[str], positive: int, probability: float) -> Costs:
    """Return the costs under which the positive class is the answer above this probability."""
    if len(classes) != 2:
        raise InputError(
            f"A threshold decides between two classes, and there are {len(classes):,}. Give costs."
        )
    if not 1 / MOST_COST < probability < 1:
        raise InputError("A threshold must be a probability between 0 and 1.")
    return _at_odds(classes, positive, math.log(probability) - math.log1p(-probability), 14)


def between(classes: Sequence[str], positive: int, low: float, high: float) -> Costs:
    """Return the roundest costs whose threshold lies between these two log-odds."""
    low, high = max(low, -_FURTHEST), min(high, _FURTHEST)
    if low < 0 < high:
        return ()
    near, far = (low, high) if low >= 0 else (high, low)
    odds = float(np.clip(near + np.clip((far - near) / 2, -1, 1), -_FURTHEST, _FURTHEST))
    inside = (
        digits
        for digits in range(1, 14)
        if low < math.copysign(math.log(_rounded(odds, digits)), odds) < high
    )
    return _at_odds(classes, positive, odds, next(inside, 14 if low < high else 1))


def givens(costs: Costs, classes: Sequence[str]) -> list[Fact]:
    """Return the costs as a report states them, unless they are the usual ones."""
    each = [
        f"{cost:.6g} for calling {words.quoted(true)} {words.quoted(predicted)}"
        for true, predicted, cost in costs
        if true in classes and predicted in classes
    ]
    rest = "otherwise 1 if wrong and 0 if right"
    return [Fact("Costs", f"{words.listed(each, 12)}; {rest}")] if each else []


def _at_odds(classes: Sequence[str], positive: int, log_odds: float, digits: int) -> Costs:
    """The cheaper mistake costs 1. High odds make a false alarm the dearer one."""
    found, dearer = usual(2), 1 - positive if log_odds > 0 else positive
    found[dearer, 1 - dearer] = _rounded(log_odds, digits)
    return named(found, classes)


def _rounded(log_odds: float, digits: int) -> float:
    return float(f"{math.exp(abs(log_odds)):.{digits}g}")


def _place(name: str, classes: Sequence[str]) -> int:
    if name not in classes:
        known = words.listed(map(words.quoted, classes), 8)
        raise InputError(f"The costs name {words.quoted(name)}, but the classes are {known}.")
    return classes.index(name)


def _within_limits(cost: float) -> float:
    if not abs(cost) <= MOST_COST:
        raise InputError(f"A cost must be a number no larger than {MOST_COST:g}.")
    return cost
