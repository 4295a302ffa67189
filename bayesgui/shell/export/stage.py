"""A tab that is laid out but never seen, to export from without disturbing the real one."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from bayesgui.documents.document import Document
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.protocol.topic import Result
from bayesgui.shell.export.style import PRINT, Style
from bayesgui.shell.tabs import build_tab
from bayesgui.views import theme
from bayesgui.views.ancestors import enclosing
from bayesgui.views.frame import AnyTab
from bayesgui.views.page import GAP
from bayesgui.views.widgets.card import Card, Hint, settle_layouts
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import Choice, Segments


class Stage:
    """It only draws: results are handed to it. Use it on the GUI thread, and close it.

    One that is `moving` keeps the timeline, which says how far an animation has got.
    """

    def __init__(
        self, document: Document, topic: str, style: Style = PRINT, moving: bool = False
    ) -> None:
        self._document, self._topic, self._style = document, topic, style
        self._model, self._runner = DocumentModel(), Runner(synchronous=True)
        self._model.reset(document)
        self._put_away: list[QWidget] = []
        self.tab: AnyTab = build_tab(topic, self._model, self._runner)
        self.tab.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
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
        self.tab.setFixedSize(shape.scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding))

    def show(self, result: Result[Any], document: Document | None = None) -> None:
        """Draw a result, perhaps on the tables of a `document`."""
        while self._put_away:
            self._put_away.pop().show()
        model, omitted = self.tab.model, self._style.omitted
        if "hints" in omitted:
            result = _without_hints(result)
        model.topic = replace(
            model.topic,
            modes=[replace(mode, solve=lambda *_: result) for mode in model.topic.modes],
        )
        self._model.reset((document or self._document).with_spec(self._topic, result.spec))
        self.tab.show()
        if page := self.tab.page:
            if self._style.title is not None:
                page.main.title.setText(self._style.title)
            if "hints" in omitted:
                self._drop_hints(page)
            if "controls" in omitted:
                self._drop_controls(page)
        settle_layouts()

    def close(self) -> None:
        self.tab.close()
        self._runner.close()
        for part in (self.tab, self._model, self._runner):
            part.deleteLater()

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
        for grid in page.findChildren(Grid):
            grid.drop_controls()

    def _hide(self, widget: QWidget) -> None:
        if not widget.isHidden():
            widget.hide()
            self._put_away.append(widget)


def _without_hints(result: Result[Any]) -> Result[Any]:
    """Return the result without its advice on what to click or choose."""
    notices = tuple(replace(notice, advice="") for notice in result.notices)
    return replace(result, working=replace(result.working, hint=""), notices=notices)
