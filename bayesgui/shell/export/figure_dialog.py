"""Choosing what to export, how large, and what it shows."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.shell.export.style import AIDS, Style
from bayesgui.shell.form_dialog import FormDialog
from bayesgui.views.widgets.inputs import Choice, typed_field

PIXELS = (200, 8000)


class FigureDialog(FormDialog):
    """`plots` are the titles of the tab's plots, and `question` is that of the whole tab."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        plots: Sequence[str],
        question: str,
        chosen: int | None,
        size: QSize,
    ) -> None:
        self._titles: dict[int | None, str] = {**dict(enumerate(plots)), None: question}
        self.subject = Choice("Export")
        self.subject.show_value({**self._titles, None: "The whole tab"}, chosen)
        self.title = typed_field("Title", self._titles[chosen])
        self.title.setPlaceholderText("none")
        self._sides = (
            typed_field("Width in pixels", str(size.width())),
            typed_field("Height in pixels", str(size.height())),
        )
        self.legend = QCheckBox("Legend")
        self.legend.setChecked(True)
        self.aids = {aid: QCheckBox(text) for aid, text in AIDS.items()}
        shown = QWidget()
        shown.setAccessibleName("Show")
        column = QVBoxLayout(shown)
        column.setContentsMargins(0, 3, 0, 0)
        for box in (self.legend, *self.aids.values()):
            column.addWidget(box)
        fields = self.subject, self.title, *self._sides, shown
        super().__init__(parent, title, "Choose a file…", *fields)
        self.subject.chosen.connect(self._follow)

    def value(self) -> QSize:
        sides = (
            words.parse_within(side.accessibleName(), side.text(), PIXELS, True)
            for side in self._sides
        )
        return QSize(*map(int, sides))

    def chosen_style(self) -> Style:
        typed = self.title.text().strip()
        kept = frozenset(aid for aid, box in self.aids.items() if box.isChecked())
        own = typed == self._titles[self.subject.value]
        return Style(None if own else typed, self.legend.isChecked(), kept)

    def _follow(self, subject: int | None) -> None:
        """The title is the subject's own, until the user has typed another."""
        if self.title.text() in self._titles.values():
            self.title.setText(self._titles[subject])
