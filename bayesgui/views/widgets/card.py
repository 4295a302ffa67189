"""The white panel with a title that everything on a tab sits in."""

import re

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.views import theme
from bayesgui.views.text import Line

_INSTRUCTION = re.compile(
    r"(click|drag|scroll|hover|type|choose|press|step to|point at) ", re.IGNORECASE
)
_REFITS = (QEvent.Type.Resize, QEvent.Type.LayoutRequest)


class Hint(Line):
    """Clauses between " · ". One that opens with a verb of the mouse or keys is an instruction."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, "muted")

    @property
    def caption(self) -> str:
        """The other clauses, which say how to read the plot and so hold on paper too."""
        clauses = self.text().strip().split(" · ")
        kept = " · ".join(clause for clause in clauses if not _INSTRUCTION.match(clause))
        return words.capitalised(kept)


class Card(QFrame):
    """`figure` is the headline number, right of the title; `hint` says what the mouse can do."""

    def __init__(self, title: str = "", *contents: QWidget, hint: str = "") -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.title, self.figure, self.hint = Line(title, "title"), Line(), Hint(hint)
        self.figure.setFont(theme.ui_font(tabular=True))
        self.figure.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.column, self.header = QVBoxLayout(self), QHBoxLayout()
        self.column.setContentsMargins(12, 9, 12, 10)
        self.column.setSpacing(4)
        self.column.addLayout(self.header)
        self.header.addWidget(self.title)
        self.header.addWidget(self.figure, 1)
        self.column.addWidget(self.hint)
        for widget, shown in ((self.title, title), (self.figure, title), (self.hint, hint)):
            if not shown:
                widget.hide()
        for content in contents:
            self.column.addWidget(content, 1)

    def prompt(self, text: str) -> None:
        """Say what the mouse can do in the headline's place, where a hint would cost a line."""
        self.figure.setText(text)
        self.figure.setProperty("aid", "hints")


class Scroller(QScrollArea):
    """Scrolls up and down only, and leaves the other keys to the transport."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


class Overflow(Scroller):
    """Its content fills it, and scrolls only when it can shrink no further.

    Qt's own resizing would keep wrapped text, and so all the rest, at its preferred height.
    """

    fitted = Signal()  # its size has changed, or what the content needs

    def __init__(self, content: QWidget) -> None:
        super().__init__(content)
        self.setWidgetResizable(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(300), theme.px(60))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in _REFITS and (content := self.widget()):
            self.fitted.emit()
            least, room = content.minimumSizeHint(), self.maximumViewportSize()
            if least.expandedTo(room) != room:
                room = self.viewport().size()  # less the scroll bars
            content.resize(room.expandedTo(least))
        return super().viewportEvent(event)


class Stack(QWidget):
    """Shows one child at a time. Unlike QStackedWidget, it needs no room for the others."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def show_only(self, child: QWidget) -> None:
        for other in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if other is not child:
                other.hide()
        if child.parent() is not self:
            self._layout.addWidget(child)
        child.show()


def settle_layouts() -> None:
    """Do now what the event loop would do next. A layout that changes may change its parent's."""
    for _ in range(6):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
