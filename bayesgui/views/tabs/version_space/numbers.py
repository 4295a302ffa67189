"""The number game: what each likelihood predicts, side by side, and the concepts that fit."""

from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.maths.version_space import number_game as game
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.version_space import numbers
from bayesgui.topics.version_space.numbers import FITTING, QUESTION, NumberResult
from bayesgui.topics.version_space.results import SIZE, shaded
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.plots.tiles import Tile, Tiles
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_HINT = "Click a number to add or remove it · rings: the examples · shading: the chance it belongs"
_SIDE = game.SPACE.shape[0]
_LABELS = {divmod(index, _SIDE): str(index + 1) for index in range(game.LARGEST)}


class NumberPage(Page[NumberResult]):
    def __init__(self, model: PageModel[VersionSpaceSpec, NumberResult]) -> None:
        self._model = model
        self.maps = [Tiles(partial(self._describe, index), self._click) for index in range(2)]
        self._examples, self._titles = Rings("ink", 12), Tags()
        self.plot = Plot(QUESTION, *self.maps, self._examples, self._titles)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.plot.frame((-0.5, 2 * _SIDE + 0.5), (-0.5, _SIDE + 0.5), equal=True)
        self.concepts = Grid("Concepts")
        self._card = Card("Posterior", self.concepts, hint="Bold is MAP · hover for the likelihood")
        super().__init__(Card(QUESTION, self.plot, hint=_HINT), (self._card, 1))
        self.givens += [*self.maps, self._examples, self._titles]

    def draw(self, result: NumberResult, stepped: bool) -> None:
        titles = []
        for index, (tiles, inference) in enumerate(zip(self.maps, result.inferences, strict=True)):
            left = index * (_SIDE + 1)
            chances = inference.posterior.predictive[result.layout()] * (not self.bare)
            tiles.set(shaded(chances), _LABELS, (left, 0))
            titles.append(Tag(left + (_SIDE - 1) / 2, _SIDE, inference.name, bold=True))
        self._titles.set(titles)
        seen = [tiles.centre(divmod(at, _SIDE)) for tiles in self.maps for at in result.seen()]
        self._examples.set(*np.array(seen, float).reshape(-1, 2).T)
        sized, plain = result.inferences
        headings = {"concept": "concept", sized.title: "by size", plain.title: "0/1"}
        self.concepts.show_listing(result.report.table(FITTING), headings, partial(_dress, result))
        self._card.figure.setText(f"{result.report[SIZE].text} fit")

    def _describe(self, index: int, tile: Tile) -> str:
        result = self._model.result
        chance = result.inferences[index].posterior.predictive[result.layout()[tile]]
        return f"{_LABELS[tile]} belongs with probability {words.number(chance)}"

    def _click(self, tile: Tile) -> None:
        self._model.edit("Change examples", lambda s: numbers.with_click(s, int(_LABELS[tile])))


def _dress(result: NumberResult, row: int, column: str, cell: Cell) -> Cell:
    concept = result.consistent[row]
    inference = next((each for each in result.inferences if each.title == column), None)
    if inference is None:
        return Cell(cell.text, tip=f"{game.SIZES[concept]:.0f} numbers")
    highest = " (ML)" if concept in inference.ml_concepts else ""
    return Cell(
        cell.text,
        tint=(palette.colour(0), 0.5 * float(inference.posterior.probabilities[concept])),
        bold=concept in inference.map_concepts,
        tip=f"Likelihood {words.number(inference.likelihood[concept])}{highest}",
    )
