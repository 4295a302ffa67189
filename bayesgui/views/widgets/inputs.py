"""Small input widgets. They signal only what the user did, never what they were told to show.

None takes the focus on a click unless it needs typing, so the arrow keys keep stepping.
"""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from bayesgui.views import theme
from bayesgui.views.text import elided, literal, tooltip

Options = Mapping[Any, str]  # each value, and how it reads


def button(text: str, action: Callable[[], object], look: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("look", look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: action())
    return made


def row(*widgets: QWidget, spacing: int = 6) -> QWidget:
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


def typed_field(name: str, text: str) -> QLineEdit:
    """A dialog's field, which is read when the dialog is accepted."""
    field = QLineEdit(text)
    field.setAccessibleName(name)
    return field


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(24)
        self._delegate = QStyledItemDelegate(self)
        self._options: list[tuple[Any, str]] = []
        self.activated.connect(lambda index: self.chosen.emit(self._options[index][0]))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def show_value(self, options: Options, value: Any, tips: Options | None = None) -> None:
        if list(options.items()) != self._options:
            self._options = list(options.items())
            self.clear()
            self.addItems([" ".join(text.split()) for text in options.values()])
            for index, key in enumerate(options if tips else ()):
                self.setItemData(
                    index, tooltip((tips or {}).get(key, "")), Qt.ItemDataRole.ToolTipRole
                )
        self.setCurrentIndex(list(options).index(value) if value in options else -1)

    def showPopup(self) -> None:
        self.setItemDelegate(self._delegate)  # not sooner, since this builds the list
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 28, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change the model

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.currentText() or self.placeholderText()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            area = QRect(theme.px(8), 0, self.width() - theme.px(27), self.height())
            text = elided(self.fontMetrics(), text, area.width())
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class Segments(QWidget):
    """A few choices side by side, such as a tab's modes or a plot's tools."""

    chosen = Signal(object)

    def __init__(self, options: Options, tips: Options | None = None) -> None:
        super().__init__()
        layout, group = QHBoxLayout(self), QButtonGroup(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        self.buttons: dict[Hashable, QPushButton] = {}
        for value, text in options.items():
            self.buttons[value] = made = self._segment(value, text, (tips or {}).get(value, ""))
            group.addButton(made)
            layout.addWidget(made)

    def show_value(self, value: Hashable) -> None:
        self.buttons[value].setChecked(True)

    def _segment(self, value: Hashable, text: str, tip: str) -> QPushButton:
        made = button(text, lambda: self.chosen.emit(value), "segment", tip)
        made.setCheckable(True)
        return made


class Entry(QLineEdit):
    entered = Signal(str)

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self._shown = ""
        self.editingFinished.connect(self.commit)

    def show_value(self, text: str) -> None:
        """Leaves alone what the user is in the middle of typing."""
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)

    def sizeHint(self) -> QSize:
        return QSize(60, super().sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.clearFocus()
            event.accept()  # or it would also close a dialog

    def commit(self) -> None:
        typed = self.text()
        if typed != self._shown:
            self.setText(self._shown)  # until the edit is accepted and shown
            self.entered.emit(typed)


class Slider(QSlider):
    """A slider over real numbers, evenly or by their logarithms."""

    slid = Signal(float)
    _NOTCHES = 1000

    def __init__(self, name: str, low: float, high: float, log: bool = False) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setRange(0, self._NOTCHES)
        self.setSingleStep(10)
        self.setPageStep(100)
        self._low, self._high, self._log = low, high, log
        self.valueChanged.connect(self._slide)

    def set_ends(self, low: float, high: float) -> None:
        self._low, self._high = low, high

    def show_value(self, value: float) -> None:
        if not self.isSliderDown():
            scale: Callable[[float], float] = math.log if self._log else float
            low, high = scale(self._low), scale(self._high)
            share = (scale(min(max(value, self._low), self._high)) - low) / (high - low)
            with QSignalBlocker(self):
                self.setValue(round(share * self._NOTCHES))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _slide(self, notch: int) -> None:
        share, low, high = notch / self._NOTCHES, self._low, self._high
        if share == 1:
            value = high
        elif self._log:
            value = float(f"{low * (high / low) ** share:.3g}")
        else:
            value = round(low + (high - low) * share, 2 - math.floor(math.log10(high - low) - 0.3))
        self.slid.emit(min(max(value, low), high))
