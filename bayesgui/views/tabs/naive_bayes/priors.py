"""The classes and their priors, to type or to drag."""

from collections.abc import Sequence

import numpy as np

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import AnyModel
from bayesgui.protocol import palette
from bayesgui.topics.naive_bayes.data import Data
from bayesgui.topics.naive_bayes.training import Trained, with_prior
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.grid import Cell, Grid

MOST_BARS = 8


def colours(data: Data) -> list[str]:
    return [palette.colour(code) for code in data.codes]


def class_cell(data: Data, index: int, longest: int = 16) -> Cell:
    code, name = int(data.codes[index]), data.classes[index]
    return Cell(words.clipped(name, longest), symbol=(code, palette.colour(code)), tip=name)


class PriorGrid(Grid):
    def __init__(self, model: AnyModel) -> None:
        super().__init__("Priors", most_rows=5)
        self._model = model
        self.edited.connect(self._type)

    def show_classes(self, trained: Trained, posteriors: Sequence[float] = ()) -> None:
        rows: list[list[Cell | str]] = [
            [class_cell(trained.data, index), Cell(words.number(prior), f"{prior:.6g}")]
            for index, prior in enumerate(trained.priors)
        ]
        for row, share in zip(rows, posteriors, strict=False):
            row.append(words.number(share))
        self.set(["class", "prior", "posterior"][: len(rows[0])], rows)

    def _type(self, index: int, _: int, text: str) -> None:
        model = self._model
        model.edit(
            "Type prior",
            lambda spec: with_prior(spec, model.current().trained, index, words.parse_number(text)),
        )


class PriorPlot(Plot):
    def __init__(self, model: AnyPageModel) -> None:
        self._bars, self.handles = Bars(0), Handles(self._drag, 7, "Drag to change this prior")
        super().__init__("Priors", self._bars, self.handles)
        self._model = model

    def show_classes(self, trained: Trained) -> None:
        priors, hues = trained.priors[:MOST_BARS], colours(trained.data)[:MOST_BARS]
        y = -np.arange(len(priors), dtype=float)
        track = Boxes(0 * y, 0 * y + 1, y - 0.03, y + 0.03, "edge")
        bars = [
            Boxes(0 * y[[i]], priors[[i]], y[[i]] - 0.08, y[[i]] + 0.08, hue)
            for i, hue in enumerate(hues)
        ]
        self._bars.set([track, *bars])
        self.handles.set(np.column_stack([priors, y]), hues)
        names = (words.clipped(name, 12) for name in trained.data.classes)
        self.set_axes("", Axis(names=dict(zip(y.tolist(), names, strict=False))))
        self.frame((-0.04, 1.04), (y[-1] - 0.6, 0.6))

    def _drag(self, index: int, to: Point) -> None:
        if result := self._model.result:
            share = min(max(round(to[0], 3), 0.001), 0.999)  # zero would forget the proportions
            self._model.edit(
                "Move prior", lambda spec: with_prior(spec, result.trained, index, share), True
            )
