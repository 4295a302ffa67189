"""The scene's title and note, above the tab."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.models.lesson import LessonModel
from bayesgui.views import theme
from bayesgui.views.widgets.inputs import Choice, button, row
from bayesgui.views.widgets.prose import Prose


class LessonStrip(QFrame):
    def __init__(self, model: LessonModel) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._model = model
        self.scenes, self.note = Choice("Scene"), Prose("Scene's note")
        self._back = button("←", model.previous, tip="Back (Page Up)")
        self._back.setAccessibleName("Previous scene")
        self._restore = button("Put back", model.restore, tip="Put this scene back as it was saved")
        self._next = button("Next →", model.next, tip="The next step, or scene (Page Down)")
        self._steering = QWidget()
        column = QVBoxLayout(self._steering)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.scenes)
        column.addWidget(row(self._back, self._restore, self._next, spacing=4))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 3, 8, 3)
        layout.setSpacing(18)
        layout.addWidget(self._steering)
        layout.addWidget(self.note, 1)
        self.scenes.chosen.connect(model.go_to)
        self.note.document().documentLayout().documentSizeChanged.connect(self._fit)
        model.changed.connect(self.refresh)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def refresh(self) -> None:
        model, scene = self._model, self._model.scene
        self.setVisible(bool(model.scenes))
        self.scenes.setPlaceholderText(f"A lesson of {words.counted(len(model.scenes), 'scene')}")
        self.scenes.show_value(
            {place: f"{place + 1}. {each.title}" for place, each in enumerate(model.scenes)},
            model.place,
        )
        note = model.note if scene else "Press Page Down to begin."
        if scene and scene.beats[0].pose.board and (model.place, model.beat) == (0, 0):
            note += "\n\nPage Down goes on, and Page Up goes back."
        self.note.show_markdown(note)
        self._next.setText("Reveal" if model.reveals else "Next →")
        self._next.setEnabled(not model.at_end)
        self._back.setEnabled(bool(model.place or (scene and len(scene.beats) > 2 and model.beat)))
        self._restore.setEnabled(scene is not None)

    def _fit(self) -> None:
        """One height for most notes, so that the plots hold still; a long one gets more."""
        wanted = round(self.note.document().size().height()) + 10
        self.setFixedHeight(min(max(wanted, theme.px(84)), theme.px(120)))
        self._steering.setFixedWidth(theme.px(232))
