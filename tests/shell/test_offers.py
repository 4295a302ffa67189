"""Opening a table leads to a tab that can use it, and each tab lists the tables that it can use."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton

from bayesgui import catalogue
from bayesgui.data.samples import sample_table, samples
from bayesgui.data.table import Table, numbers
from bayesgui.errors import InputError
from bayesgui.models.offers import usable_samples
from tests.contract.cases import TOPICS

RNG = np.random.default_rng(0)
MEASURED = {"glucose": RNG.normal(120, 30, 40).round(1), "bmi": RNG.normal(30, 5, 40).round(1)}
LABELLED = MEASURED | {"Outcome": [0, 1] * 20}
THREE = ["Find groups", "Predict a class", "Fit a curve"]


def opened(app, folder, columns, pick=""):
    """Open a file of these columns, and return what the dialog offered."""
    offered = []

    def operate(dialog):
        buttons = [b for b in dialog.offers.findChildren(QPushButton) if b.isVisible()]
        offered.extend(button.accessibleName() for button in buttons)
        assert sum(button.isChecked() for button in buttons) == 1
        if pick:
            app.push(pick, dialog)
            app.choose("Header", "Column names", dialog)  # which reads the file again
        return True

    pd.DataFrame(columns).to_csv(folder / "mine.csv", index=False)
    app.dialogs.operate = operate
    app.open(folder / "mine.csv")
    assert app.model.table.name == "mine" and not app.model.problem
    return offered


@pytest.mark.parametrize(
    ("start", "columns", "offered", "end"),
    [
        ("bayes", LABELLED, THREE, "naive-bayes"),
        ("bayes", MEASURED, ["Find groups", "Fit a curve"], "em"),
        ("least-squares", LABELLED, THREE, "least-squares"),
        ("naive-bayes", MEASURED, ["Find groups", "Fit a curve"], "em"),
        ("cross-entropy", LABELLED, [*THREE, "Fit a probability"], "cross-entropy"),
    ],
)
def test_the_dialog_starts_on_a_tab_that_suits(app, tmp_path, start, columns, offered, end):
    assert opened(app.go(start), tmp_path, columns) == offered
    assert app.window.tabs.name == end and list(app.window.document.state.specs) == [end]


def test_a_column_of_tosses_goes_to_bayes_rule(app, tmp_path):
    assert "Weigh hypotheses" in opened(app.go("least-squares"), tmp_path, {"toss": list("HTTHH")})
    assert app.window.tabs.name == "bayes"


def test_the_users_pick_stands(app, tmp_path):
    opened(app.go("bayes"), tmp_path, LABELLED, "Fit a curve")
    assert app.window.tabs.name == "least-squares"


def test_accepting_before_the_preview_has_come_leads_to_the_same_tab(app, tmp_path):
    pd.DataFrame(LABELLED).to_csv(tmp_path / "mine.csv", index=False)
    with app.go("bayes").lagging("view"):
        app.window.files.open(tmp_path / "mine.csv", ["log(bmi)"])
    assert app.window.tabs.name == "naive-bayes"
    assert app.result.dataset.keys == ("glucose", "log(bmi)")


@pytest.mark.parametrize("name", TOPICS)
def test_a_tab_lists_just_the_samples_that_it_can_solve(name):
    topic, solved = catalogue.topic(name), []
    for key in samples():
        try:
            topic.solve(topic.with_table(topic.opening, key, sample_table(key)), sample_table(key))
        except InputError:
            continue
        solved.append(key)
    assert list(usable_samples(name)) == solved


def test_the_menu_puts_the_users_tables_first(app):
    app.go("least-squares").use(Table("zebras", (numbers("x", [1, 2]), numbers("y", [3, 5]))))
    menu = app.find("Table", QComboBox)
    names = [menu.itemText(index) for index in range(menu.count())]
    assert names[0] == "zebras" and "Old Faithful" in names
    assert samples()["sample:tennis"].name not in names


def test_a_sample_that_the_tab_cannot_use_opens_in_one_that_can(app):
    menu = QMenu(app.go("least-squares").window)
    app.window.tables.fill_samples(menu)
    labelled = menu.findChild(QMenu).actions()
    next(each for each in labelled if each.text().startswith("PlayTennis\t")).trigger()
    app.settle()
    assert (app.window.tabs.name, app.model.spec.table) == ("naive-bayes", "sample:tennis")


def test_the_dialog_shows_several_notes_without_scrolling(app, tmp_path):
    def operate(dialog):
        app.settle()
        assert dialog.notes.text().count("\n") == 4
        assert dialog.notes.height() <= dialog.notes.parentWidget().height()
        return True

    rows = "01/02/2024,($3),-999\n02/02/2024,$4,-999\n03/02/2024,$9,1\n04/02/2024,$7,2\n"
    (tmp_path / "mine.csv").write_text("Title\nday,gain,temp\n" + rows)
    app.dialogs.operate = operate
    app.open(tmp_path / "mine.csv")
    assert app.model.table.rows == 4


@pytest.mark.parametrize(
    ("aim", "label", "also"),
    [
        ("Fit a curve", "glucose", "mdl"),
        ("Fit a curve", "grade", "naive-bayes"),
        ("Predict a class", "site", "cross-entropy"),
    ],
)
def test_the_dialog_takes_the_column_to_predict(app, tmp_path, aim, label, also):
    def operate(dialog):
        app.push(aim, dialog)
        app.choose("Predict", label, dialog)
        assert label in app.find(aim, within=dialog).text()
        return True

    columns = {"site": list("abcd") * 10, "grade": [1, 2, 3, 4, 5] * 8} | LABELLED
    pd.DataFrame(columns).to_csv(tmp_path / "mine.csv", index=False)
    app.dialogs.operate = operate
    app.open(tmp_path / "mine.csv")
    assert app.result.dataset.label.name == label
    key = app.model.spec.table
    app.go(also).model.choose_table(key)
    app.settle()
    assert app.result.dataset.label.name == label


def predicted_through_the_dialog(app, path, operate):
    def operated(dialog):
        operate(dialog)
        return True

    rng = np.random.default_rng(0)
    columns = {"wage": rng.gamma(9, size=40).round(2), "age": rng.normal(40, 9, 40).round(1)}
    pd.DataFrame(columns | {"tenure": rng.random(40), "union": ["no", "yes"] * 20}).to_csv(path)
    app.dialogs.operate = operated
    app.open(path)
    return app.window.tabs.name, app.result.dataset.label.name


@pytest.mark.parametrize(
    ("aim", "label", "topic"),
    [
        ("Predict a class", "wage", "least-squares"),
        ("Fit a curve", "union", "naive-bayes"),
        ("Find groups", "age", "least-squares"),
    ],
)
def test_the_column_to_predict_brings_a_tab_that_can(app, tmp_path, aim, label, topic):
    def operate(dialog):
        app.push(aim, dialog)
        app.choose("Predict", label, dialog)
        assert app.find("Predict", within=dialog).count() == 4  # all but the row names

    assert predicted_through_the_dialog(app, tmp_path / "pay.csv", operate) == (topic, label)


def test_a_column_that_was_the_label_by_mistake_is_as_it_was_before(app, tmp_path):
    def operate(dialog):
        for column, role in ("tenure", "Ignored"), ("tenure", "Label"), ("column 1", "Label"):
            app.choose("Column", column, dialog)
            app.choose("Role", role, dialog)
        app.choose("Predict", "wage", dialog)
        heading = dialog.preview.fontMetrics().horizontalAdvance("number · label")
        assert dialog.preview.columnWidth(1) > heading

    predicted_through_the_dialog(app, tmp_path / "pay.csv", operate)
    assert [column.name for column in app.result.dataset.inputs] == ["age", "union"]


@pytest.mark.parametrize(
    ("labels", "topic"), [(["mpg"], "least-squares"), (["mpg", "manual"], "naive-bayes")]
)
def test_a_number_brings_the_tab_that_is_usual_for_it(app, tmp_path, labels, topic):
    def operate(dialog):
        assert app.find("Predict", within=dialog).findText("sold") < 0
        for label in labels:
            app.choose("Predict", label, dialog)
        return True

    rng = np.random.default_rng(0)
    cars = {"sold": pd.date_range("2020", periods=90), "mpg": rng.integers(15, 35, 90)}
    cars |= {"manual": rng.integers(2, size=90), "tons": rng.random(90), "type": list("abc") * 30}
    pd.DataFrame(cars).to_csv(tmp_path / "cars.csv", index=False)
    app.dialogs.operate = operate
    app.open(tmp_path / "cars.csv")
    assert (app.window.tabs.name, app.result.dataset.label.name) == (topic, labels[-1])
