"""The editor's fields that make a scene an exercise."""

from collections.abc import Mapping

from PySide6.QtCore import Signal

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.protocol.scene import MOST_ASKED, PERCENTS, Exercise
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.checklist import Checklist
from bayesgui.views.widgets.inputs import Entry, row

_TOLERANCE = "Tolerance, in percent"


class ExerciseFields(Card):
    edited = Signal(object)  # an `Exercise`, or None

    def __init__(self) -> None:
        self._answers, self._percent = Checklist("Answers to ask for"), Entry(_TOLERANCE)
        self._refusal = Label(look="warning", wrap=True)
        super().__init__("As an exercise", hint="Tick the answers to ask students for")
        for each in (self._answers, row(Label(_TOLERANCE, "muted"), self._percent), self._refusal):
            self.column.addWidget(each)
        self._exercise: Exercise | None = None
        self._offered: Mapping[str, str] = {}
        self._answers.chosen.connect(self._choose)
        self._percent.entered.connect(self._set_percent)

    def show_exercise(self, exercise: Exercise | None, offered: Mapping[str, str]) -> None:
        """`offered` has each answer that can be asked for, and how it reads."""
        self._exercise, self._offered = exercise, offered
        asked = exercise.answers if exercise else ()
        gone = {name: f"{name}:  not in this view" for name in asked if name not in offered}
        self._answers.show_value({**gone, **offered}, asked)
        self._percent.show_value(words.exact(exercise.percent) if exercise else "")
        self._percent.setEnabled(exercise is not None)
        self._refusal.hide()

    def _choose(self, answers: tuple[str, ...]) -> None:
        if len(answers) > MOST_ASKED:
            self._refuse(f"An exercise can ask for up to {MOST_ASKED} answers.")
        elif self._exercise and answers:
            self._edit(Exercise(answers, self._exercise.percent))
        else:
            self._edit(Exercise(answers) if answers else None)

    def _set_percent(self, text: str) -> None:
        try:
            percent = words.parse_within("The tolerance", text.strip().removesuffix("%"), PERCENTS)
        except InputError as error:
            self._refuse(str(error))
        else:
            self._edit(self._exercise and Exercise(self._exercise.answers, percent))

    def _edit(self, exercise: Exercise | None) -> None:
        self.show_exercise(exercise, self._offered)
        self.edited.emit(exercise)

    def _refuse(self, sentence: str) -> None:
        self.show_exercise(self._exercise, self._offered)
        self._refusal.setText(sentence)
        self._refusal.show()
