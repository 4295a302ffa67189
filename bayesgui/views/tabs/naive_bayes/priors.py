"""The classes and their priors, to type or to drag."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.datasets.dataset import Dataset
from bayesgui.models.page import PageModel
from bayesgui.models.topic import TopicModel
from bayesgui.protocol import palette
from bayesgui.protocol.report import Listing
from bayesgui.protocol.topic import Mode
from bayesgui.topics.naive_bayes import EVALUATE, EXPLAIN, RANKING, REGIONS
from bayesgui.topics.naive_bayes.fitting import with_prior
from bayesgui.topics.naive_bayes.regions import RegionsResult
from bayesgui.topics.naive_bayes.result import NaiveResult
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.layer import Point, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

MOST_BARS = 8
MODES: tuple[Mode[NaiveSpec, Any], ...] = REGIONS, EXPLAIN, RANKING, EVALUATE


def colours(dataset: Dataset) -> list[str]:
    return [palette.colour(code) for code in dataset.codes]


class PriorGrid(Grid):
    def __init__(self, model: TopicModel[NaiveSpec]) -> None:
        super().__init__("Priors", most_rows=5)
        self._model = model
        self.edited.connect(self._type)

    def show_classes(self, result: NaiveResult, listing: Listing, *more: str) -> None:
        """Show the listing's classes and priors, and `more` of its columns."""
        codes, priors = result.dataset.codes.tolist(), result.model.priors

        def dress(row: int, column: str, cell: Cell) -> Cell:
            if column == "class":
                symbol = codes[row], palette.colour(codes[row])
                return Cell(words.clipped(cell.text, 16), symbol=symbol, tip=cell.text)
            if column == "prior":
                return replace(cell, typed=f"{priors[row]:.6g}")
            return cell if cell.text else Cell("undefined")

        self.show_listing(listing, {name: name for name in ("class", "prior", *more)}, dress)

    def _type(self, index: int, _: int, text: str) -> None:
        def typed(spec: NaiveSpec) -> NaiveSpec:
            result: NaiveResult = self._model.current(*MODES)
            return with_prior(spec, result.model, index, words.parse_number(text))

        self._model.edit("Type prior", typed)


class PriorPlot(Plot):
    def __init__(self, model: PageModel[NaiveSpec, RegionsResult]) -> None:
        self._bars, self.handles = Bars(0), aid(Handles(self._drag, 7, "Drag to change this prior"))
        super().__init__("Priors", self._bars, self.handles)
        self._model = model

    def show_classes(self, result: RegionsResult) -> None:
        priors, hues = result.model.priors[:MOST_BARS], colours(result.dataset)[:MOST_BARS]
        y = -np.arange(len(priors), dtype=float)
        track = Boxes(0 * y, 0 * y + 1, y - 0.03, y + 0.03, "edge")
        bars = [
            Boxes(0 * y[[i]], priors[[i]], y[[i]] - 0.08, y[[i]] + 0.08, hue)
            for i, hue in enumerate(hues)
        ]
        self._bars.set([track, *bars])
        self.handles.set(np.column_stack([priors, y]), hues)
        names = dict(zip(y.tolist(), result.model.classes, strict=False))
        self.set_axes("", Axis(names=names, longest=140))
        self.frame((-0.04, 1.04), (y[-1] - 0.6, 0.6))

    def _drag(self, index: int, to: Point) -> None:
        model = self._model.result.model
        prior = min(max(round(to[0], 3), 0.001), 0.999)  # zero would forget the proportions
        self._model.edit("Move prior", lambda spec: with_prior(spec, model, index, prior), True)
