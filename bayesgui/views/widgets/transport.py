"""Reset, back, step, play, end and the timeline, for any topic whose result has one."""

from PySide6.QtCore import QLineF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QVBoxLayout, QWidget

from bayesgui.models.playback import Playback
from bayesgui.protocol import palette
from bayesgui.protocol.topic import Timeline
from bayesgui.views import theme
from bayesgui.views.text import Line
from bayesgui.views.widgets.inputs import Choice, button

LEAP = palette.colour(2)  # wherever a leap is marked
_HANDLE = 16  # the width of the slider's handle, as the style sheet draws it
_ROOMY = 570  # the width at which every button leaves the timeline room for its caption
_SPEEDS = {0.5: "½×", 1.0: "1×", 2.0: "2×", 5.0: "5×", 20.0: "20×"}


class _Slider(QSlider):
    """The timeline, with a tick under each step at which the run leapt."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.leaps: tuple[int, ...] = ()

    def show_leaps(self, leaps: tuple[int, ...]) -> None:
        if leaps != self.leaps:
            self.leaps = leaps
            self.setToolTip("Ticks mark where the run leapt ahead" if leaps else "")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.leaps:
            inset, top = theme.px(_HANDLE) / 2, self.height() / 2 + theme.px(4)
            pace = (self.width() - 2 * inset) / max(self.maximum(), 1)
            places = {round(inset + step * pace) for step in self.leaps}
            with QPainter(self) as painter:
                painter.setPen(theme.pen(LEAP, theme.px(1.4)))
                painter.drawLines([QLineF(x, top, x, top + theme.px(5)) for x in places])
        super().paintEvent(event)


class Transport(QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self.reset = button("Reset", playback.reset, tip="Back to the start (Home)")
        self.back = button("← Back", playback.back, tip="One step back (left arrow)")
        self.back.setAccessibleName("Back")
        self.forward = button("Step →", playback.forward, "primary", "One step on (right arrow)")
        self.forward.setMinimumWidth(theme.px(92))
        self.play = button("Play", playback.toggle, tip="Play or pause (space)")
        self.play.setFixedWidth(theme.px(60))
        self.finish = button("To end", playback.finish, tip="Run to the end (End)")
        self.speed = Choice("Speed")
        self.speed.show_value(_SPEEDS, 1.0)
        self.speed.setFixedWidth(theme.px(56))
        self.speed.chosen.connect(playback.set_speed)
        self.slider = _Slider()
        self.slider.setAccessibleName("Timeline")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(playback.go_to)
        self.caption = Line(look="muted")
        self.caption.setFont(theme.ui_font(12, tabular=True))

        timeline = QVBoxLayout()
        timeline.setSpacing(0)
        timeline.setContentsMargins(6, 0, 0, 0)
        timeline.addWidget(self.caption)
        timeline.addWidget(self.slider)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(5)
        self._buttons = (self.reset, self.back, self.forward, self.play, self.speed, self.finish)
        for widget in self._buttons:
            layout.addWidget(widget)
        layout.addLayout(timeline, 1)
        playback.playing_changed.connect(self._show_playing)

    def show_timeline(self, timeline: Timeline | None) -> None:
        self.setVisible(timeline is not None)
        if timeline is None:
            return
        self.forward.setText(f"{timeline.forward} →")
        self.caption.setText(timeline.caption)
        self.slider.show_leaps(timeline.leaps)
        for widget in (self.reset, self.back):
            widget.setEnabled(timeline.step > 0)
        for widget in (self.forward, self.finish):
            widget.setEnabled(not timeline.finished)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, timeline.last)
                self.slider.setValue(timeline.step)

    def hide_buttons(self) -> None:
        for widget in self._buttons:
            widget.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = self.width() >= theme.px(_ROOMY)
        self.back.setText("← Back" if roomy else "←")
        self.speed.setVisible(roomy and not self.play.isHidden())

    def _show_playing(self) -> None:
        self.play.setText("Pause" if self._playback.playing else "Play")
