"""Choosing homework's questions, how many variants it has, and its format."""

import secrets
from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from bayesgui import catalogue, words
from bayesgui.errors import InputError
from bayesgui.exercises import homework
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.kinds import kinds_of
from bayesgui.shell.export.style import PAPERS
from bayesgui.shell.form_dialog import FormDialog
from bayesgui.shell.sizing import resize_within_screen
from bayesgui.views import theme
from bayesgui.views.text import Label, literal
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.inputs import Choice, typed_field
from bayesgui.writers.blocks import Paper

_FORMATS = {
    ".pdf": "One PDF to print, and a key",
    ".zip": "A PDF for each student, zipped, and a key",
    ".md": "Markdown, and a key",
    ".tex": "LaTeX, and a key",
    ".xml": "A Moodle question bank",
    ".json": "JSON, with the answers",
}
_KEYS = {".pdf": ".pdf", ".zip": ".pdf", ".md": ".md", ".tex": ".tex"}
_OWN = "This lesson, the same in every variant"
_COLUMNS = 3

Settings = tuple[list[str], list[str], str]  # the kinds' keys, what was typed, and the format


class HomeworkDialog(FormDialog):
    def __init__(self, parent: QWidget, topic: str, own: Sequence[Kind], paper: Paper) -> None:
        """The lesson's `own` exercises start out ticked, or else the topic's kinds."""
        self.title, self._count = typed_field("Title", "Homework"), typed_field("Variants", "30")
        self._seed = typed_field("Seed", str(secrets.randbelow(900_000) + 100_000))
        self._seed.setToolTip("The same seed gives the same problems again. The key records it")
        self.format, self.paper = Choice("Format"), Choice("Paper")
        self.format.show_value(_FORMATS, ".pdf")
        self.paper.show_value(PAPERS, paper)
        fields = self.title, self._count, self._seed, self.format, self.paper
        super().__init__(parent, "Set homework", "Choose a file…", *fields)
        groups = {title: kinds_of(name) for name, title in catalogue.TITLES.items()}
        self._boxes = {
            kind: QCheckBox(literal(words.clipped(kind.title)))
            for kinds in (own, *groups.values())
            for kind in kinds
        }
        self._questions = Card("Questions", self._grouped(({_OWN: own} if own else {}) | groups))
        form = self.layout()
        assert isinstance(form, QFormLayout)
        form.insertRow(0, self._questions)
        for box in self._boxes.values():
            box.toggled.connect(self._show_count)
        for kind in own or kinds_of(topic):
            self._boxes[kind].setChecked(True)
        self.format.chosen.connect(
            lambda ending: self.paper.setEnabled(ending in (".pdf", ".zip", ".tex"))
        )
        resize_within_screen(self, self.sizeHint())

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind, box in self._boxes.items() if box.isChecked()]

    @property
    def key_ending(self) -> str | None:
        """The format of the key, unless the answers go in the same file."""
        return _KEYS.get(self.format.value)

    @property
    def settings(self) -> Settings:
        fields = self.title, self._count, self._seed
        return (
            [kind.key for kind in self.kinds],
            [each.text() for each in fields],
            self.format.value,
        )

    def restore(self, settings: Settings) -> None:
        """Put back the last choices, so that another format gets the same problems."""
        keys, texts, ending = settings
        for kind, box in self._boxes.items():
            box.setChecked(kind.key in keys)
        for field, text in zip((self.title, self._count, self._seed), texts, strict=True):
            field.setText(text)
        self.format.show_value(_FORMATS, ending)
        self.format.chosen.emit(ending)

    def value(self) -> tuple[str, int, int]:
        """Return the title, the number of variants and the seed."""
        if not self.kinds:
            raise InputError("Tick at least one question.")
        if not (title := self.title.text().strip()):
            raise InputError("Give the homework a title, for the top of each sheet.")
        count, seed = (
            int(words.parse_within(field.accessibleName(), field.text(), limits, whole=True))
            for field, limits in (
                (self._count, (1, homework.MOST_VARIANTS)),
                (self._seed, (0, homework.MOST_SEED)),
            )
        )
        homework.check_size(len(self.kinds), count)
        return title, count, seed

    def _grouped(self, groups: dict[str, Sequence[Kind]]) -> Scroller:
        """Set the groups in order down a few columns of about one length."""
        body, columns = QWidget(), [QVBoxLayout() for _ in range(_COLUMNS)]
        across, lines, done = QHBoxLayout(body), len(self._boxes) + len(groups), 0
        across.setContentsMargins(0, 0, 0, 0)
        across.setSpacing(theme.px(18))
        for title, kinds in groups.items():
            column = columns[int((done + (len(kinds) + 1) / 2) * _COLUMNS / lines)]
            column.addSpacing(theme.px(6))
            for widget in (Label(title, "muted"), *(self._boxes[kind] for kind in kinds)):
                column.addWidget(widget)
            done += len(kinds) + 1
        for column in columns:
            column.setSpacing(theme.px(4))
            column.addStretch()
            across.addLayout(column)
        scroller = Scroller(body)
        scroller.setMinimumWidth(body.sizeHint().width() + theme.px(10))
        return scroller

    def _show_count(self) -> None:
        self._questions.figure.setText(f"{len(self.kinds)} on each sheet")
