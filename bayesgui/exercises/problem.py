"""A problem as it is set, with its answers and the working that reaches them."""

import math
from collections.abc import Mapping

from msgspec import Struct

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.protocol import latex
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.report import Value
from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import AnyResult
from bayesgui.writers.blocks import Facts, Rows

_CLOSE = 0.05  # a number is put down to a mistake only if it is within this share of that one's


class Mistake(Struct, frozen=True):
    """The answer that a classic slip leads to, and what to tell whoever gives it."""

    value: float | str
    remark: str


class Part(Struct, frozen=True):
    """One thing to answer: a number, one of some choices, or text to write."""

    name: str  # plain text, as it begins a line
    answer: float | str
    tolerance: float = 0.0
    relative: bool = False  # the tolerance is a share of the answer
    probability: bool = False
    choices: tuple[str, ...] = ()

    mistakes: tuple[Mistake, ...] = ()

    @property
    def written(self) -> bool:
        return isinstance(self.answer, str) and not self.choices

    @property
    def margin(self) -> float:
        """A number is right if it is no further than this from the answer."""
        return self.tolerance * (abs(float(self.answer)) if self.relative else 1)

    @property
    def within(self) -> str:
        """The tolerance as the question states it, which says nothing of the answer's size."""
        amount = f"{short(100 * self.tolerance)}%" if self.relative else short(self.tolerance)
        return f"to within {amount}" if self.tolerance else ""

    @property
    def shown(self) -> str:
        if isinstance(self.answer, str):
            return self.answer
        if not (self.answer and self.margin):
            return short(self.answer, 15)
        return short(self.answer, max(math.ceil(math.log10(abs(self.answer) / self.margin)) + 1, 4))

    @property
    def prompt(self) -> str:
        return f"{self.name}, {self.within}" if self.tolerance else self.name

    def reach_of(self, mistake: Mistake) -> tuple[float, float]:
        """Return the middle and the margin of the numbers that are nearer to it than to another."""
        value = float(mistake.value)
        own = self.tolerance * abs(value) if self.relative else 0
        margin = min(max(self.margin, own), _CLOSE * abs(value))
        halfway = [(value + float(other.value)) / 2 for other in self.mistakes]
        low = max([value - margin, *(each for each in halfway if each < value)])
        high = min([value + margin, *(each for each in halfway if each > value)])
        return steady((low + high) / 2), steady((high - low) / 2)


class Problem(Struct, frozen=True, eq=False):
    scene: Scene  # which shows it live. Its title is the problem's
    question: str  # Markdown with $LaTeX$
    data: tuple[Facts | Rows, ...]  # printed under the question
    givens: Mapping[str, object]  # what the question's own words state, by name
    parts: tuple[Part, ...]
    working: tuple[str, ...]  # Markdown, a line for each hint
    plot: tuple[AnyResult, Pose] | None = None  # of the data, where that is worth showing
    caveat: str = ""  # for whoever hands it out


def as_number(value: Value) -> float:
    """Return a report's value as a number, even if it is written out; NaN if it is none."""
    try:
        if isinstance(value, str):
            return words.parse_number(words.plain(value.rpartition(" = ")[2]))
        return float(value)
    except InputError:
        return math.nan


def steady(value: float) -> float:
    """Round away the last digits, in which one machine's arithmetic differs from another's."""
    return float(f"{value:.11g}")


def short(value: float, digits: int = 4) -> str:
    """Write a number as it would be by hand: halves round up, and no zeros trail."""
    nudged = steady(value) * (1 + 1e-13) if digits < 11 else value
    return _trimmed(words.number(nudged, digits))


def tex(value: float) -> str:
    return latex.typeset(short(value))


def term(value: float) -> str:
    """Typeset a number that follows a sign, in brackets if it is negative."""
    return f"({tex(value)})" if value < 0 else tex(value)


def _trimmed(text: str) -> str:
    digits, e, exponent = text.partition("e")
    return (digits.rstrip("0").removesuffix(".") if "." in digits else digits) + e + exponent
