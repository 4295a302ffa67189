"""The audience's guess: where it is made, and how it is set beside the answer."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.protocol import palette, placeholders
from bayesgui.protocol.pose import Guess, Pose
from bayesgui.protocol.report import Report
from bayesgui.views import theme
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Drag, Hover, Point, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.text import Label, Line
from bayesgui.views.widgets.card import Stack
from bayesgui.views.widgets.inputs import Entry, Segments
from bayesgui.views.widgets.prose import Prose

_HUE = palette.colour(3)
_LONGEST = 40  # characters of a guess


class GuessedLine(Handles):
    """A line through two handles, which starts level across the middle of its plot."""

    def __init__(self) -> None:
        super().__init__(self._swing, 8, "Drag up or down")
        self.movable = self.moved = False

    @property
    def slope(self) -> float:
        across, up = self.places[1] - self.places[0]
        return float(up / across)

    def start(self) -> None:
        self.moved = False
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if not (self.moved or self.movable):
            return
        self._lie_level(view)
        (x, y), ends, line, name = self.places[1], np.array(view.x), Curves(), Tags()
        line.set([Curve(ends, y + self.slope * (ends - x), _HUE, 2.4)])
        name.set([Tag(x, y, "your guess", _HUE, (-2, 2), bold=True, backed=True)])
        for layer in (line, name):
            layer.paint(painter, view)
        if self.movable:
            super().paint(painter, view)

    def grab(self, view: View, position: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        self._lie_level(view)
        return super().grab(view, position, keys) if self.movable else None

    def hover(self, view: View, position: QPointF) -> Hover | None:
        return super().hover(view, position) if self.movable else None

    def _lie_level(self, view: View) -> None:
        if not self.moved:
            across = np.interp([0.15, 0.85], [0, 1], view.x)
            self.places = self._before = np.column_stack([across, np.full(2, np.mean(view.y))])
            self._looks = [(_HUE, "")] * 2

    def _swing(self, handle: int, to: Point) -> None:
        self.moved, self.places[handle, 1] = True, to[1]
        self.changed()


class GuessStrip(QFrame):
    """Takes the working's place while the answers are hidden, and keeps what was guessed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.prompt, self._help = Line(look="title"), Line(look="muted")
        self.question = Prose("The question")
        self.entry, self._inputs = Entry("Your guess", "Your guess"), Stack()
        self.entry.setFixedWidth(theme.px(160))
        self.entry.setMaxLength(_LONGEST)
        self.entry.entered.connect(self._commit)
        self.verdict = Label(look="title", wrap=True)  # for the tab to put under its main plot
        self.verdict.setFont(theme.ui_font(15, bold=True))
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._choices: QWidget | None = None
        self._lines: dict[Plot, GuessedLine] = {}
        self._pose, self._text = Pose(), ""
        for part in (self.prompt, self.entry, self._inputs):
            part.setFont(theme.ui_font(16, bold=part is self.prompt))
        line, column = QHBoxLayout(), QVBoxLayout(self)
        line.addStretch(1)
        line.addWidget(self.prompt)
        line.addSpacing(theme.px(8))
        line.addWidget(self._inputs, 0, Qt.AlignmentFlag.AlignVCenter)
        line.addSpacing(theme.px(8))
        line.addWidget(self._help)
        line.addStretch(1)
        column.setContentsMargins(12, 4, 12, 4)
        column.addWidget(self.question, 1)
        column.addLayout(line)
        self._inputs.show_only(self.entry)

    def show_pose(self, pose: Pose) -> None:
        """A guess lasts until another is asked for."""
        guess, printed = pose.guess, bool(pose.question)
        self.entry.commit()
        if guess != self._pose.guess:
            self._start(guess)
        self._pose = pose
        self.setFixedHeight(theme.px(104 if printed else 48))
        self.question.show_markdown(pose.question)
        self.question.setVisible(printed)
        self.prompt.setText(guess.prompt if guess else "The answers are hidden")
        self._help.setText(_help(guess))
        for part in (self.prompt, self._help):
            part.setVisible(not printed)
        self._inputs.setVisible(guess is not None and not guess.line and not printed)

    def show_result(self, report: Report, plot: Plot | None) -> None:
        """Draw a guessed line on `plot`, and write the verdict if the answer is out."""
        pose, guess, text = self._pose, self._pose.guess, self._text
        drawn = guess is not None and guess.line and not pose.question
        if drawn and plot and plot not in self._lines:
            self._lines[plot] = GuessedLine()
            plot.add_layer(self._lines[plot])
        for its_plot, line in self._lines.items():
            line.movable = pose.hidden
            line.set_visible(drawn and its_plot is plot)
            line.changed()
            if line.visible and line.moved:
                text = f"slope {words.number(line.slope, 3)}"
        verdict = f"Your guess: {text}" if guess and text and not pose.hidden else ""
        if guess and verdict and pose.judged:
            verdict += f"   ·   The answer: {placeholders.filled(guess.answer, report, False)}"
        self.verdict.setText(verdict)
        self.verdict.setVisible(bool(verdict))

    def begin_typing(self, text: str) -> bool:
        """Start a guess with a key that nothing else wanted, if a number is being asked for."""
        taken = self.entry.isVisible() and (text.isdecimal() or text == "-")
        if taken:
            self.entry.setFocus()
            self.entry.selectAll()
            self.entry.insert(text)
        return taken

    def _start(self, guess: Guess | None) -> None:
        self._text = ""
        self.entry.show_value("")
        for line in self._lines.values():
            line.start()
        if self._choices:
            self._choices.setParent(None)
            self._choices.deleteLater()
        self._choices = None
        if guess and guess.choices:
            self._choices = choices = Segments({choice: choice for choice in guess.choices})
            choices.chosen.connect(self._commit)
            choices.setStyleSheet(
                f"QPushButton {{ border-color: {theme.colour('edge').name()}; margin: 0 3px;"
                f" padding: {theme.px(6)}px {theme.px(14)}px; font-size: {theme.px(15)}px }}"
            )
        self._inputs.show_only(self._choices or self.entry)

    def _commit(self, text: str) -> None:
        self._text = text.strip()
        self.entry.show_value(self._text)


def _help(guess: Guess | None) -> str:
    if guess is None:
        return "Press H to reveal them."
    if guess.line:
        return "Drag the two handles, then press Page Down."
    how = "Choose one" if guess.choices else "Type a number and press Enter"
    return f"{how}, then press Page Down."
