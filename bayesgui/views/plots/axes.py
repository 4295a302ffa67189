"""Which ticks an axis has, and how they read."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from bayesgui import words
from bayesgui.views.plots import calendar
from bayesgui.views.plots.layer import Range

Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    whole: bool = False  # ticks only at whole numbers
    least: float = -math.inf  # no ticks below this
    names: Mapping[float, str] | None = None  # these ticks and no others; {} for none
    spell: Callable[[float], str] | None = None  # for percentages, or logarithms as their powers
    dated: bool = False  # its values are days since 1970, and its ticks follow the calendar
    hint: str = ""  # what the mouse can do along it, after the title
    longest: int = 120  # pixels of a label beside the upright axis

    def ticks(self, span: Range, pixels: float, room: Callable[[str], float]) -> Ticks:
        """Return as many ticks as fit in `pixels`, where a label needs `room`."""
        low, high = span
        if self.names is not None:
            return [(at, name) for at, name in self.names.items() if low <= at <= high]
        if self.dated and calendar.holds(low, high):
            return calendar.ticks(low, high, pixels, room)
        power = math.floor(math.log10((high - low) / 12))
        ends: Ticks = []  # of the last step that was too fine, if they fit: one tick gives no scale
        while True:
            for factor in (1, 2, 5):
                step = factor * 10.0**power
                if self.whole and power < 0:
                    continue
                places = range(math.ceil(max(low, self.least) / step), math.floor(high / step) + 1)
                gap, ticks = pixels * step / (high - low), []
                for place in places:
                    label = self._label(place * step, power, span)
                    if len(places) > 2 and room(label) > gap:
                        outer = places[0] * step, places[-1] * step
                        ends = [(at, self._label(at, power, span)) for at in outer]
                        if max(room(text) for _, text in ends) > gap * (len(places) - 1):
                            ends = []
                        break
                    ticks.append((place * step, label))
                else:
                    return ends if ends and len(ticks) < 2 else ticks
            power += 1

    def _label(self, value: float, power: int, span: Range) -> str:
        if self.spell:
            return self.spell(value)
        if span[0] >= 1000 and span[1] < 3000 and power >= 0:
            return f"{value:.0f}"  # most likely years, which take no separator
        size = math.floor(math.log10(max(map(abs, span))))
        if -5 < size < 10:
            return words.fixed(value, max(-power, 0))
        return words.number(value, size - power + 1)


class Plotted(Protocol):
    """A table's column, or a model's term."""

    @property
    def name(self) -> str: ...
    @property
    def dated(self) -> bool: ...


def axis_of(column: Plotted) -> Axis:
    return Axis(column.name, dated=column.dated)


def padded(low: float, high: float, share: float = 0.06) -> Range:
    """Return the span with a margin, and never empty."""
    margin = (high - low) * share or abs(high) * share or 1.0
    margin = max(margin, 1e-13 * abs(high))
    return low - margin, high + margin
