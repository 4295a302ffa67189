"""Reordering, retitling, annotating and deleting scenes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from bayesgui import catalogue
from bayesgui.protocol.scene import Asking, Scene
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import Choice, button, row, typed_field
from bayesgui.views.widgets.prose import Prose

_ASKING: dict[Asking, str] = {
    None: "While asking, show the main plot as it is",
    0: "While asking, go back to the first step",
    "data": "While asking, show the data without the fit",
}


class LessonEditor(QDialog):
    """`current` is the view behind the dialog, which a scene can be set to."""

    changed = Signal()

    def __init__(
        self,
        parent: QWidget,
        scenes: Sequence[Scene],
        place: int,
        current: Scene,
        confirm: Callable[[str], bool],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lesson")
        self.resize(900, 540)
        self.scenes, self._given = list(scenes), list(scenes)
        self._confirm = confirm
        self.list, self.title, self.note = QListWidget(), typed_field("Title", ""), QPlainTextEdit()
        self.list.setAccessibleName("Scenes")
        self.note.setAccessibleName("Note")
        self.note.setTabChangesFocus(True)
        self.note.setPlaceholderText(
            "What should the class predict?\n---\nThe answer, such as $P(h \\mid D) = 0.21$."
        )
        self._preview, self.asking = Prose("Preview"), Choice("While asking")
        order = Card("Scenes", self.list)
        order.setFixedWidth(320)
        order.column.addWidget(
            row(
                button("Move up", lambda: self._move(-1)),
                button("Move down", lambda: self._move(1)),
                button("Delete", self._delete),
            )
        )
        self._details = Card(
            "Scene", hint="Markdown, with $formulas$. The answer goes under a line of ---"
        )
        retake = button(
            "Set to the current view",
            lambda: self._change(topic=current.topic, spec=current.spec, table=current.table),
        )
        self._details.header.addWidget(retake)
        for widget, stretch in (
            (self.title, 0),
            (self.note, 1),
            (self.asking, 0),
            (Label("Preview", "muted"), 0),
            (self._preview, 1),
        ):
            self._details.column.addWidget(widget, stretch)
        done = button("Done", self.accept, "primary")
        done.setDefault(True)
        body, footer, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        body.addWidget(order)
        body.addWidget(self._details, 1)
        footer.addStretch()
        footer.addWidget(row(button("Cancel", self.reject), done))
        layout.addLayout(body, 1)
        layout.addLayout(footer)

        self.list.currentRowChanged.connect(self._show_scene)
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.note.textChanged.connect(lambda: self._change(note=self.note.toPlainText()))
        self.asking.chosen.connect(lambda asking: self._change(asking=asking))
        self._show_list(place)
        self._show_scene()
        self.title.setFocus()
        self.title.selectAll()

    @property
    def place(self) -> int:
        return self.list.currentRow()

    def reject(self) -> None:
        if self.scenes == self._given or self._confirm("Discard these changes to the lesson?"):
            super().reject()

    def _change(self, **fields: Any) -> None:
        self.scenes[self.place] = replace(self.scenes[self.place], **fields)
        self._show_list(self.place)
        self.changed.emit()

    def _move(self, by: int) -> None:
        if 0 <= self.place + by < len(self.scenes) and self.scenes:
            self.scenes.insert(self.place + by, self.scenes.pop(self.place))
            self._show_list(self.place + by)
            self.changed.emit()

    def _delete(self) -> None:
        if self.scenes:
            del self.scenes[self.place]
            self._show_list(min(self.place, len(self.scenes) - 1))
            self._show_scene()
            self.changed.emit()

    def _show_list(self, place: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems(
                [f"{number}. {scene.title}" for number, scene in enumerate(self.scenes, 1)]
            )
            self.list.setCurrentRow(place)
        self._details.setEnabled(bool(self.scenes))
        self._preview.show_markdown(
            f"{self.scenes[place].question}\n\n{self.scenes[place].answer}" if self.scenes else ""
        )
        self._details.title.setText(
            catalogue.TITLES[self.scenes[place].topic] if self.scenes else "No scenes"
        )

    def _show_scene(self) -> None:
        scene = self.scenes[self.place] if self.scenes else None
        self.title.setText(scene.title if scene else "")
        asking = scene.asking if scene else None
        own = {} if asking in _ASKING else {asking: f"While asking, go back to step {asking}"}
        self.asking.show_value(_ASKING | own, asking)
        with QSignalBlocker(self.note):
            self.note.setPlainText(scene.note if scene else "")
        self._show_list(self.place)
