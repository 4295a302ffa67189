"""A lesson's board: definitions, or a derivation that grows a line at a time."""

from PySide6.QtGui import QResizeEvent

from bayesgui.views.widgets.prose import Prose

_SIZES = ((16, 13), (15, 10), (14, 8), (13, 6), (12, 4))  # of type, and between paragraphs


class Board(Prose):
    """Its type is the largest at which it all fits. Failing that, a new line scrolls into view."""

    def __init__(self) -> None:
        super().__init__("Board", *_SIZES[0])
        self._grown = False
        self._fitted: object = None  # the text and the size for which the type was chosen
        self.verticalScrollBar().rangeChanged.connect(self._follow)

    def show_markdown(self, markdown: str) -> None:
        if markdown != self._markdown:
            opening = self._markdown.partition("\n")[0]
            self._grown = bool(opening) and markdown.startswith(opening)
            self._markdown = markdown
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        room = self.maximumViewportSize()
        if self._fitted == (self._markdown, room):
            return
        self._fitted = self._markdown, room
        for size in _SIZES:
            self._pixels, self._spacing = size
            self._lay_out()
            self.document().setTextWidth(room.width())
            if self.document().size().toSize().expandedTo(room) == room:
                break
        self.document().setTextWidth(self.viewport().width())
        self._follow()

    def _follow(self) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.maximum() if self._grown else 0)
