"""Choosing a generator's size, noise and seed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bayesgui import words
from bayesgui.data.generators import GENERATORS
from bayesgui.data.limits import MOST_ROWS
from bayesgui.data.table import Table
from bayesgui.shell.form_dialog import FormDialog
from bayesgui.views.text import Label
from bayesgui.views.widgets.inputs import Choice, typed_field


class GenerateDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        self._shape, self._shows = Choice("Shape"), Label(look="muted")
        self._shape.show_value({key: maker.name for key, maker in GENERATORS.items()}, "blobs")
        self._fields = (
            typed_field("Rows", "300"),
            typed_field("Noise", "1"),
            typed_field("Seed", "1"),
        )
        super().__init__(
            parent, "Generate a table", "Generate", self._shape, self._shows, *self._fields
        )
        self._shape.chosen.connect(self._describe)
        self._describe()

    def value(self) -> Callable[[], Table]:
        rows, noise, seed = (field.text() for field in self._fields)
        return partial(
            GENERATORS[self._shape.value].table,
            rows=int(words.parse_within("Rows", rows, (2, MOST_ROWS), whole=True)),
            noise=words.parse_within("Noise", noise, (0, 100)),
            seed=int(words.parse_within("Seed", seed, (0, 2**32 - 1), whole=True)),
        )

    def _describe(self) -> None:
        self._shows.setText(GENERATORS[self._shape.value].shows)
