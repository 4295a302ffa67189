"""A tab's modes, all in view and each by its name."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from bayesgui.views import theme
from bayesgui.views.text import face
from bayesgui.views.widgets.inputs import button

_PIXELS, _PADDING = 12, 10
_WIDTH = 217  # what the panel of controls leaves when it has a scroll bar


class Modes(QFrame):
    """The buttons keep their order, and wrap as the words of a paragraph do."""

    chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.setAccessibleName("Mode")
        self.setProperty("look", "modes")
        self.buttons: dict[str, QPushButton] = {}
        lines, group, room = QVBoxLayout(self), QButtonGroup(self), 0
        lines.setContentsMargins(1, 1, 1, 1)
        lines.setSpacing(0)
        for key, title in titles.items():
            width = round(face(_PIXELS).width(title)) + _PADDING
            if width > room:
                line, room = QHBoxLayout(), _WIDTH
                lines.addLayout(line)
            room -= width
            self.buttons[key] = made = self._button(key, title)
            group.addButton(made)
            line.addWidget(made, width)

    def show_mode(self, key: str) -> None:
        self.buttons[key].setChecked(True)

    def _button(self, key: str, title: str) -> QPushButton:
        made = button(title, lambda: self.chosen.emit(key), "mode")
        made.setCheckable(True)
        made.setFont(theme.ui_font(_PIXELS))
        made.setMinimumWidth(1)
        return made
