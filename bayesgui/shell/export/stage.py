"""A tab that is laid out but never seen, to export from without disturbing the real one."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt

from bayesgui.documents.document import Document
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.protocol.topic import Result
from bayesgui.shell.tabs import build_tab
from bayesgui.views import theme
from bayesgui.views.frame import AnyTab
from bayesgui.views.page import GAP
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import settle_layouts


class Stage:
    """It only draws: results are handed to it. Use it on the GUI thread, and close it."""

    def __init__(self, document: Document, topic: str, shape: QSize, controls: bool) -> None:
        self._document, self._topic = document, topic
        self._model, self._runner = DocumentModel(), Runner(synchronous=True)
        self._model.reset(document)
        self.tab: AnyTab = build_tab(topic, self._model, self._runner)
        self.tab.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.tab.setAutoFillBackground(True)
        self.tab.setContentsMargins(GAP, GAP, GAP, GAP)
        self.tab.tuck_controls(not controls)
        self.tab.transport.hide_buttons()
        self.tab.working.copy.hide()
        least = QSize(theme.px(1280 if controls else 1024), theme.px(660 if controls else 600))
        self.tab.setFixedSize(shape.scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding))

    def show(self, result: Result[Any]) -> None:
        model = self.tab.model
        model.topic = replace(
            model.topic,
            modes=[replace(mode, solve=lambda *_: result) for mode in model.topic.modes],
        )
        self._model.reset(self._document.with_spec(self._topic, result.spec))
        self.tab.show()
        for canvas in self.tab.findChildren(Canvas):
            canvas.tools.hide()
        settle_layouts()

    def close(self) -> None:
        self.tab.close()
        self._runner.close()
        for part in (self.tab, self._model, self._runner):
            part.deleteLater()
