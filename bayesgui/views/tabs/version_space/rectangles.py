"""Points on a grid, with S, G and the map of votes."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt

from bayesgui import words
from bayesgui.maths.version_space.spaces import Rectangle
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.version_space import rectangles
from bayesgui.topics.version_space.rectangles import QUESTION, RectangleResult
from bayesgui.topics.version_space.results import shaded
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key
from bayesgui.views.plots.layer import Drag, Point, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.plots.tiles import Tile, Tiles
from bayesgui.views.tabs.version_space.lattice import GENERAL, SPECIFIC
from bayesgui.views.tabs.version_space.sizes import SizeCard
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import Segments

_HINT = "Click to add or remove a point, or drag one · shading: the vote · rings: best to ask about"
_TOOLS = {True: "Add +", False: f"Add {words.MINUS}"}
_MOST_LABELLED = 13  # squares along a side


class RectanglePage(Page[RectangleResult]):
    def __init__(self, model: PageModel[VersionSpaceSpec, RectangleResult]) -> None:
        self._model = model
        self.tiles, self._outlines = Tiles(self._describe, self._click_tile), Curves()
        self._best, self._conflict = Rings("ink", 13), Rings("warning", 15)
        self.points = _Points(self._drag, self._click_point)
        self._outlines.keys = [Key("S", SPECIFIC), Key("G", GENERAL)]
        self.plot = Plot(
            QUESTION, self.tiles, self._outlines, self._best, self._conflict, self.points
        )
        self.plot.set_axes(Axis("x", whole=True, least=0), Axis("y", whole=True, least=0))
        main = Card(QUESTION, self.plot, hint=_HINT)
        self.tools = Segments(_TOOLS)
        self.tools.show_value(True)
        main.header.addWidget(self.tools)
        self.sizes, self.boundaries = SizeCard(model), Grid("S and G", left=3, most_rows=5)
        self._boundary_card = Card("S and G", self.boundaries)
        super().__init__(main, (self.sizes, 1), self._boundary_card)
        self.givens += [self.tiles, self.points]
        self.secrets += [self._best]

    def draw(self, result: RectangleResult, stepped: bool) -> None:
        spec, posterior, layout = result.spec, result.posterior, result.layout()
        votes = np.nan_to_num(posterior.predictive[layout]) * (not self.bare)
        labels = {}
        if spec.grid < _MOST_LABELLED and posterior.total:
            labels = {
                (row, column): result.brief_vote(layout[row, column])
                for row, column in np.argwhere(
                    votes >= (0.005 if spec.noise else 0) + 1e-9
                ).tolist()
            }
        self.tiles.set(shaded(votes), labels)
        self._outlines.set(
            [
                # Members of G that share an edge are set slightly apart.
                *(_outline(h, 0.5 - 0.04 * (i % 3), GENERAL) for i, h in enumerate(result.general)),
                *([_outline(result.specific, 0.38, SPECIFIC)] if result.specific else []),
            ]
        )
        points = np.array(spec.points[: result.step], float).reshape(-1, 3)
        self.points.set(
            points[:, :2],
            [palette.colour(int(not positive)) for positive in points[:, 2]],
            ["+" if positive else words.MINUS for positive in points[:, 2]],
        )
        self._best.set(*np.array(np.divmod(result.best, spec.grid + 1), float))
        self._conflict.set(*points[list(result.conflict), :2].T)
        margin = max(0.5, spec.grid / 14)  # room for a point on the edge
        self.plot.frame((-margin, spec.grid + margin), (-margin, spec.grid + margin))
        self.sizes.show_result(result, stepped)

        headings = {"boundary": "", "across": "across", "up": "up"}
        self.boundaries.show_listing(result.report.table("S and G"), headings, _dress)
        found = f"{len(result.general):,} in G{'' if result.specific else ', no S yet'}"
        self._boundary_card.figure.setText(found if result.general else "no rectangle fits")

    def _describe(self, tile: Tile) -> str:
        result = self._model.result
        instance = int(result.layout()[tile])
        return f"{result.instance_name(instance)}\n{result.vote(instance)}"

    def _click_tile(self, tile: Tile) -> None:
        (x, y), positive = self.tiles.centre(tile), self.tools.buttons[True].isChecked()
        self._model.edit("Change points", lambda spec: rectangles.with_click(spec, x, y, positive))

    def _click_point(self, index: int) -> None:
        self._model.edit("Remove point", lambda s: rectangles.with_click(s, *s.points[index]))

    def _drag(self, index: int, to: Point) -> None:
        x, y = (min(max(round(value), 0), self._model.live.spec.grid) for value in to)
        self._model.edit("Move point", lambda s: rectangles.with_point_at(s, index, x, y), True)


class _Points(Handles):
    """Handles that also answer a click."""

    def __init__(
        self, dragged: Callable[[int, Point], None], clicked: Callable[[int], None]
    ) -> None:
        super().__init__(dragged, hint="Drag to move, click to remove")
        self._clicked = clicked
        self._pressed: int | None = None

    def grab(self, view: View, position: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        drag, self._pressed = super().grab(view, position, keys), self._under(view, position)

        def move(view: View, to: QPointF) -> None:
            if drag and (self._pressed is None or (to - position).manhattanLength() > 4):
                self._pressed = None
                drag(view, to)

        return move if drag else None

    def release(self, view: View) -> None:
        if self._pressed is not None:
            self._clicked(self._pressed)


def _dress(row: int, column: str, cell: Cell) -> Cell:
    colour = SPECIFIC if cell.text == "S" else GENERAL
    return Cell(cell.text, symbol=(2, colour)) if column == "boundary" else cell


def _outline(rectangle: Rectangle, margin: float, colour: str) -> Curve:
    left, right, bottom, top = np.array(rectangle) + margin * np.array([-1, 1, -1, 1])
    x, y = np.array([left, right, right, left, left]), np.array([bottom, bottom, top, top, bottom])
    return Curve(x, y, colour, 2.5 if colour == SPECIFIC else 2)
