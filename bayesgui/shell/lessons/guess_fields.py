"""The editor's fields for what the audience guesses."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bayesgui.protocol.pose import Guess
from bayesgui.views.widgets.inputs import Choice, typed_field

_KINDS = {"": "No guess", "number": "Guess a number", "choice": "Choose", "line": "Drag a line"}
_MOST_CHOICES = 6
_EXAMPLES = {
    "What to guess": "What to guess",
    "Choices": "Yes; No",
    "Right answer": "Answer, such as [[Slope]]",
}


class GuessFields(QWidget):
    edited = Signal(object)  # a `Guess`, or None

    def __init__(self) -> None:
        super().__init__()
        self._kind = Choice("Guess")
        self._prompt, self._choices, self.answer = fields = [typed_field(n, "") for n in _EXAMPLES]
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._kind, 2)
        self._kind.chosen.connect(self._edit)
        for field, example in zip(fields, _EXAMPLES.values(), strict=True):
            field.setPlaceholderText(example)
            field.textEdited.connect(self._edit)
            layout.addWidget(field, 3)

    def show_guess(self, guess: Guess | None) -> None:
        shown = guess or Guess("", "")
        kind = "line" if shown.line else "choice" if shown.choices else "number"
        self._kind.show_value(_KINDS, kind if guess else "")
        self._prompt.setText(shown.prompt)
        self._choices.setText("; ".join(shown.choices))
        self.answer.setText(shown.answer)
        for field in (self._prompt, self._choices, self.answer):
            field.setCursorPosition(0)
        self._enable()

    def _enable(self) -> None:
        for field in (self._prompt, self.answer):
            field.setEnabled(bool(self._kind.value))
        self._choices.setVisible(self._kind.value == "choice")

    def _edit(self) -> None:
        self._enable()
        kind, typed = self._kind.value, map(str.strip, self._choices.text().split(";"))
        choices = tuple(filter(None, typed))[:_MOST_CHOICES] if kind == "choice" else ()
        guess = Guess(self._prompt.text(), self.answer.text(), choices, kind == "line")
        self.edited.emit(guess if kind else None)
