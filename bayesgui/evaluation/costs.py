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


def by_name(
    entries: Iterable[tuple[str, str | None, float]], classes: Sequence[str], costs: Costs = ()
) -> Costs:
    """Change `costs` by a true class, a predicted one and a cost. None is any wrong answer."""
    found = in_full(costs, classes)
    for true, predicted, cost in entries:
        row = _place(true, classes)
        wrong = np.arange(len(classes)) != row
        answers = wrong if predicted is None else _place(predicted, classes)
        found[row, answers] = _within_limits(cost)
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


def of_any_mistake(costs: Floats, true: int) -> float | None:
    """Return what every wrong answer for a class costs in a full matrix, if they cost the same."""
    first, *rest = set(np.delete(costs[true], true).tolist()) or {1.0}
    return None if rest else first


def givens(costs: Costs, classes: Sequence[str]) -> list[Fact]:
    """Return the costs as a report states them, unless they are the usual ones."""
    found, each = in_full(costs, classes), []
    for row in np.flatnonzero((found != usual(len(classes))).any(axis=1)).tolist():
        true, alike = words.quoted(classes[row]), of_any_mistake(found, row)
        whole = len(classes) > 2 and alike is not None and alike != 1
        each += [f"{alike:.6g} for any mistake on {true}"] if whole else []
        each += [
            f"{cost:.6g} for calling {true} {words.quoted(classes[answer])}"
            for answer, cost in enumerate(found[row].tolist())
            if cost != (answer != row) and (answer == row or not whole)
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
