"""The mixture over its points."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.protocol import palette
from bayesgui.topics.em import components
from bayesgui.topics.em.result import EmResult, largest_responsibilities, with_centre
from bayesgui.topics.em.working import guesses
from bayesgui.views.plots.axes import Axis, axis_of, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.ellipses import Ellipses
from bayesgui.views.plots.field import Contours, Field
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.layer import Point, Range, aid
from bayesgui.views.plots.points import MOST_SYMBOLS, Rings
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.page import FitPage, legend_keys
from bayesgui.views.tabs.em.whiskers import Whiskers
from bayesgui.views.widgets.canvas import Canvas

_HINT = "Drag a centre · click a point for its working"
_LOOKS = {
    "hard": "colour: the likeliest component",
    "uncertainty": "red: no component is sure",
    "density": "shading: the mixture's density",
}


class MixturePage(FitPage[EmResult]):
    def __init__(self, model: Model) -> None:
        self.bars, self.densities = Bars(), Curves(tween=True)
        self.shading, self.contours = Field(grain=5), Contours("muted", 1.0, 0.6)
        self.ellipses, self.trails, self.picked = (
            Ellipses(),
            aid(Curves(), "trails"),
            aid(Rings(), "selections"),
        )
        self.centres, self.whiskers = Handles(self._drag_centre), Whiskers()
        self.labelled = Rings("ink", 6.5)
        self.unlikely, self.box = Rings("warning", 7), Curves()
        self.canvas = Canvas(
            model,
            "Which group did each point come from?",
            _HINT,
            below=[self.shading, self.contours, self.box, self.bars, self.whiskers],
            above=[
                self.ellipses,
                self.densities,
                self.trails,
                self.labelled,
                self.unlikely,
                self.picked,
                self.centres,
            ],
            describe=self._describe,
        )
        super().__init__(model, self.canvas)
        self.givens += [self.bars]
        self.canvas.picked.connect(self.pick)

    def draw(self, result: EmResult, stepped: bool) -> None:
        axes, colouring, single = result.axes, result.colouring, result.curves is not None
        places, density = result.places, result.density
        colours = [palette.colour(index) for index in range(result.k)]
        for layer in (self.bars, self.densities):
            layer.set_visible(single)
        self.ellipses.set_visible(not single and density is None)
        boxed = result.run.mixture.family.noise and len(axes.keys) == 2
        self.box.set([_box(*axes.extents)] if boxed else [])
        self.shading.set(density.shade if density else None)
        self.contours.set(density.heights if density else None, density.levels if density else ())
        trail = self._draw_histogram(result) if single else self._draw_plane(result, colours)
        x, y = places.points[0], axes.rug if single else places.points[1]
        looks = _unfitted(result) if self.bare else (colouring.colours, colouring.labels)
        self.canvas.show_rows(result.dataset.rows, x, y, places.spots, *looks, axes.keys)
        picked = [] if result.picked is None else [result.picked]
        self.picked.set(x[picked], y[picked])
        worst = result.unlikely.places if result.unlikely else slice(0)
        self.unlikely.set(x[worst], y[worst])
        shown = result.labels.shown if result.labels and not result.labels.shown.all() else slice(0)
        self.labelled.set(x[shown], y[shown])
        unsure = places.unsure
        self.whiskers.set(x[unsure], y[unsure], places.sigmas, colouring.colours[unsure])
        paths = trail.transpose(1, 2, 0)
        self.trails.set(
            [Curve(a, b, "ink", 1.0, 0.7, dots=1.8 * (len(paths) < 9)) for a, b in paths]
        )
        names = [name[:2] for name in components.labels(result.run.mixture)[: result.k]]
        self.centres.set(trail[-1], colours, names)
        self.centres.keys = legend_keys(result, weighed=False)
        self.canvas.plot.animate(stepped)
        super().draw(result, stepped)

    def _draw_plane(self, result: EmResult, colours: list[str]) -> Floats:
        axes, plot = result.axes, self.canvas.plot
        few = len(axes.points[0]) <= MOST_SYMBOLS
        self.ellipses.set(result.means, result.covariances, colours, outlined=not few)
        usual = (
            "whiskers: a missing cell, ±1σ"
            if len(result.places.unsure)
            else "ellipses at 1σ and 2σ"
        )
        if result.run.mixture.family.noise:
            usual = "grey crosses: noise" if few else "grey: noise"
        if result.labels:
            usual = "ringed: the label is shown"
        self.canvas.set_hint(f"{_HINT} · {_LOOKS.get(result.show, usual)}")
        plot.set_axes(*map(axis_of, axes.columns))
        x, y = (padded(*extent, 0.2 if few else 0.03) for extent in axes.extents)
        plot.frame(x, y, (axes.names, len(axes.keys)))
        return result.trail

    def _draw_histogram(self, result: EmResult) -> Floats:
        axes, curves, stacks = result.axes, result.curves, result.colouring.stacks
        assert curves is not None and stacks is not None
        colours = [palette.colour(code) for code in components.codes(result.run.mixture)]
        edges, tops = axes.bins[0], stacks.cumsum(axis=0)
        fills = colours if result.step and result.show != "density" else [palette.NEUTRAL]
        if self.bare:
            stacks, tops, fills = tops[-1:], tops[-1:], [palette.NEUTRAL]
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
        plot.set_axes(axis_of(axes.columns[0]), Axis("density", least=0))
        tallest = axes.tallest
        if result.run.mixture.family.locks.covariances:  # the bells will never sink to the bars
            tallest = float(np.clip(0.8 * curves.total.max(), tallest, 3 * tallest))
        plot.frame(padded(*axes.extents[0], 0.1), (-0.24 * tallest, 1.3 * tallest), axes.names)
        return np.pad(result.trail, ((0, 0), (0, 0), (0, 1)))

    def _describe(self, point: int) -> str:
        result = self._model.result
        lines = [
            f"{name}: {words.percent(value)}"
            for name, value in largest_responsibilities(result, point)
        ]
        return "\n".join(
            [*lines, *guesses(result.dataset, result.data, result.behind_e_step, point)]
        )

    def _drag_centre(self, component: int, to: Point) -> None:
        result = self._model.result
        places = dict(enumerate(to[: len(result.axes.names)]))
        self._model.edit("Move centre", lambda _: with_centre(result, component, places), True)


def _unfitted(result: EmResult) -> tuple[Colours, None]:
    """Return the points' colours and shapes before any fit: grey, unless a label is shown."""
    grey = palette.neutral(len(result.colouring.colours))
    shown = result.labels.shown if result.labels else False
    return np.where(shown, result.colouring.colours, grey), None


def _box(across: Range, up: Range) -> Curve:
    """Return the outline of the region over which noise is uniform."""
    x, y = np.take(across, [0, 1, 1, 0, 0]), np.take(up, [0, 0, 1, 1, 0])
    return Curve(x, y, palette.NEUTRAL, 1.0, 0.7, dashed=True)
