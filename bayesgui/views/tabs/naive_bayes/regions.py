"""The decision regions, the priors that move them, and how many points they get right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.models.page import PageModel
from bayesgui.topics.naive_bayes import case
from bayesgui.topics.naive_bayes.regions import RegionsResult, with_point
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.surface import RegionAxis
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, axis_of, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.ellipses import Ellipses
from bayesgui.views.plots.field import Field
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, headed
from bayesgui.views.plots.layer import Point, Pointer, Range, aid
from bayesgui.views.plots.points import MOST_SYMBOLS, Points, Rings
from bayesgui.views.tabs.naive_bayes.layers import Boundaries, Caption, Captions, Margins
from bayesgui.views.tabs.naive_bayes.priors import MOST_BARS, PriorGrid, PriorPlot, colours
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid

_HINT = "Click anywhere for its working · rings are mistakes"
_CROWDED_HINT = "Click for the working · mistakes are solid, the rest faint"
_MOST_NAMED = 20  # categories along an axis
_FEW_RINGS, _MOST_RINGED = 40, 100
_FAINT = 0.4
_MOST_ELLIPSES = 30
_STRIP = 0.11  # of an axis, left free for the margin's densities


class RegionsPage(Page[RegionsResult]):
    def __init__(self, model: PageModel[NaiveSpec, RegionsResult]) -> None:
        self.shading, self.boundaries, self.full = (
            Field(grain=3),
            Boundaries(),
            Boundaries(full=True),
        )
        self.rules, self.ellipses, self.margins = Curves(), Ellipses(fill=0), Margins()
        self.rings, self.small_rings, self.solid = Rings("ink", 7), Rings("muted", 5.5), Points()
        self.mistakes = self.rings, self.small_rings, self.solid  # one shows, to suit the crowd
        self.marked = aid(Rings("accent", 10), "selections")
        self.query = Handles(lambda _, to: self._ask(to, merge=True), 9, "Drag the query")
        self.cells, self.legend = Captions(), Legend(right=True)
        pointer = Pointer(self._ask, self._describe_place)
        self.canvas = Canvas(
            model,
            "Which class wins where?",
            _HINT,
            below=[pointer, self.shading, self.rules],
            above=[
                *(self.ellipses, self.boundaries, self.full, *self.mistakes, self.marked),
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
        self.givens += [self.legend]
        self.canvas.picked.connect(self._pick)

    def draw(self, result: RegionsResult, stepped: bool) -> None:
        dataset, scatter = result.dataset, result.scatter
        self._draw_regions(result)
        # Numbers that are read as categories stand in cells, where nothing can be drawn.
        axes = (dataset.inputs[place] for place in result.places)
        keys = [c.key for c in axes if c.kind == dataset.table.column(c.key).kind]
        self.canvas.show_rows(
            scatter.rows,
            scatter.x,
            scatter.y,
            scatter.spots,
            scatter.colours,
            scatter.shapes,
            keys,
            dataset.label.key,
        )
        self._draw_marks(result)
        few, column = len(dataset.classes) <= MOST_BARS, self.prior_card.column
        self.prior_plot.setVisible(few)
        column.setStretchFactor(self.priors, int(not few))
        self.prior_card.prompt("drag or type" if few else "click one to type")
        self.prior_plot.show_classes(result)
        self.priors.show_classes(result, result.report.table("posterior"), "posterior")
        headings = {"model": "model", "right": f"of {len(scatter.rows):,}", "share": "share"}
        self.scores.show_listing(result.report.table("points right"), headings)

    def _draw_regions(self, result: RegionsResult) -> None:
        regions, hues = result.regions, colours(result.dataset)
        across, up = regions.across, regions.up
        self.shading.set(regions.shade)
        self.boundaries.set(regions)
        self.full.set(regions if regions.full else None)
        self.margins.set(regions, hues)
        self.ellipses.set_visible(
            bool(across.gaussians and up.gaussians) and len(hues) <= _MOST_ELLIPSES
        )
        if across.gaussians and up.gaussians:
            means = np.column_stack([across.gaussians.means, up.gaussians.means])
            sigmas = np.column_stack([across.gaussians.sigmas, up.gaussians.sigmas])
            dense = len(result.scatter.rows) > MOST_SYMBOLS
            self.ellipses.set(means, sigmas[:, None] ** 2 * np.eye(2), hues, outlined=dense)
        x, y = map(_span, (across, up), result.scatter.extents)
        if up.column is None:
            x = padded(*result.scatter.extents[0], 0.06 if across.gaussians else 1e-9)
        rules = [(np.full(2, at), np.array(y)) for at in _rules(across)]
        rules += [(np.array(x), np.full(2, at)) for at in _rules(up)]
        self.rules.set([Curve(a, b, "card", 2) for a, b in rules])
        plot = self.canvas.plot
        bottom = _axis(across)
        title = " · ".join(filter(None, [words.clipped(bottom.title), result.caption]))
        plot.set_axes(replace(bottom, title=title), _axis(up))
        plot.frame(x, y, tuple(side.column and side.column.key for side in (across, up)))
        both = [Key("naive", "ink"), Key("full covariances", "ink", dashed=True)]
        keys = both if regions.full and not self.bare else []
        names, codes = result.model.classes, regions.codes.tolist()
        classes = list(map(Key, names, hues, codes))
        keys += headed(result.dataset.label.name, classes)
        cornered = len(names) <= MOST_BARS and not result.cells  # captions fill every corner
        self.legend.set(keys if cornered else [])
        plot.set_keys_below([] if cornered else keys)
        self.legend.avoid(result.scatter.x, result.scatter.y)
        self.cells.set(
            [
                Caption(i, j, classes[best], words.percent(share))
                if best >= 0
                else Caption(i, j, None, "undefined")
                for i, j, best, share in result.cells
            ]
        )

    def _draw_marks(self, result: RegionsResult) -> None:
        """Rings in a crowd would hide the points, so there the right ones fade instead."""
        scatter, wrong = result.scatter, np.flatnonzero(result.wrong)
        x, y, crowded = scatter.x[wrong], scatter.y[wrong], len(wrong) > _MOST_RINGED
        rings = self.small_rings if len(wrong) > _FEW_RINGS else self.rings
        if crowded:
            self.solid.set(x, y, scatter.colours[wrong], scatter.shapes[wrong])
        else:
            rings.set(x, y)
        for layer in self.mistakes:
            layer.set_visible(layer is (self.solid if crowded else rings))
        self.canvas.points.opacity = _FAINT if crowded and not self.bare else 1.0
        ellipses = " · ellipses at 1σ and 2σ" if self.ellipses.visible else ""
        cells = " · each cell names its winner" if result.cells else ""
        self.canvas.set_hint((_CROWDED_HINT if crowded else _HINT) + ellipses + cells)
        place = np.array([result.case_at])
        place = place[np.isfinite(place).all(axis=1)]
        row, query = (place, place[:0]) if result.spec.query is None else (place[:0], place)
        self.marked.set(*row.T)
        self.query.set(query, ["ink"] * len(query), ["?"] * len(query))

    def _describe_place(self, at: Point) -> str:
        return self._describe_posterior(self._model.result.regions.posterior(*at))

    def _describe_point(self, point: int) -> str:
        shown = self._model.result
        scatter, dataset = shown.scatter, shown.dataset
        name = dataset.classes[scatter.labels[point]]
        label = f"{words.clipped(dataset.label.name)}: {words.clipped(name)}"
        if shown.spec.hold:  # the point is ringed by its own values, not by the held ones
            own = shown.fit.predictions.probabilities[:, scatter.rows[point]]
            return f"{label}\n{self._describe_posterior(own)}"
        return f"{label}\n{self._describe_place((scatter.x[point], scatter.y[point]))}"

    def _describe_posterior(self, probabilities: Floats) -> str:
        names = self._model.result.model.classes
        if np.isnan(probabilities[0]):
            return "undefined: every class scores zero"
        order = np.argsort(-probabilities, kind="stable")[:4]
        return "\n".join(_class_at(names, index, probabilities[index]) for index in order)

    def _pick(self, row: int | None) -> None:
        if row is not None:
            self._model.edit("Pick a point", lambda spec: case.with_row(spec, row))

    def _ask(self, at: Point, merge: bool = False) -> None:
        shown, pixel = self._model.result, self.canvas.plot.view().pixel
        self._model.edit("Ask about a place", lambda s: with_point(s, shown, at, pixel), merge)


def _class_at(names: Sequence[str], index: int, probability: float) -> str:
    if index < 0:
        return "undefined"
    return f"{words.clipped(names[index])} {words.percent(probability)}"


def _axis(side: RegionAxis) -> Axis:
    if side.column is None:
        return Axis(names={})
    if side.gaussians:
        return axis_of(side.column)
    step = len(side.names) // _MOST_NAMED + 1
    return Axis(side.column.name, names=dict(list(enumerate(side.names))[::step]))


def _span(side: RegionAxis, extent: Range) -> Range:
    low, high = padded(*extent) if side.gaussians else extent
    return low - _STRIP * (high - low), high


def _rules(side: RegionAxis) -> Floats:
    """Return the places of the lines between an axis's cells."""
    return (
        np.arange(len(side.names) - 1 if len(side.names) <= _MOST_NAMED else 0, dtype=float) + 0.5
    )
