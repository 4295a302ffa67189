"""The mixture over its points, the log-likelihood curve and the table of components."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.models.topic import TopicModel
from bayesgui.topics import palette
from bayesgui.topics.em.result import EmResult, shares_of, with_centre, with_row
from bayesgui.topics.em.spec import EmSpec
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.ellipses import Ellipses
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import MOST_SYMBOLS, Rings
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_HINT = "Drag a centre · click a point for its working"


class MixturePage(Page[EmResult]):
    def __init__(self, model: TopicModel[EmSpec, EmResult]) -> None:
        self.bars, self.densities = Bars(), Curves(tween=True)
        self.ellipses, self.trails, self.marked = Ellipses(), Curves(), Rings()
        self.centres = Handles(self._drag_centre)
        self.canvas = Canvas(
            model,
            "Which group did each point come from?",
            _HINT,
            below=[self.bars],
            above=[self.ellipses, self.densities, self.trails, self.marked, self.centres],
            describe=self._describe,
        )
        self.scores, self.current = Curves(), Rings("accent", 5.5)
        self.score_plot = Plot("Log-likelihood", self.scores, self.current, Pointer(self._jump))
        self.score_plot.set_axes(Axis("iteration", whole=True), "")
        self.score_card = Card("Log-likelihood", self.score_plot)
        self.table = Grid("Components")
        self.table_card = Card("Components", self.table)
        super().__init__(self.canvas, (self.score_card, 1), self.table_card)
        self._model = model
        self.canvas.picked.connect(self._pick)
        self.table.edited.connect(self._type_mean)

    def draw(self, result: EmResult, stepped: bool) -> None:
        axes, colouring, single = result.axes, result.colouring, result.curves is not None
        colours = [palette.colour(index) for index in range(len(result.means))]
        for layer in (self.bars, self.densities, self.ellipses):
            layer.set_visible(single != (layer is self.ellipses))
        trail = (
            self._draw_histogram(result, colours) if single else self._draw_plane(result, colours)
        )
        x, y = axes.points[0], axes.rug if single else axes.points[1]
        self.canvas.show_rows(
            result.fitted.rows, x, y, colouring.colours, colouring.labels, axes.keys
        )
        marked = [] if result.marked is None else [result.marked]
        self.marked.set(x[marked], y[marked])
        paths = trail.transpose(1, 2, 0)
        self.trails.set(
            [Curve(a, b, "ink", 1.0, 0.7, dots=1.8 * (len(paths) < 9)) for a, b in paths]
        )
        self.centres.set(trail[-1], colours, [str(index + 1) for index in range(len(colours))])
        self.canvas.plot.animate(stepped)
        self._draw_scores(result)
        self._draw_table(result, colours)

    def _draw_plane(self, result: EmResult, colours: list[str]) -> Floats:
        axes, plot = result.axes, self.canvas.plot
        few = len(axes.points[0]) <= MOST_SYMBOLS
        self.ellipses.set(result.means, result.covariances, colours, outlined=not few)
        self.canvas.set_hint(f"{_HINT} · ellipses at 1σ and 2σ")
        plot.set_axes(*axes.names)
        x, y = (padded(*extent, 0.2 if few else 0.03) for extent in axes.extents)
        plot.frame(x, y, (axes.names, len(axes.keys)))
        return result.trail

    def _draw_histogram(self, result: EmResult, colours: list[str]) -> Floats:
        axes, curves, stacks = result.axes, result.curves, result.colouring.stacks
        assert curves is not None and stacks is not None
        edges, tops = axes.bins[0], stacks.cumsum(axis=0)
        fills = colours if result.step else [palette.NEUTRAL]
        self.bars.set(
            [
                Boxes(edges[:-1], edges[1:], top - height, top, fill, 0.38)
                for height, top, fill in zip(stacks, tops, fills, strict=True)
            ]
        )
        parts = [Curve(curves.x, y, hue, 2.2) for y, hue in zip(curves.parts, colours, strict=True)]
        self.densities.set([*parts, Curve(curves.x, curves.total, "ink", 1.2, dashed=True)])
        self.canvas.set_hint(f"{_HINT} · dashed: the whole mixture")
        plot = self.canvas.plot
        plot.set_axes(axes.names[0], Axis("density", least=0))
        plot.frame(
            padded(*axes.extents[0], 0.1), (-0.24 * axes.tallest, 1.3 * axes.tallest), axes.names
        )
        return np.pad(result.trail, ((0, 0), (0, 0), (0, 1)))

    def _draw_scores(self, result: EmResult) -> None:
        scores, now = result.run.log_likelihoods, result.run.iteration
        iterations = np.arange(len(scores), dtype=float)
        # A move by hand is no step of EM's, so the line breaks there.
        breaks = [iteration for iteration in result.moved if iteration < len(scores)]
        x, y = np.insert(iterations, breaks, breaks), np.insert(scores, breaks, np.nan)
        ahead = Curve(x[x >= now], y[x >= now], opacity=0.3, dots=2.2)
        self.scores.set([ahead, Curve(x[x <= now], y[x <= now], dots=2.6)])
        self.current.set(iterations[[now]], scores[[now]])
        last = max(10 * -(-(len(scores) - 1) // 10), 10)
        self.score_plot.frame(padded(0, last, 0.04), padded(scores.min(), scores.max(), 0.07))
        gain = (
            ""
            if result.gain is None
            else f"  ({'+' * (result.gain > -0.005)}{words.fixed(result.gain, 2)})"
        )
        self.score_card.figure.setText(words.fixed(result.run.log_likelihood, 2) + gain)

    def _draw_table(self, result: EmResult, colours: list[str]) -> None:
        rows = [
            [
                Cell(str(index + 1), symbol=(index, colours[index])),
                Cell(words.number(weight) if weight > 0.01 else words.number(weight, 2)),
                *map(_mean_cell, result.means[index], result.sigmas[index]),
            ]
            for index, weight in enumerate(result.run.mixture.weights)
        ]
        self.table.set(["", "weight", *result.axes.names], rows)
        self.table_card.figure.setText(f"BIC {words.fixed(result.bic, 2)}")

    def _describe(self, point: int) -> str:
        shares = shares_of(self._model.result, point) if self._model.result else []
        return "\n".join(
            f"component {index + 1}: {words.percent(share)}" for index, share in shares
        )

    def _pick(self, row: int | None) -> None:
        if result := self._model.result:
            self._model.edit("Pick a point", lambda spec: with_row(result, spec, row))

    def _jump(self, at: Point) -> None:
        if result := self._model.result:
            iteration = min(max(round(at[0]), 0), len(result.run.log_likelihoods) - 1)
            self._model.edit(
                "Step", lambda spec: self._model.topic.go_to(spec, 2 * iteration + 1), True
            )

    def _drag_centre(self, component: int, to: Point) -> None:
        if result := self._model.result:
            places = dict(enumerate(to[: len(result.axes.names)]))
            self._model.edit("Move centre", lambda _: with_centre(result, component, places), True)

    def _type_mean(self, component: int, column: int, text: str) -> None:
        if result := self._model.result:
            self._model.edit(
                "Type centre",
                lambda _: with_centre(result, component, {column - 2: words.parse_number(text)}),
            )


def _mean_cell(mean: float, sigma: float) -> Cell:
    shown = words.measured(mean, sigma)
    tip = f"Mean {shown}, standard deviation {words.number(sigma)}. Click to type a mean."
    return Cell(f"{shown} ± {words.number(sigma, 2)}", shown.replace(",", ""), tip=tip)
