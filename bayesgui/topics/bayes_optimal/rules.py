"""The three rules' names and colours, in the maths' order, and their scores in a report."""

import math
from collections.abc import Sequence

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, breaks_bound, ratios
from bayesgui.protocol import palette
from bayesgui.protocol.report import Fact, Format, Listing, tabulated

NAMES = ("MAP", "Bayes optimal", "Gibbs")
CLASSES = (4, 2, 6)  # for colours and shapes, clear of the first labels'
COLOURS = tuple(map(palette.colour, CLASSES))
SCORES = "three rules"  # the table and the answer that the card of scores shows
RATIO = "Gibbs / optimal"


def ratio(value: float) -> str:
    return f"{words.number(value, 3)}×" if math.isfinite(value) else words.number(value)


def listed(errors: Floats) -> str:
    """Write the (rules,) errors for a sentence, each after its rule's name."""
    return words.listed(f"{name} {words.number(e)}" for name, e in zip(NAMES, errors, strict=True))


def answers(errors: Floats, measure: str = "error") -> list[Fact]:
    """State the (rules,) expected errors, and whether Gibbs keeps within twice the optimal."""
    each = zip(NAMES, errors.tolist(), strict=True)
    times, bound = float(ratios(errors)[GIBBS]), words.number(2 * errors[BAYES])
    verdict = "fails, as Gibbs is above" if breaks_bound(errors) else "holds, as Gibbs is at most"
    return [
        *(Fact(f"Expected {measure} of {name}", error) for name, error in each),
        Fact(RATIO, times, ratio(times)),
        Fact("The factor of two", f"{verdict} {bound}"),
    ]


def by_rule(name: str, *columns: tuple[str, Sequence[str] | Floats]) -> Table:
    return tabulated(name, ("rule", NAMES), *columns)


def scores(*columns: tuple[str, Sequence[str] | Floats]) -> Listing:
    formats: dict[str, Format] = {"error": words.number, "cost": words.number}
    return Listing(
        SCORES,
        lambda: by_rule("Three rules", *columns),
        None,
        formats=formats | {"found": lambda error: words.number(error, 3)},
    )
