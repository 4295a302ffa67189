"""More than two classes: their regions, how probable the true ones are, and the coefficients."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.cross_entropy.fit import BINS
from bayesgui.topics.cross_entropy.regions import QUESTION, RegionsResult
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, axis_of, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.field import Borders, Field
from bayesgui.views.plots.labels import Key, Legend, headed
from bayesgui.views.plots.layer import Point, Pointer, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.coefficients import show_coefficients
from bayesgui.views.widgets.grid import Grid

_HINT = "Click a point for its cost"
_HEADINGS = {"class": "class", "term": "term", "coefficient": "log-odds"}
_MOST_DESCRIBED = 5  # classes, on hover


class RegionsPage(Page[RegionsResult]):
    """With one term the height is probability, and each point lies on its own class's curve."""

    def __init__(self, model: PageModel[CrossEntropySpec, RegionsResult]) -> None:
        self.field, self.borders, self.curves = Field(3), Borders(), Curves()
        self.picked, self.legend = aid(Rings(), "selections"), Legend(right=True)
        self.canvas = Canvas(
            model,
            QUESTION,
            _HINT,
            below=[Pointer(describe=self._describe_place), self.field, self.curves],
            above=[self.borders, self.picked, self.legend],
            describe=lambda place: model.result.about_point(place),
        )
        self.bars = Bars()
        self.histogram = Plot("Probability of the true class", self.bars)
        self.table = Grid("Coefficients", left=2)
        self.table_card = Card("Coefficients", self.table)
        histogram = Card("Probability of the true class", self.histogram)
        super().__init__(self.canvas, (histogram, 1), self.table_card)
        self._model = model
        self.canvas.picked.connect(lambda row: model.change("Pick a point", row=row))

    def draw(self, result: RegionsResult, stepped: bool) -> None:
        rows, (across, *up), plot = result.rows, result.shown, self.canvas.plot
        self.givens = [self.canvas.points, self.legend] if up else []  # or the height is the fit's
        x, y = across.values, up[0].values if up else rows.chances
        keys, dataset = [each.term.column for each in result.shown], result.dataset
        self.canvas.show_rows(
            dataset.rows, x, y, result.spots, rows.colours, rows.shapes, keys, dataset.label.key
        )
        others = " · other inputs at their means" if len(result.fit.features) > 2 else ""
        cheapest = " · borders by least expected cost" if result.regions.costs is not None else ""
        self.canvas.set_hint(_HINT + cheapest + others)
        self.field.set(result.regions.shade)
        self.borders.set(result.regions.boundaries)
        picked = [] if result.picked is None else [result.picked]
        self.picked.set(x[picked], y[picked])
        codes = result.fit.codes.tolist()
        classes = map(Key, result.fit.model.classes, result.hues, codes)
        self.bars.keys = headed(dataset.label.name, classes)
        self.legend.set(self.bars.keys)
        self.legend.avoid(x, y)
        span, subject = padded(*across.extent, 0.1), tuple(each.term.key for each in result.shown)
        plot.set_axes(axis_of(across.term), axis_of(up[0].term) if up else Axis("probability"))
        plot.frame(span, padded(*up[0].extent, 0.1) if up else (-0.05, 1.05), subject)
        grid = np.linspace(*span, 300)
        chances = () if up else result.regions.probabilities(grid, np.zeros(1))[:, 0]
        self.curves.set([Curve(grid, p, hue) for p, hue in zip(chances, result.hues, strict=False)])
        self._draw_histogram(result)
        show_coefficients(self.table, result.report.table("coefficients"), _HEADINGS)
        self.table_card.figure.setText(result.report["Cross entropy"].text)

    def _draw_histogram(self, result: RegionsResult) -> None:
        counts, edges = result.rows.histogram * 1.0, np.linspace(0, 1, BINS + 1)
        tops = counts.cumsum(axis=0)
        stacked = zip(tops - counts, tops, result.hues, strict=True)
        self.bars.set([Boxes(edges[:-1], edges[1:], *each) for each in stacked])
        self.histogram.set_axes("probability", Axis("rows", whole=True))
        self.histogram.frame((-0.02, 1.02), (0, 1.05 * float(tops.max())))

    def _describe_place(self, at: Point) -> str:
        result = self._model.result
        chances = result.regions.probabilities(np.array(at[:1]), np.array(at[1:])).ravel()
        return "\n".join(
            f"P({words.clipped(result.fit.model.classes[place])}) = {words.number(chances[place])}"
            for place in np.argsort(-chances, kind="stable")[:_MOST_DESCRIBED]
        )
