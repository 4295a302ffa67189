"""A model's coefficients: their table, and the plot of their 95% intervals."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayesgui import words
from bayesgui.learners.terms import CONSTANT
from bayesgui.protocol import palette
from bayesgui.protocol.coefficients import FORMATS, INTERVAL, NOT_FINITE, ODDS_INTERVAL, Effects
from bayesgui.protocol.report import Fact, Listing
from bayesgui.views import theme
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Tag, Tags, headed
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

# Columns to show besides the listing's own: each is two of those, as a range.
RANGES = {"interval": INTERVAL, "odds interval": ODDS_INTERVAL}
_LINE, _AXIS = 13, 52  # pixels of a term, and around the terms
_LONGEST_FACT = 24  # characters; its tooltip has them all
_SPREAD = 0.6  # of a term's line, over which its classes' intervals lie


def show_coefficients(grid: Grid, listing: Listing, headings: Mapping[str, str]) -> None:
    """Show those of the columns that the listing has, with all that it says of a row on hover."""
    table = listing.make()
    shown = {n: h for n, h in headings.items() if RANGES.get(n, (n,))[0] in table.by_key}
    numeric = {c.name: c.values.tolist() for c in table.columns if c.kind == "number"}

    def number(name: str, row: int) -> str:
        value = numeric[name][row]
        if value != value:
            return NOT_FINITE if name == "coefficient" else ""
        return FORMATS.get(name, words.number)(value)

    def cell(name: str, row: int, tip: str) -> Cell:
        if name.startswith("odds") and table.column("term").cell(row) == CONSTANT:
            return Cell("", tip=tip)  # it is no ratio, and is often astronomical
        if name in RANGES:
            return Cell(
                " to ".join(filter(None, (number(end, row) for end in RANGES[name]))), tip=tip
            )
        if name in numeric:
            faint = np.isnan(numeric[name][row])
            return Cell(number(name, row), colour="muted" if faint else "ink", tip=tip)
        return Cell(words.clipped(table.column(name).cell(row), 26), tip=tip)

    def cells(row: int) -> list[Cell]:
        names = (column.cell(row) for column in table.columns if column.kind != "number")
        known = (f"{n}: {each[row]:.10g}" for n, each in numeric.items() if each[row] == each[row])
        tip = "\n".join([", ".join(map(words.clipped, filter(None, names))), *known])
        return [cell(name, row, tip) for name in shown]

    grid.set(list(shown.values()), [cells(row) for row in range(table.rows)])


class FactsCard(Card):
    """Named answers of a report, one to a line."""

    def __init__(self, title: str) -> None:
        self.table = Grid(title, most_rows=7)
        super().__init__("", self.table)
        self._title = title

    def show_facts(self, facts: Sequence[Fact]) -> None:
        self.table.set([self._title, ""], [[fact.name, _cell_of(fact)] for fact in facts])


def _cell_of(fact: Fact) -> Cell:
    """A list of names is cut short, or it would push the numbers out of sight."""
    short = words.clipped(fact.text, _LONGEST_FACT) if isinstance(fact.value, str) else fact.text
    return Cell(short, tip=fact.text)


class IntervalsCard(Card):
    """The slopes' intervals on one axis, above the table of coefficients."""

    def __init__(self, left: int = 1) -> None:
        self.lines, self.dots, self.tags = Curves(), Points(), Tags()
        self.plot = Plot("Coefficients", self.lines, self.dots, self.tags)
        self.table = Grid("Coefficients", left, most_rows=8)
        super().__init__("Coefficients", self.plot, hint="95% intervals")
        self.column.addWidget(self.table)

    def show_effects(
        self,
        effects: Effects,
        label: str,
        change: str,
        codes: Sequence[int] = (0,),
        classes: Sequence[str] = (),
    ) -> None:
        """`change` names what the slopes change. Each class has a code in the palette."""
        values, count = effects.values, len(effects.names)
        lines = -np.arange(count, dtype=float)
        offsets = (np.arange(len(values)) - (len(values) - 1) / 2) * _SPREAD / len(values)
        heights, hues = lines - offsets[:, None], [palette.colour(code) for code in codes]
        ends = np.concatenate([effects.intervals, np.full((*values.shape, 1), np.nan)], axis=2)
        self.lines.set(
            [
                Curve(np.zeros(2), np.array([1.0, -count]), "muted", 1.2, dashed=True),
                *(
                    Curve(x.ravel(), y.repeat(3), hue, 2.5)
                    for x, y, hue in zip(ends, heights, hues, strict=True)
                ),
            ]
        )
        known, each = np.isfinite(values), np.array(codes).repeat(count).reshape(values.shape)
        self.dots.set(values[known], heights[known], palette.packed(each[known]), each[known])
        lost = lines[~known.any(axis=0)]
        self.tags.set([Tag(0, line, NOT_FINITE, "muted", side=(1, 0)) for line in lost])
        self.plot.setAccessibleName(f"How does {label} change with each input?")
        self.plot.set_keys_below(headed(label, map(Key, classes, hues, codes)) if classes else [])
        reached = np.concatenate([[0], values[known], ends[np.isfinite(ends)]])
        names = dict(zip(lines.tolist(), effects.names, strict=True))
        self.plot.set_axes(f"change in {change}", Axis(names=names, longest=210))
        self.plot.setMinimumHeight(theme.px(_AXIS + _LINE * max(count, 6)))  # so that each is named
        self.plot.frame(padded(reached.min(), reached.max()), (0.4 - count, 0.6), effects.names)
        more = f" · the {count} clearest of {count + effects.omitted:,}" if effects.omitted else ""
        self.hint.setText(f"95% intervals · for a number, per standard deviation of it{more}")
