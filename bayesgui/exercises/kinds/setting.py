"""What every kind is made with: its tab's answers, the parts that ask for them, and tables."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from bayesgui import catalogue, words
from bayesgui.data.table import Table
from bayesgui.exercises.problem import Mistake, Part, as_number, short, steady, term, tex
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import ASKING, Pose
from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import NO_TABLE, AnyResult, Spec
from bayesgui.writers.blocks import Rows

# These are wide enough for a student who rounds every step to three digits.
TOLERANCE = 0.01  # of a probability, and as a share of any other number
LONG_SUM = 0.02  # the share for a sum of five terms, each of which is itself rounded

PRIOR_IGNORED = "The prior was ignored: that is what equal priors would give."
NOT_NORMALISED = "That is the joint probability. It has not been normalised."
REVERSED = "The conditional is reversed: that is P(D | h), and the question asks for P(h | D)."
NATS = "That is in nats. Bits need logarithms to base 2."
BASE_TEN = "That uses logarithms to base 10."
VARIANCE_FOR_SIGMA = "That is the variance, σ². The question asks for σ."
SIGMA_FOR_VARIANCE = "σ was used where the formula has the variance, σ²."

NO_SIGMA = "Each density has a factor 1/σ, and the two σ differ."

DENSITY = r"$\dfrac{1}{\sigma \sqrt{2 \pi}} \exp\left({-}\dfrac{(x - \mu)^2}{2 \sigma^2}\right)$"


class Solved:
    """A spec as its tab solves it. A value is looked up by the name that a note would give it."""

    def __init__(self, topic: str, spec: Spec, table: Table | None = None) -> None:
        self._topic, self._table = topic, table
        self._spec = replace(spec, table="table:1") if table else spec
        self.result = catalogue.topic(topic).solve(self._spec, table or NO_TABLE)

    def __getitem__(self, name: str) -> float:
        return steady(as_number(placeholders.fact(name, self.result.report).value))

    def text(self, name: str) -> str:
        return placeholders.fact(name, self.result.report).text.strip("“”")

    def column(self, listing: str, name: str) -> list[float]:
        columns = {each.name: each for each in self.result.report.table(listing).make().columns}
        assert columns[name].kind == "number"
        return [steady(value) for value in columns[name].values.tolist()]

    def rows(self, listing: str) -> list[list[str]]:
        found = self.result.report.table(listing)
        return found.texts(found.make())[1:]

    @property
    def plot(self) -> tuple[AnyResult, Pose]:
        return self.result, ASKING

    def but(self, **changes: Any) -> "Solved":
        return Solved(self._topic, replace(self._spec, **changes), self._table)

    def scene(self, title: str) -> Scene:
        return Scene(title, self._topic, self._spec, "", self._table)


Slip = tuple[float, str]  # a mistake's value and its remark


def _part(name: str, answer: float, slips: Iterable[Slip], tolerance: float) -> Part:
    mistakes = tuple(Mistake(steady(value), remark) for value, remark in slips)
    return Part(name, steady(answer), tolerance, mistakes=mistakes)


def number(name: str, answer: float, *slips: Slip, tolerance: float = TOLERANCE) -> Part:
    return replace(_part(name, answer, slips, tolerance), relative=True)


def probability(name: str, answer: float, *slips: Slip, tolerance: float = TOLERANCE) -> Part:
    return replace(_part(name, answer, slips, tolerance), probability=True)


def count(name: str, answer: float, *slips: Slip) -> Part:
    return _part(name, answer, slips, 0)


def choice(name: str, answer: str, among: Iterable[str], *slips: tuple[str, str]) -> Part:
    """A slip that happens to give the right choice is left out, or no other could be right."""
    mistakes = tuple(Mistake(*slip) for slip in slips if slip[0] != answer)
    return Part(name, answer, choices=tuple(among), mistakes=mistakes)


def printed(caption: str, *columns: tuple[str, Sequence[object]]) -> Rows:
    """Return titled columns as a table to print."""
    body = zip(*([_cell(cell) for cell in cells] for _, cells in columns), strict=True)
    numeric = [not isinstance(cells[0], str) for _, cells in columns]
    return Rows(caption, [[title for title, _ in columns], *map(list, body)], numeric)


def _cell(cell: object) -> str:
    return short(cell) if isinstance(cell, int | float) else str(cell)


def equation(*sides: str) -> str:
    """Typeset a chain of equal things, which may break across lines before each sign."""
    first, *others = sides
    pieces = [f"{first} = {others[0]}", *(f"= {side}" for side in others[1:])]
    return " ".join(f"${piece}$" for piece in pieces).replace(r"\frac", r"\dfrac")


def in_turn(values: Iterable[float]) -> str:
    """List numbers in a sentence, typesetting only those that need a power of ten."""
    rounded = (round(value, 9) for value in values)
    texts = [f"${tex(value)}$" if "e" in short(value) else short(value) for value in rounded]
    return words.listed(texts, len(texts))


def leads(values: Iterable[float]) -> bool:
    """Say whether the largest is a tenth clear of the next, and so far from a tie."""
    second, first = sorted(values)[-2:]
    return steady(first) >= steady(1.1 * second)


def times_x(slope: float) -> str:
    return "x" if slope == 1 else f"{tex(slope)} x"


def density(x: float, mean: float, variance: float) -> float:
    """Return the Gaussian's, for working out where a slip leads."""
    return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)


def first_share(ones: Sequence[float], others: Sequence[float]) -> float:
    """Return the first product's share of them all."""
    return ones[0] * others[0] / dot(ones, others)


def dot(ones: Sequence[float], others: Sequence[float]) -> float:
    return math.fsum(one * other for one, other in zip(ones, others, strict=True))


def products(ones: Sequence[float], others: Sequence[float]) -> str:
    """Typeset the sum that `dot` works out."""
    pairs = zip(ones, others, strict=True)
    return " + ".join(rf"{term(one)} \times {term(other)}" for one, other in pairs)
