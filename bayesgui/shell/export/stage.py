"""A tab that is laid out but never seen, to export from without disturbing the real one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from bayesgui.documents.document import Document
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.protocol.pose import SOLVED, Pose
from bayesgui.protocol.topic import Result
from bayesgui.shell.export.style import PRINT, Style
from bayesgui.shell.tabs import build_tab
from bayesgui.views import theme
from bayesgui.views.ancestors import enclosing
from bayesgui.views.frame import AnyTab
from bayesgui.views.page import GAP
from bayesgui.views.widgets.card import Card, Hint, Scroller, settle_layouts
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import Choice, Segments

# The main card with the supporting ones, the main card alone, or only its plots.
Part = Literal["page", "card", "plots"]

# A figure's type shrinks a little to show a table's last rows, and further to lose nothing unsaid.
_GROWTHS = (1.0, 1.1, 1.2, 1.3)
_FURTHER = (*_GROWTHS, 1.5, 1.75, 2.0, 2.5)


class Stage:
    """It only draws: results are handed to it. Use it on the GUI thread, and close it.

    One that is `moving` keeps the timeline, which says how far an animation has got.
    """

    @theme.plain_digits()
    def __init__(
        self, document: Document, topic: str, style: Style = PRINT, moving: bool = False
    ) -> None:
        self._document, self._topic, self._style = document, topic, style
        self._model, self._runner = DocumentModel(), Runner(synchronous=True)
        self._model.reset(document)
        self._put_away: list[QWidget] = []
        self._size: QSize | None = None  # of the whole tab, if that is the figure
        self.tab: AnyTab = build_tab(topic, self._model, self._runner)
        self._window = QWidget()  # in which the tab can take any size, unknown to the desktop
        self._window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.tab.setParent(self._window)
        self.tab.setContentsMargins(GAP, GAP, GAP, GAP)
        if "controls" in style.omitted:
            self.tab.tuck_controls(True)
            self.tab.transport.hide_buttons()
            self.tab.transport.slider.setVisible(moving)
            self.tab.working.copy.hide()

    def fit_tab(self, shape: QSize) -> None:
        """Give the tab this shape, at the least size that has room for all of it."""
        width, height = (1280, 660) if "controls" in self._style.kept else (1024, 600)
        least = QSize(theme.px(width), theme.px(height))
        self._size = shape.scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
        self._resize(self._size)

    @theme.plain_digits()
    def show(
        self, result: Result[Any], pose: Pose = SOLVED, document: Document | None = None
    ) -> None:
        """Draw a result, perhaps with another `document`, whose tab has its spec."""
        while self._put_away:
            self._put_away.pop().show()
        model, omitted = self.tab.model, self._style.omitted
        if "hints" in omitted:
            result = _without_hints(result)
        model.topic = replace(
            model.topic,
            modes=[replace(mode, solve=lambda *_: result) for mode in model.topic.modes],
        )
        self._model.reset(document or self._document.with_spec(self._topic, result.spec))
        self._window.show()
        self.tab.take_pose(pose)
        if page := self.tab.page:
            if self._style.title is not None:
                page.main.title.setText(self._style.title)
            if "hints" in omitted:
                self._drop_hints(page)
            if "controls" in omitted:
                self._drop_controls(page)
        self._settle()
        if self._size and "controls" in omitted and self._loses_words():
            self._grow(self._size, _FURTHER, self._loses_words)

    def isolate(self, part: Part, size: QSize) -> QWidget:
        """Put away all else, and return that part at this size, or larger if it needs to be."""
        tab, page = self.tab, self.tab.page
        assert page is not None
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        others = [tab.notices, *tab.findChildren(QWidget, options=direct)]
        if part != "page":
            others += page.findChildren(QWidget, options=direct)
        if part == "plots":
            others += [page.main.title, *page.main.findChildren(Grid)]
        for widget in others:
            if not widget.isAncestorOf(page.main):
                self._hide(widget)
        tab.setContentsMargins(0, 0, 0, 0)
        size = size * theme.zoom()
        whole = self._grow(size, _GROWTHS, lambda: self._loses_words() or self._loses_cells())
        if not (whole or self.cuts_givens()):  # whose tables are better set on their own
            self._grow(size, _FURTHER, self._loses_words)
        return page

    def cuts_givens(self) -> bool:
        """Say whether any of the problem's own tables is cut short. The data's rows may be."""
        grids = (grid for grid in self.tab.findChildren(Grid) if grid.isVisible())
        return any(grid.left_out and grid.accessibleName() != "The data" for grid in grids)

    def close(self) -> None:
        self._window.close()
        self._runner.close()
        for part in (self._window, self._model, self._runner):
            part.deleteLater()

    def _grow(self, size: QSize, growths: Sequence[float], cut: Callable[[], bool]) -> bool:
        """Take the first growth at which nothing is `cut`, and say if there was one."""
        page = self.tab.page or self.tab
        for growth in (*growths, 1.0):
            self._resize(size * growth)  # first, since the side's width follows the page's
            least = page.minimumSizeHint().expandedTo(size * growth)
            self._resize(size.scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding))
            if not cut():
                return True
        return False

    def _loses_cells(self) -> bool:
        return any(grid.isVisible() and grid.left_out for grid in self.tab.findChildren(Grid))

    def _loses_words(self) -> bool:
        """Say whether text is scrolled out of sight, or a table has no row and line to say so."""
        for area in filter(Scroller.isVisible, self.tab.findChildren(Scroller)):
            needs: dict[QWidget, int] = {each: each.height() for each in area.findChildren(QLabel)}
            for grid in area.findChildren(Grid):
                needs[grid.viewport()] = grid.rowHeight(0) + grid.rowHeight(1)
            for part, needed in needs.items():
                if part.isVisible() and part.visibleRegion().boundingRect().height() < needed:
                    return True
        return False

    @theme.plain_digits()
    def _resize(self, size: QSize) -> None:
        self._window.resize(size)
        self.tab.setFixedSize(size)
        self._settle()

    def _settle(self) -> None:
        settle_layouts()
        if self.tab.page and "controls" in self._style.omitted:
            for area in self.tab.findChildren(Scroller):
                area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            settle_layouts()
            for grid in self.tab.page.findChildren(Grid):  # some refill as their width changes
                grid.drop_controls()

    def _drop_hints(self, page: QWidget) -> None:
        for hint in page.findChildren(Hint):
            hint.setText(hint.caption)
            if not hint.text() or not self._style.legend:
                self._hide(hint)
        for card in page.findChildren(Card):
            if card.figure.property("aid"):
                card.figure.clear()

    def _drop_controls(self, page: QWidget) -> None:
        for widget in (*page.findChildren(Segments), *page.findChildren(QPushButton)):
            self._hide(widget)
        for choice in page.findChildren(Choice):
            card = enclosing(choice, Card)
            if card and card.header.indexOf(choice) == 0:  # it stands for the card's title
                card.title.setText(choice.currentText())
                card.title.show()
                self._hide(choice)

    def _hide(self, widget: QWidget) -> None:
        if not widget.isHidden():
            widget.hide()
            self._put_away.append(widget)


def _without_hints(result: Result[Any]) -> Result[Any]:
    """Return the result without its advice on what to click or choose."""
    notices = tuple(replace(notice, advice="") for notice in result.notices)
    return replace(result, working=replace(result.working, hint=""), notices=notices)
