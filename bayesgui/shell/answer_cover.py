"""A cover for a tab's main card, while a scene asks a question that its plot would answer."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card


class AnswerCover(Card):
    def __init__(self, over: QWidget) -> None:
        sign = Label("Make your prediction, then press Page Down.", "muted")
        sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
        sign.setFont(theme.ui_font(16))
        super().__init__("", sign)
        self.setParent(over)
        self.setGeometry(over.rect())
        over.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False
