"""Moving along any topic's timeline."""

from PySide6.QtCore import QObject, QTimer, Signal

from bayesgui.models.topic import AnyModel
from bayesgui.protocol.topic import Timeline

_STEP_MS = 500  # at normal speed


class Playback(QObject):
    playing_changed = Signal()

    def __init__(self, model: AnyModel) -> None:
        super().__init__(model)
        self._model = model
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._tick)
        self._played_to: object = None
        self.held = False  # while the mouse has hold of something on a plot
        model.spec_changed.connect(self._pause_for_edits)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def timeline(self) -> Timeline | None:
        return self._model.result.timeline if self._model.result else None

    def set_speed(self, speed: float) -> None:
        self._timer.setInterval(round(_STEP_MS / speed))

    def go_to(self, step: int) -> None:
        model = self._model
        if self.timeline:
            model.edit("Step", lambda spec: model.topic.go_to(spec, max(step, 0)), merge=True)

    def forward(self) -> None:
        if not self._at_end():
            self.go_to(self._position() + 1)

    def back(self) -> None:
        self.go_to(self._position() - 1)

    def reset(self) -> None:
        self.pause()
        self.go_to(0)

    def finish(self) -> None:
        self.pause()
        if self.timeline and not self._at_end():
            self._model.run("Run to the end", self._model.topic.at_end)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        elif self.timeline:
            if self._at_end():
                self.go_to(0)
            else:
                self.forward()
            self._played_to = self._model.spec
            self._timer.start()
            self.playing_changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.playing_changed.emit()

    def _at_end(self) -> bool:
        timeline, result = self.timeline, self._model.result
        if not timeline or not result:
            return True
        return timeline.finished and self._model.spec.step >= result.spec.step

    def _position(self) -> int:
        """The spec's step, so that no quick key press is lost, unless the run ended before it."""
        timeline = self.timeline
        return timeline.step if timeline and self._at_end() else int(self._model.spec.step)

    def _tick(self) -> None:
        if not self._model.busy and not self.held:
            self._played_to = None
            self.forward()
            self._played_to = self._model.spec
        if self._at_end():
            self.pause()

    def _pause_for_edits(self) -> None:
        if self._played_to not in (None, self._model.spec):
            self.pause()
