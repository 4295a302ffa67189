"""The number game: what each likelihood predicts, side by side, and the concepts that fit."""

from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.maths.version_space import number_game as game
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.version_space import numbers
from bayesgui.topics.version_space.learned import Learned, shaded
from bayesgui.topics.version_space.numbers import NumberResult, Reading
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.plots.tiles import Tile, Tiles
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_TITLE = "Which other numbers belong?"
_HINT = "Click a number to add or remove it · rings: the examples · shading: the chance it belongs"
_SIDE = game.SPACE.shape[0]
_LABELS = {divmod(index, _SIDE): str(index + 1) for index in range(game.LARGEST)}


class NumberPage(Page[Learned]):
    def __init__(self, model: PageModel[VersionSpaceSpec, Learned]) -> None:
        self._model = model
        self.maps = [Tiles(partial(self._describe, index), self._click) for index in range(2)]
        self._examples, self._titles = Rings("ink", 12), Tags()
        self.plot = Plot(_TITLE, *self.maps, self._examples, self._titles)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.plot.frame((-0.5, 2 * _SIDE + 0.5), (-0.5, _SIDE + 0.5), equal=True)
        self.concepts = Grid("Concepts")
        self._card = Card("Posterior", self.concepts, hint="Bold is MAP · hover for the likelihood")
        super().__init__(Card(_TITLE, self.plot, hint=_HINT), (self._card, 1))

    def draw(self, result: Learned, stepped: bool) -> None:
        assert isinstance(result, NumberResult)
        titles = []
        for index, (tiles, reading) in enumerate(zip(self.maps, result.readings, strict=True)):
            left = index * (_SIDE + 1)
            tiles.set(shaded(reading.belief.shares[result.layout()]), _LABELS, (left, 0))
            titles.append(Tag(left + (_SIDE - 1) / 2, _SIDE, reading.name, bold=True))
        self._titles.set(titles)
        seen = [tiles.centre(divmod(at, _SIDE)) for tiles in self.maps for at in result.seen()]
        self._examples.set(*np.array(seen, float).reshape(-1, 2).T)
        rows: list[list[Cell | str]] = [
            [
                Cell(game.NAMES[concept], tip=f"{game.SIZES[concept]:.0f} numbers"),
                *(_posterior(reading, concept) for reading in result.readings),
            ]
            for concept in result.standing
        ]
        self.concepts.set(["concept", "by size", "0/1"], rows)
        self._card.figure.setText(f"{len(rows)} of {len(game.NAMES)} fit")

    def _describe(self, index: int, tile: Tile) -> str:
        if isinstance(result := self._model.result, NumberResult):
            share = result.readings[index].belief.shares[result.layout()[tile]]
            return f"{_LABELS[tile]} belongs with probability {words.number(share)}"
        return ""

    def _click(self, tile: Tile) -> None:
        self._model.edit("Change examples", lambda s: numbers.with_click(s, int(_LABELS[tile])))


def _posterior(reading: Reading, concept: int) -> Cell:
    share = float(reading.posterior[concept])
    highest = " (ML)" * (concept in reading.likeliest)
    return Cell(
        words.number(share, 4 if share >= 0.01 else 2),
        tint=(palette.colour(0), 0.5 * share),
        bold=concept in reading.favourites,
        tip=f"Likelihood {words.number(reading.likelihood[concept])}{highest}",
    )
