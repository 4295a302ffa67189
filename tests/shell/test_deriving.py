"""Deriving and deleting columns, and disabling rows by a condition, in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QLineEdit

from bayesgui.data.table import Table, numbers

BODY, BRAIN = np.array([1.0, 10, 50, 400, 3000]), np.array([6.0, 60, 100, 700, 4000])
TABLE = Table("mammals", (numbers("body <kg>", BODY), numbers("brain", BRAIN)))


@pytest.fixture
def curve(app):
    app.go("least-squares").use(TABLE)
    app.press("Ctrl+T")
    return app


def push_on(app, column, text):
    app.click_cell(app.window.data_panel.view, 0, column)
    app.push(text)


def fitted(app):
    dataset = app.result.dataset
    return [column.name for column in (*dataset.inputs, dataset.target) if column]


def typing(app, formula):
    """Have the next dialog take the formula, and return the list that gets what it then says."""
    said = []

    def operate(dialog):
        dialog.formula.setText(formula)
        said.append(dialog.refusal.text())
        return True

    app.dialogs.operate = operate
    return said


@pytest.mark.parametrize("topic", ["least-squares", "em"])
def test_a_click_on_each_column_leads_to_a_fit_on_the_logs(app, topic):
    app.go(topic).use(TABLE)
    app.press("Ctrl+T")
    push_on(app, 1, "Log")
    push_on(app, 0, "Log")
    assert fitted(app) == ["log(body <kg>)", "log(brain)"]
    assert app.model.table.name == "mammals"
    app.push("Delete column")
    assert fitted(app) == ["body <kg>", "log(brain)"]
    app.window.document.go_to(1)
    assert fitted(app) == ["body <kg>", "brain"]


def test_it_takes_the_place_of_a_chosen_column_and_follows_edits(curve):
    cells = curve.window.data_panel.view.cells
    cells.setData(cells.index(0, 0), "0")  # which fixes x and y
    curve.model.change("Sigma", sigma=500.0)
    push_on(curve, 0, "Log")
    push_on(curve, 1, "Standardise")
    assert fitted(curve) == ["log(body <kg>)", "standardise(brain)"]
    assert curve.model.spec.sigma is None
    sentence = "“log(body <kg>)” has no value in 1 cell: row 1, where “body <kg>” is 0."
    assert sentence in [notice.text for notice in curve.result.notices if notice.warning]
    curve.click_cell(curve.window.data_panel.view, 0, 2)
    assert curve.window.data_panel.editor.undefined.text() == sentence
    cells.setData(cells.index(0, 0), "2")
    assert cells.index(0, 2).data() == "0.693147" and len(curve.result.dataset.rows) == 5


def test_a_derived_cell_is_edited_only_once_its_formula_is_cleared(curve):
    panel = curve.window.data_panel
    push_on(curve, 1, "Square root")
    curve.click_cell(panel.view, 0, 2)
    panel.view.setFocus()
    curve.press("7")
    assert "is worked out by the formula sqrt(brain)" in panel.refusal.text()
    assert not panel.view.findChildren(QLineEdit)
    curve.type("Column formula", "")
    panel.view.setFocus()
    curve.press("7")
    curve.press("Return")
    assert curve.model.table.columns[2].values == pytest.approx([7, *np.sqrt(BRAIN[1:])])


def test_a_formula_is_tried_as_it_is_typed(curve):
    said = typing(curve, "brain / body <kg>")
    curve.push("Formula…")
    assert "Write that column as [body <kg>]" in said[0] and len(curve.model.table.columns) == 2
    said = typing(curve, "brain / [body <kg>]")
    curve.push("Formula…")
    assert "from 1.333 to 6" in said[0]
    assert curve.model.table.columns[2].values == pytest.approx(BRAIN / BODY)
    assert curve.window.data_panel.editor.name.text() == "brain / body <kg>"


def test_the_menu_disables_rows_by_a_condition(app):
    app.go("least-squares").use(TABLE)
    said = typing(app, "brain > 500")
    app.do("disable_where")
    assert said == ["Disables 2 of 5 rows: rows 4 and 5."]
    assert app.window.data_panel.isVisible() and app.result.dataset.rows.tolist() == [0, 1, 2]


def test_a_sample_is_copied_and_the_panel_fits(app):
    app.go("naive-bayes").model.choose_table("sample:iris")
    app.press("Ctrl+T")
    push_on(app, 0, "Bins")
    assert app.model.table.name.endswith("(edited)") and "bins(" in fitted(app)[0]
    assert app.window.size().toTuple() == (1280, 720)


def test_a_chosen_axis_follows_its_column_to_the_new_scale_and_back(app):
    app.go("naive-bayes").model.choose_table("sample:iris")
    last = app.model.table.columns[3]
    app.choose("Across", last.name)
    app.press("Ctrl+T")
    push_on(app, 3, "Log")
    assert app.model.spec.across == f"log({last.name})"
    app.push("Delete column")
    assert app.model.spec.across == last.key


def test_apply_works_them_out_on_the_second_file(curve, tmp_path):
    push_on(curve, 0, "Standardise")
    (tmp_path / "new.csv").write_text("body <kg>\n7\n8\n")
    curve.dialogs.path = tmp_path / "new.csv"
    curve.dialogs.path_to_save = lambda *_: tmp_path / "out.csv"
    curve.do("apply")
    expected = np.polyval(np.polyfit(BODY, BRAIN, 1), [7, 8])
    assert pd.read_csv(tmp_path / "out.csv")["predicted brain"].tolist() == pytest.approx(expected)
