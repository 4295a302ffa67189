"""The card in which a problem is answered, marked and worked through."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from bayesgui.exercises.attempt import Attempt
from bayesgui.exercises.marking import Mark
from bayesgui.exercises.problem import Part
from bayesgui.exercises.sheets import ADVICE, lettered
from bayesgui.shell.exercises.working import WorkingLines
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.inputs import Choice, button, typed_field

_FIELD_WIDTH = 140
_HOW = f"{ADVICE} A number may be a decimal, a fraction or a percentage."


class _Answer(QWidget):
    edited = Signal()

    def __init__(self, letter: str, part: Part) -> None:
        super().__init__()
        self._part = part
        self.field: QLineEdit | Choice
        if part.choices:
            self.field = Choice(part.name, "Choose…")
            self.field.show_value({each: each for each in part.choices}, None)
            self.field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.field.chosen.connect(self.edited)
        else:
            self.field = typed_field(part.name, "")
            self.field.setMaxLength(200)
            self.field.textEdited.connect(self.edited)
        self.verdict, prompt = Label(wrap=True), Label(f"{letter} {part.prompt}", wrap=True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(theme.px(3))
        grid.setColumnStretch(0, 1)
        grid.addWidget(prompt, 0, 0)
        if part.written:
            grid.addWidget(self.field, 1, 0)
        else:
            self.field.setFixedWidth(theme.px(_FIELD_WIDTH))
            grid.addWidget(self.field, 0, 1)
        grid.addWidget(self.verdict, 2, 0, 1, -1)
        self.verdict.hide()

    @property
    def typed(self) -> str:
        field = self.field
        return field.text() if isinstance(field, QLineEdit) else field.value or ""

    def fill(self, text: str) -> None:
        (self.field.setText if isinstance(self.field, QLineEdit) else self.field.setCurrentText)(
            text
        )

    def show_mark(self, mark: Mark | str | None, over: bool) -> None:
        right, said = isinstance(mark, Mark) and mark.right, []
        if isinstance(mark, Mark):
            said = (
                ["✓ Right."]
                if right
                else ["✗", mark.remark or f"Not right{'' if over else ' yet'}."]
            )
        elif mark and not over:
            said = [mark]
        if over and not (right and self._part.choices):
            said.append(f"The answer is {self._part.shown}.")
        self.verdict.setText(" ".join(said))
        self.verdict.setProperty("look", "right" if right else "warning" if mark else "")
        self.verdict.style().polish(self.verdict)
        self.verdict.setVisible(bool(said))
        if isinstance(self.field, QLineEdit):
            self.field.setReadOnly(over)
        else:
            self.field.setEnabled(not over)


class AnswerCard(Card):
    checked = Signal()
    hinted = Signal()
    revealed = Signal()
    opened = Signal()
    passed = Signal()

    def __init__(self) -> None:
        self._scroller = Scroller(QWidget())
        super().__init__("Your answers", self._scroller)
        self.title.setFont(theme.ui_font(15, bold=True))
        self.column.setContentsMargins(*map(theme.px, (16, 12, 8, 12)))
        self._answers: list[_Answer] = []
        self._attempt: Attempt | None = None
        self._hint = button("Hint", self.hinted.emit, tip="The next line of the working")
        self._solution = button("Solution", self.revealed.emit)
        self._open = button("Open in its tab", self.opened.emit, tip="See this problem live")
        self._skip = button("Skip", self.passed.emit, "segment")
        self._primary = button("Check", self._go_on, "primary")
        self._primary.setDefault(True)
        buttons = QHBoxLayout()
        buttons.setContentsMargins(0, theme.px(4), theme.px(8), 0)
        for each in (self._hint, self._solution, self._open):
            buttons.addWidget(each)
        buttons.addStretch()
        buttons.addWidget(self._skip)
        buttons.addWidget(self._primary)
        self.column.addLayout(buttons)

    @property
    def typed(self) -> list[str]:
        return [answer.typed for answer in self._answers]

    def fill(self, typed: Sequence[str]) -> None:
        for answer, text in zip(self._answers, typed, strict=False):
            answer.fill(text)

    def show_attempt(self, attempt: Attempt) -> None:
        if attempt is not self._attempt:
            self._begin(attempt)
        for answer, mark in zip(self._answers, attempt.marks, strict=True):
            answer.show_mark(mark, attempt.over)
        self._working.show_lines(attempt.working)
        for each in (self._heading, self._working):
            each.setVisible(bool(attempt.working))
        self._how.setVisible(bool(self._how.text()) and not attempt.over)
        self._hint.setEnabled(attempt.has_hint)
        for action in (self._hint, self._solution, self._skip):
            action.setVisible(not attempt.over)
        self._open.setVisible(attempt.over)
        self._primary.setText("Next question" if attempt.over else "Check")

    def show_last_hint(self) -> None:
        bar = self._scroller.verticalScrollBar()
        QTimer.singleShot(30, bar, lambda: bar.setValue(bar.maximum()))  # once it is laid out

    def focus_next(self) -> None:
        """Go to the first answer that is not yet right."""
        assert self._attempt
        pairs = zip(self._answers, self._attempt.marks, strict=True)
        left = (answer for answer, mark in pairs if not (isinstance(mark, Mark) and mark.right))
        if answer := next(left, None):
            answer.field.setFocus()
            self._scroller.ensureWidgetVisible(answer)

    def _go_on(self) -> None:
        (self.passed if self._attempt and self._attempt.over else self.checked).emit()

    def _begin(self, attempt: Attempt) -> None:
        self._attempt, body = attempt, QWidget()
        self._answers = [_Answer(*each) for each in lettered(attempt.problem)]
        numbers = any(part.tolerance for part in attempt.problem.parts)
        self._how = Label(_HOW if numbers else "", "muted", wrap=True)
        self._heading, self._working = Label("Working", "title"), WorkingLines()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, theme.px(4), theme.px(8), 0)
        column.setSpacing(theme.px(9))
        for each in (*self._answers, self._how, self._heading, self._working):
            column.addWidget(each)
        column.addStretch()
        self._scroller.setWidget(body)
        body.setAutoFillBackground(False)
        for at, answer in enumerate(self._answers):
            answer.edited.connect(lambda at=at: self._unmark(at))
        order = [*(answer.field for answer in self._answers), self._primary]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _unmark(self, at: int) -> None:
        """A mark is for what was checked, and not for what has been typed since."""
        assert self._attempt
        self._attempt.marks[at] = None
        self._answers[at].show_mark(None, False)
