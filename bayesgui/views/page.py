"""The cards and plots that draw one mode's results."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bayesgui.protocol.pose import SOLVED, Pose
from bayesgui.protocol.topic import R
from bayesgui.views import theme
from bayesgui.views.plots.layer import Layer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card, Overflow, Stack
from bayesgui.views.widgets.grid import Grid

if TYPE_CHECKING:
    from bayesgui.views.widgets.problem import Asides

GAP = 8
_SIDE_WIDTH, _MAIN_WIDTH = 328, 540  # which a wider side must leave it
_UNLIMITED = 2**24 - 1  # Qt's maximum size for a widget that has none
_SIDE_SHARE, _GIVENS_SHARE, _BOARD_SHARE = 0.3, 0.38, 0.46  # of the page's width

Part = Layer | QWidget


class Page(QWidget, Generic[R]):
    """The plots of a tab, or of one of its modes: a main card, and others on its right.

    While the answers are hidden the main card keeps only its `givens`, so whatever is added to a
    page is safe until it is listed there. If the pose keeps the fit, only the `secrets` go.
    """

    lists_rows = False  # beside the problem, since the main card's givens do not show them
    own_tables: tuple[str, ...] = ()  # the problem's tables that those givens do show
    side_layout = QVBoxLayout

    def __init__(self, main: Card, *side: Card | tuple[Card, int]) -> None:
        """A card in `side` takes only the height it needs, unless it comes with a stretch."""
        super().__init__()
        self.main, self.pose = main, SOLVED
        self.givens: list[Part] = [main.stacks, main.points] if isinstance(main, Canvas) else []
        self.secrets: list[Part] = []
        self._concealed: list[Part] = []
        self.has_side, self._folded = True, False  # a pose may leave nothing for the side
        self._side, self._support = Stack(), QWidget()
        self._side.show_only(self._support)
        self._beside: QWidget = self._side  # or what scrolls it
        self._cramped = False
        self.side = self.side_layout(self._support)
        self.side.setContentsMargins(0, 0, 0, 0)
        self.side.setSpacing(GAP)
        for entry in side:
            self.side.addWidget(*(entry if isinstance(entry, tuple) else (entry, 0)))
        self._layout = layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        layout.addWidget(main, 1)
        layout.addWidget(self._side)

    @property
    def bare(self) -> bool:
        """Whether `draw` must leave the fit out of the layers that are among the `givens`."""
        return self.pose.hidden and self.pose.bare

    def draw(self, result: R, stepped: bool) -> None:
        """Show `result`. `stepped` says that it is one step from the last, and worth animating."""
        raise NotImplementedError

    def present(self, result: R, stepped: bool, pose: Pose) -> None:
        """Draw the result under its report's question, and conceal what the pose hides."""
        before, self.pose = self.pose, pose
        if before != SOLVED:  # first, or the window would grow to hold them with the rest
            self._asides.withdraw()
        while self._concealed:
            _show(self._concealed.pop(), True)
        self.main.title.setText(result.report.question)
        if pose.hidden != before.hidden:
            self.hide_answers(pose.hidden)
        self.draw(result, stepped and not pose.hidden)
        if pose != SOLVED or before != SOLVED:
            self._pose(result)

    def hide_answers(self, hidden: bool) -> None:
        """Tell the layers that draw both givens and answers which to draw."""

    def fold_side(self, folded: bool) -> None:
        self._folded = folded
        self._beside.setVisible(self.has_side and not folded)

    def cramp(self, cramped: bool) -> None:
        """In a short page, tables close up, and a main card of several parts drops its hint."""
        if not (cramped or self._cramped):
            return
        self._cramped, main = cramped, self.main
        for grid in self.findChildren(Grid):
            grid.tighten(cramped)
        parts = (*main.findChildren(Plot), *main.findChildren(Grid))
        crowded = cramped and sum(part.isVisibleTo(main) for part in parts) > 1
        main.hint.setMaximumHeight(0 if crowded else _UNLIMITED)  # a pose may show or hide it

    @property
    def side_height(self) -> int:
        """The least at which the side cards do not scroll."""
        return 0 if self._beside.isHidden() else self._side.minimumSizeHint().height()

    def scroll_side(self) -> None:
        """From now on side cards that do not fit scroll, and leave the main card where it is."""
        if self._beside is self._side:
            self._layout.removeWidget(self._side)
            self._side.setMinimumWidth(0)
            self._side.setMaximumWidth(_UNLIMITED)
            self._beside = Overflow(self._side)
            self._layout.addWidget(self._beside)
            self._fit_side()

    def plots(self) -> list[Plot]:
        """Return those that the pose leaves, the main one first, even if the side is folded."""
        parts = (self.main, self._side) if self.has_side else (self.main,)
        return [p for part in parts for p in part.findChildren(Plot) if p.isVisibleTo(part)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()

    @cached_property
    def _asides(self) -> "Asides":
        from bayesgui.views.widgets.problem import Asides

        return Asides(self.main)

    def _pose(self, result: R) -> None:
        pose, plots = self.pose, self.main.findChildren(Plot)
        for plot in plots:
            plot.mouse.quiet = pose.hidden
        kept = [plot for plot in plots if any(layer in self.givens for layer in plot.layers)]
        unwanted: list[Part] = [*self.secrets, self.main.figure] if pose.hidden else []
        if self.bare:
            layers = (layer for plot in kept for layer in plot.layers)
            unwanted += [layer for layer in layers if layer not in self.givens]
            widgets = [part for part in self.givens if isinstance(part, QWidget)]
            unwanted += _others(self.main, [self.main.title, *kept, *widgets])
        self._concealed = [part for part in dict.fromkeys(unwanted) if _on_show(part)]
        for part in self._concealed:
            _show(part, False)
        empty = self.bare and not any(plot.isVisibleTo(self.main) for plot in kept)
        aside = self._asides.show(result, pose, empty, self.lists_rows, self.own_tables)
        self._side.show_only(aside or self._support)
        self.has_side = aside is not None or not pose.hidden
        self.fold_side(self._folded)
        self._fit_side()

    def _fit_side(self) -> None:
        pose = self.pose
        share = _BOARD_SHARE if pose.board else _GIVENS_SHARE if pose.hidden else _SIDE_SHARE
        width = min(round(share * self.width()), self.width() - theme.px(_MAIN_WIDTH))
        self._beside.setFixedWidth(max(width, theme.px(_SIDE_WIDTH)))


def _others(parent: QWidget, kept: list[QWidget]) -> Iterator[QWidget]:
    """Yield the largest widgets within `parent` that hold none of those kept."""
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if not any(map(child.isAncestorOf, kept)):
            yield child
        elif child not in kept:
            yield from _others(child, kept)


def _on_show(part: Part) -> bool:
    return (
        part.visible if isinstance(part, Layer) else part.isVisibleTo(part.parentWidget() or part)
    )


def _show(part: Part, shown: bool) -> None:
    if isinstance(part, Layer):
        part.set_visible(shown)
    else:
        part.setVisible(shown)
