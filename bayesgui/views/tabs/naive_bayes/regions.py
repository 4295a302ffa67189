"""The decision regions, the priors that move them, and how many points they get right."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.models.page import PageModel
from bayesgui.topics.naive_bayes import case
from bayesgui.topics.naive_bayes.regions import Mapped, with_point
from bayesgui.topics.naive_bayes.sides import Side
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import NaiveResult
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.ellipses import Ellipses
from bayesgui.views.plots.field import Field
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer, Range
from bayesgui.views.plots.points import MOST_SYMBOLS, Rings
from bayesgui.views.tabs.naive_bayes.layers import Borders, Margins
from bayesgui.views.tabs.naive_bayes.priors import MOST_BARS, PriorGrid, PriorPlot, colours
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid

_HINT = "Click anywhere for its working · rings are mistakes"
_MOST_NAMED = 20  # categories along an axis
_FEW_RINGS, _MOST_RINGED = 40, 400
_MOST_ELLIPSES = 30
_STRIP = 0.11  # of an axis, left free for the margin's densities


class RegionsPage(Page[NaiveResult]):
    def __init__(self, model: PageModel[NaiveSpec, NaiveResult]) -> None:
        self.shading, self.borders, self.full = Field(grain=3), Borders(), Borders(full=True)
        self.rules, self.ellipses, self.margins = Curves(), Ellipses(fill=0), Margins()
        self.mistakes = [
            Rings("ink", 7),
            Rings("muted", 5.5),
            Rings("muted", 3),
        ]  # to suit the crowd
        self.marked = Rings("accent", 10)
        self.query = Handles(lambda _, to: self._ask(to, merge=True), 9, "Drag the query")
        self.cells, self.legend = Tags(), Legend(right=True)
        pointer = Pointer(self._ask, self._describe_place)
        self.canvas = Canvas(
            model,
            "Which class wins where?",
            _HINT,
            below=[pointer, self.shading, self.rules],
            above=[
                *(self.ellipses, self.borders, self.full, *self.mistakes, self.marked),
                *(self.cells, self.margins, self.legend, self.query),
            ],
            describe=self._describe_point,
        )
        self.prior_plot, self.priors = PriorPlot(model), PriorGrid(model.live)
        self.prior_card = Card("Priors", self.prior_plot)
        self.prior_card.column.addWidget(self.priors)
        self.scores = Grid("Points classified correctly")
        self.score_card = Card("How many points are right?", self.scores)
        super().__init__(self.canvas, (self.prior_card, 1), self.score_card)
        self._model = model
        self._shown: Mapped | None = None
        self.canvas.picked.connect(self._pick)

    def draw(self, result: NaiveResult, stepped: bool) -> None:
        assert isinstance(result, Mapped)
        self._shown, data, scatter = result, result.trained.data, result.scatter
        self._draw_regions(result)
        keys = [data.columns[place].key for place in result.places]
        self.canvas.show_rows(
            scatter.rows,
            scatter.x,
            scatter.y,
            scatter.colours,
            scatter.shapes,
            keys,
            data.label.key,
        )
        self._draw_marks(result)
        few, column = len(data.classes) <= MOST_BARS, self.prior_card.column
        self.prior_plot.setVisible(few)
        column.setStretchFactor(self.priors, int(not few))
        self.prior_card.figure.setText("drag or type" if few else "click one to type")
        self.prior_plot.show_classes(result.trained)
        self.priors.show_classes(result.trained, result.product.posteriors[:, -1].tolist())
        points = len(scatter.rows)
        self.scores.set(
            ["model", f"of {points:,}", "share"],
            [[name, f"{count:,}", words.percent(count / points)] for name, count in result.scores],
        )

    def _draw_regions(self, result: Mapped) -> None:
        regions, hues = result.regions, colours(result.trained.data)
        across, up = regions.across, regions.up
        self.shading.set(regions.shade)
        self.borders.set(regions)
        self.full.set(regions if regions.full else None)
        self.margins.set(regions, hues)
        self.ellipses.set_visible(bool(across.normal and up.normal) and len(hues) <= _MOST_ELLIPSES)
        if across.normal and up.normal:
            means = np.column_stack([across.normal.means, up.normal.means])
            sigmas = np.column_stack([across.normal.sigmas, up.normal.sigmas])
            dense = len(result.scatter.rows) > MOST_SYMBOLS
            self.ellipses.set(means, sigmas[:, None] ** 2 * np.eye(2), hues, outlined=dense)
        x, y = map(_span, (across, up), result.scatter.extents)
        if up.column is None:
            x = padded(*result.scatter.extents[0], 0.06 * bool(across.normal) or 1e-9)
        rules = [(np.full(2, at), np.array(y)) for at in _rules(across)]
        rules += [(np.array(x), np.full(2, at)) for at in _rules(up)]
        self.rules.set([Curve(a, b, "card", 2) for a, b in rules])
        plot = self.canvas.plot
        bottom = _axis(across)
        title = " · ".join(filter(None, [words.clipped(bottom.title), result.caption]))
        plot.set_axes(replace(bottom, title=title), _axis(up))
        plot.frame(x, y, tuple(side.column and side.column.key for side in (across, up)))
        keys = [Key("naive", "ink"), Key("full covariances", "ink", dashed=True)] * bool(
            regions.full
        )
        names, codes = result.trained.data.classes, regions.codes.tolist()
        if len(names) <= MOST_BARS and not result.cells:
            keys += map(Key, names, hues, codes)
        self.legend.set(keys)
        self.legend.avoid(result.scatter.x, result.scatter.y)
        self.cells.set(
            [
                Tag(i, j + 0.42, _chance(names, best, share, 10), bold=True)
                for i, j, best, share in result.cells
            ]
        )

    def _draw_marks(self, result: Mapped) -> None:
        scatter, wrong = result.scatter, np.flatnonzero(result.wrong)
        ringed = wrong[:: max(len(wrong) - 1, 0) // _MOST_RINGED + 1]
        size = 2 if len(scatter.rows) > MOST_SYMBOLS else int(len(ringed) > _FEW_RINGS)
        for index, rings in enumerate(self.mistakes):
            rings.set_visible(index == size)
        self.mistakes[size].set(scatter.x[ringed], scatter.y[ringed])
        hint = _HINT
        if len(ringed) < len(wrong):
            hint = f"Click for the working · {len(ringed)} of {len(wrong):,} mistakes ringed"
        self.canvas.set_hint(hint)
        place = np.array([result.marked])
        place = place[np.isfinite(place).all(axis=1)]
        row, query = (place, place[:0]) if result.spec.query is None else (place[:0], place)
        self.marked.set(*row.T)
        self.query.set(query, ["ink"] * len(query), ["?"] * len(query))

    def _describe_place(self, at: Point) -> str:
        return self._chances(self._shown.regions.posterior(*at)) if self._shown else ""

    def _describe_point(self, point: int) -> str:
        shown = self._shown
        if shown is None:
            return ""
        scatter, data = shown.scatter, shown.trained.data
        name = data.classes[scatter.labels[point]]
        label = f"{words.clipped(data.label.name)}: {words.clipped(name)}"
        if shown.spec.hold:  # the point is ringed by its own values, not by the held ones
            return f"{label}\n{self._chances(shown.trained.probabilities[:, scatter.rows[point]])}"
        return f"{label}\n{self._describe_place((scatter.x[point], scatter.y[point]))}"

    def _chances(self, shares: Floats) -> str:
        names = self._shown.trained.data.classes if self._shown else []
        if np.isnan(shares[0]):
            return "undefined: every class scores zero"
        order = np.argsort(-shares, kind="stable")[:4]
        return "\n".join(_chance(names, index, shares[index]) for index in order)

    def _pick(self, row: int | None) -> None:
        if row is not None:
            self._model.edit("Pick a point", lambda spec: case.with_row(spec, row))

    def _ask(self, at: Point, merge: bool = False) -> None:
        if shown := self._shown:
            pixel = self.canvas.plot.view().pixel
            self._model.edit("Ask about a place", lambda s: with_point(s, shown, at, pixel), merge)


def _chance(names: list[str], index: int, share: float, longest: int = 40) -> str:
    if index < 0:
        return "undefined"
    return f"{words.clipped(names[index], longest)} {words.percent(share)}"


def _axis(side: Side) -> Axis:
    if side.column is None:
        return Axis(names={})
    if side.normal:
        return Axis(side.column.name)
    step = len(side.names) // _MOST_NAMED + 1
    return Axis(side.column.name, names=dict(list(enumerate(side.names))[::step]))


def _span(side: Side, extent: Range) -> Range:
    low, high = padded(*extent) if side.normal else extent
    return low - _STRIP * (high - low), high


def _rules(side: Side) -> Floats:
    """The lines between an axis's cells."""
    return (
        np.arange(len(side.names) - 1 if len(side.names) <= _MOST_NAMED else 0, dtype=float) + 0.5
    )
