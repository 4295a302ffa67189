"""Typing a formula for a new column, or a condition on rows, with its outcome shown meanwhile."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bayesgui import words
from bayesgui.data import derived, edits
from bayesgui.data.formulas.syntax import spelled
from bayesgui.data.summary import summarise
from bayesgui.data.table import Table, distinct_names
from bayesgui.datasets.omissions import which_rows
from bayesgui.models.runner import Runner
from bayesgui.shell.form_dialog import FormDialog
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.inputs import Choice, typed_field

_GUIDE = (
    "+  −  *  /  ^  %     <  <=  ==  !=  >=  >     and  or  not\n"
    "log  log10  log2  exp  sqrt  abs  round  floor  ceil  sin  cos\n"
    "min  max  mean  sd  standardise(x)  bins(x, 4)  cut(x, 18, 65)\n"
    'if(x > 0, "yes", "no")  missing(x)  [a name with symbols]'
)


class FormulaDialog(FormDialog):
    """A subclass says what the formula does to the table, and describes the outcome."""

    title: str
    verb: str
    noun: str

    def __init__(self, parent: QWidget, table: Table, runner: Runner, *more: QWidget) -> None:
        self._table, self._runner = table, runner
        self._no_rows = edits.taken(table, np.empty(0, np.intp))
        self.formula, self.columns = (
            typed_field(self.noun, ""),
            Choice("Columns", "Insert a column…"),
        )
        guide = Label(_GUIDE, "muted")
        super().__init__(parent, self.title, self.verb, self.formula, self.columns, *more, guide)
        self.setMinimumWidth(theme.px(540))
        self.refusal.setMinimumHeight(theme.px(54))
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignTop)
        numeric = [c.name for c in table.columns if c.shown_kind == "number"] or ["x"]
        self.formula.setPlaceholderText(
            f"such as {self._example(words.clipped(spelled(numeric[0])))}"
        )
        self.columns.show_value({c.name: c.name for c in table.columns}, None)
        self.columns.chosen.connect(self._insert)
        self.formula.textChanged.connect(self._preview)
        self.finished.connect(lambda: runner.drop(self))

    def value(self) -> Callable[[Table], Table]:
        """Return the edit. It is tried on the table without its rows, which is quick."""
        raise NotImplementedError

    def accept(self) -> None:
        self._runner.drop(self)
        self._say("warning", "")
        super().accept()

    def _example(self, name: str) -> str:
        raise NotImplementedError

    def _outcome(self, table: Table, typed: str) -> str:
        """Describe what the formula would do. This runs on a worker."""
        raise NotImplementedError

    def _insert(self, name: str) -> None:
        self.formula.insert(spelled(name))
        self.formula.setFocus()
        self.columns.setCurrentIndex(-1)

    def _preview(self, typed: str) -> None:
        """A formula that is half typed is no mistake yet, so its fault is told quietly."""
        outcome, table = self._outcome, self._table
        self._runner.submit(
            self,
            "Trying the formula",
            lambda: outcome(table, typed) if typed.strip() else "",
            partial(self._say, ""),
            partial(self._say, "muted"),
        )

    def _say(self, look: str, text: str) -> None:
        self.refusal.setProperty("look", look)
        self.refusal.style().polish(self.refusal)
        self.refusal.setText(text)


class DeriveDialog(FormulaDialog):
    title, verb, noun = "Derive a column", "Add column", "Formula"

    def __init__(self, parent: QWidget, table: Table, runner: Runner) -> None:
        self.name = typed_field("Name", "")
        self.name.setPlaceholderText("by default, the formula")
        super().__init__(parent, table, runner, self.name)

    def value(self) -> Callable[[Table], Table]:
        edit = partial(edits.with_derived, name=self.name.text(), typed=self.formula.text())
        edit(self._no_rows)
        return edit

    def _example(self, name: str) -> str:
        return f"log({name} + 1)"

    def _outcome(self, table: Table, typed: str) -> str:
        name = distinct_names([*(column.name for column in table.columns), "New column"])[-1]
        table = edits.with_derived(table, name, typed)
        column = table.columns[-1]
        summary = summarise(column).text
        return f"Gives {summary}. {derived.undefined(column, table.by_key)}"


class ConditionDialog(FormulaDialog):
    title, verb, noun = "Disable rows by a condition", "Disable", "Condition"

    def value(self) -> Callable[[Table], Table]:
        derived.condition(self._no_rows, self.formula.text())
        return partial(edits.disabled_where, condition=self.formula.text())

    def _example(self, name: str) -> str:
        return f"{name} <= 0"

    def _outcome(self, table: Table, typed: str) -> str:
        marked = derived.condition(table, typed) & table.enabled
        if not marked.any():
            return "That is true of no row in use."
        count, used = np.count_nonzero(marked), int(np.count_nonzero(table.enabled))
        return f"Disables {count:,} of {words.counted(used, 'row')}: {which_rows(marked)}."
