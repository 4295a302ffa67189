"""Reordering, retitling, annotating and deleting scenes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QHBoxLayout,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from bayesgui import catalogue, words
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.exercises.scenes import askable
from bayesgui.models.runner import Runner
from bayesgui.protocol import placeholders
from bayesgui.protocol.scene import Asking, Scene
from bayesgui.protocol.topic import AnyResult
from bayesgui.shell.lessons.exercise_fields import ExerciseFields
from bayesgui.shell.lessons.guess_fields import GuessFields
from bayesgui.shell.sizing import resize_within_screen
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import Choice, button, row, typed_field
from bayesgui.views.widgets.prose import Prose

_ASKING: dict[Asking, str] = {
    None: "While asking, show the main plot as it is",
    0: "While asking, go back to the first step",
    "data": "While asking, show the data without the fit",
}
_AFTER = "End on the current view"
_EXAMPLE = """What should the class predict?
--- step 1
What to say at that step, if anything.
---
The answer, with a number from the report, such as [[Slope]].
+++
A line for the board beside the plot."""


# A scene's result, the numbers that its note can name and that it can ask for, and the note.
_Preview = tuple[AnyResult, dict[str, str], dict[str, str], str]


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
        document: Document,
        runner: Runner,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lesson")
        resize_within_screen(self, QSize(1040, 620) * theme.zoom())
        self.scenes, self._given = list(scenes), list(scenes)
        self._confirm, self._current = confirm, current
        self._document, self._runner = document, runner
        self._result: AnyResult | None = None  # of the scene that is being edited
        self.list, self.title, self.note = QListWidget(), typed_field("Title", ""), QPlainTextEdit()
        self.list.setAccessibleName("Scenes")
        self.note.setAccessibleName("Note")
        self.note.setTabChangesFocus(True)
        self.note.setPlaceholderText(_EXAMPLE)
        self._preview, self.asking = Prose("Preview"), Choice("While asking")
        self._numbers, self._guess = Choice("Insert a number", "Insert a number…"), GuessFields()
        self._walk, self._after = QCheckBox("Walk through the steps"), QCheckBox(_AFTER)
        self._after.setToolTip("The note's last part, after the answer, is shown with that view")
        order = Card("Scenes", self.list)
        self._exercise = ExerciseFields()
        for card in (order, self._exercise):
            card.setFixedWidth(theme.px(320))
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
        retake = button("Set to the current view", self._retake)
        self._details.header.addWidget(retake)
        for widget, stretch in (
            (self.title, 0),
            (self.note, 1),
            (row(self._numbers, self._after), 0),
            (row(self.asking, self._walk), 0),
            (self._guess, 0),
            (Label("Preview", "muted"), 0),
            (self._preview, 1),
        ):
            self._details.column.addWidget(widget, stretch)
        done = button("Done", self.accept, "primary")
        done.setDefault(True)
        body, footer, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        left = QVBoxLayout()
        left.addWidget(order, 1)
        left.addWidget(self._exercise)
        body.addLayout(left)
        body.addWidget(self._details, 1)
        footer.addStretch()
        footer.addWidget(row(button("Cancel", self.reject), done))
        layout.addLayout(body, 1)
        layout.addLayout(footer)

        self.list.currentRowChanged.connect(self._show_scene)
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.note.textChanged.connect(self._set_note)
        self.asking.chosen.connect(lambda asking: self._change(asking=asking))
        self._numbers.chosen.connect(self._insert)
        self._guess.edited.connect(lambda guess: self._change(guess=guess))
        self._exercise.edited.connect(lambda exercise: self._change(exercise=exercise))
        self._walk.clicked.connect(self._set_walk)
        self._after.clicked.connect(lambda on: self._change(after=current.spec if on else None))
        self.finished.connect(lambda: runner.drop(self))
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

    def _set_note(self) -> None:
        """A note that becomes a question hides the fit, or the plot would give its answer away."""
        before, note = self.scenes[self.place], self.note.toPlainText()
        if before.asking is None and replace(before, note=note).asks > before.asks:
            self.asking.show_value(_ASKING, "data")
            self._change(asking="data")
        self._change(note=note)

    def _retake(self) -> None:
        current = self._current
        self._change(topic=current.topic, spec=current.spec, table=current.table, after=None)
        self._show_scene()

    def _insert(self, name: str) -> None:
        if self._guess.answer.hasFocus():
            self._guess.answer.insert(f"[[{name}]]")
        else:
            self.note.insertPlainText(f"[[{name}]]")
            self.note.setFocus()
        self._numbers.setCurrentIndex(-1)

    def _set_walk(self, walk: bool) -> None:
        """A walk needs the step at which the run really ends."""
        spec, timeline = self.scenes[self.place].spec, self._result and self._result.timeline
        if timeline and timeline.step < spec.step:
            spec = structs.replace(spec, step=timeline.step)
        self._change(walk=walk, spec=spec)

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
        self._runner.drop(self)
        if self.scenes:
            work = partial(_previewed, self._document, self.scenes[place])
            self._runner.submit(self, "Working", work, self._show_preview, self._show_no_preview)
        else:
            self._show_no_preview("")
        self._details.title.setText(
            catalogue.TITLES[self.scenes[place].topic] if self.scenes else "No scenes"
        )

    def _show_preview(self, found: _Preview) -> None:
        self._result, numbers, askable, markdown = found
        self._exercise.show_exercise(self.scenes[self.place].exercise, askable)
        self._preview.show_markdown(markdown)
        self._numbers.show_value(numbers, None)
        self._walk.setEnabled(self._result.timeline is not None)

    def _show_no_preview(self, sentence: str) -> None:
        self._result = None
        self._preview.show_markdown(placeholders.literal(sentence))
        self._numbers.show_value({}, None)
        self._exercise.show_exercise(self.scenes[self.place].exercise if self.scenes else None, {})

    def _show_scene(self) -> None:
        scene = self.scenes[self.place] if self.scenes else None
        self._exercise.show_exercise(scene.exercise if scene else None, {})  # until it is solved
        self.title.setText(scene.title if scene else "")
        asking = scene.asking if scene else None
        own = {} if asking in _ASKING else {asking: f"While asking, go back to step {asking}"}
        self.asking.show_value(_ASKING | own, asking)
        self._guess.show_guess(scene.guess if scene else None)
        self._walk.setChecked(bool(scene and scene.walk))
        self._after.setChecked(bool(scene and scene.after))
        self._after.setEnabled(bool(scene and (scene.after or _same_data(scene, self._current))))
        with QSignalBlocker(self.note):
            self.note.setPlainText(scene.note if scene else "")
        self._show_list(self.place)


def _previewed(document: Document, scene: Scene) -> _Preview:
    result = notes.solved(document, scene, scene.spec)
    numbers = {
        name: f"{name}:  {words.clipped(text)}"
        for name, text in placeholders.offered(result.stated).items()
    }
    passages = dict.fromkeys(beat.passages[-1] for beat in scene.beats)
    said = [notes.said(document, scene, passage) for passage in passages]
    board = placeholders.filled(scene.beats[-1].pose.board, result.stated)
    return result, numbers, askable(result.report), "\n\n".join([*said, board])


def _same_data(one: Scene, other: Scene) -> bool:
    return (one.topic, one.table) == (other.topic, other.table)
