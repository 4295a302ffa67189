"""Choosing what to export, and how large."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from bayesgui import words
from bayesgui.shell.form_dialog import FormDialog
from bayesgui.views.widgets.inputs import Choice, typed_field

PIXELS = (200, 8000)


class SizeDialog(FormDialog):
    def __init__(
        self, parent: QWidget, title: str, plots: Sequence[str], chosen: int | None, size: QSize
    ) -> None:
        self.subject = Choice("Export")
        self.subject.show_value({**dict(enumerate(plots)), None: "The whole tab"}, chosen)
        self._sides = (
            typed_field("Width in pixels", str(size.width())),
            typed_field("Height in pixels", str(size.height())),
        )
        super().__init__(parent, title, "Choose a file…", self.subject, *self._sides)

    def value(self) -> QSize:
        sides = (
            words.parse_within(side.accessibleName(), side.text(), PIXELS, True)
            for side in self._sides
        )
        return QSize(*map(int, sides))
