"""The shared pages, through their real widgets."""

import csv

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from bayesgui.data import edits
from bayesgui.protocol import palette
from bayesgui.views.widgets.grid import Grid
from tests.evaluation.tables import INPUTS, assert_scores, heights, patients, written

MODE = "Is it any good?"


def opened(app, topic, frame, tmp_path):
    app.go(topic).open(written(frame, tmp_path / "train.csv"))
    app.choose("Mode", MODE)
    return app.page


def test_costs_move_the_answers_the_regions_and_apply_but_no_probability(app, tmp_path):
    frame = patients().drop(columns="ward")
    page = opened(app, "naive-bayes", frame, tmp_path)
    trial, classes = app.result.scores.trial, app.result.model.classes
    ill, well = classes.index("ill"), classes.index("well")
    chances = trial.predictions.probabilities[ill]

    app.type_cell(app.find("Costs", Grid), ill, 1 + well, "4")
    assert app.result.scores.trial is trial and app.find("Threshold").text() == "0.2"
    assert app.result.scores.matrix[:, ill].sum() == (chances > 0.2).sum()

    start, history = page.threshold.places[0], app.window.document.history.place
    app.drag(page.roc_plot, start, (0.3, 0.8), (0.05, 0.35))
    scores = app.result.scores
    assert scores.threshold > 0.5 and page.threshold.places[0] == pytest.approx(
        (0.05, 0.35), abs=0.1
    )
    assert scores.matrix[:, ill].sum() == (chances > scores.threshold).sum()
    assert app.window.document.history.place == history + 1

    app.type("Threshold", "10%")
    app.choose("Mode", "Decision regions")
    regions, x, y = app.result.regions, np.linspace(-2, 3, 11), np.linspace(2, -2, 5)
    peer = GaussianNB(var_smoothing=0).fit(frame[INPUTS].values, frame.outcome)
    expected = np.array([[peer.predict_proba([[a, b]])[0, 0] for a in x] for b in y])
    hues = palette.packed(np.where(expected > 0.1, ill, well))
    assert (regions.shade(x, y) & 0xFFFFFF == hues & 0xFFFFFF).all()
    assert regions.posterior(x[0], y[0])[ill] == pytest.approx(expected[0, 0])

    app.dialogs.path_to_save = lambda *_: tmp_path / "out.csv"
    app.do("apply")
    for row in csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()):
        assert (row["predicted outcome"] == "ill") == (float(row["P(ill)"]) > 0.1)
    app.choose("Mode", MODE)
    app.model.choose_table("sample:tennis")
    assert not app.model.spec.class_costs


def test_a_second_file_is_tested_kept_and_undone(app, tmp_path):
    frame, other = (patients(seed=seed).drop(columns="ward") for seed in (0, 1))
    app.go("naive-bayes").open(written(frame, tmp_path / "train.csv"))
    app.dialogs.path = written(other, tmp_path / "test.csv")
    app.do("test")
    peer = GaussianNB(var_smoothing=0).fit(frame[INPUTS], frame.outcome)
    expected = other.outcome, peer.predict_proba(other[INPUTS]), peer.classes_
    assert_scores(app.result.scores.plain(), *expected)
    app.click(app.page.matrix, (0, 0))
    assert not len(app.model.selection) and app.page.hint.text().startswith("In the second file")
    app.push("Compare classifiers")
    names = [row[0] for row in app.page.scores.texts(9)[1:]]
    assert names[:4] == ["Naive Bayes", "Logistic regression", "MDL tree", "Always “well”"]

    app.model.edit_table("Derive", lambda table: edits.with_definitions(table, ["c=a*b"]))
    app.settle()
    assert app.result.scores.trial.table.name == "test" and "c" in app.result.dataset.keys
    app.do("undo")
    app.dialogs.path = tmp_path / "a.bayes"
    app.do("save")
    app.do("undo")
    app.do("undo")
    assert app.model.spec.mode == "regions"
    app.window.document.redo()
    app.window.document.redo()
    app.do("new")
    app.open(tmp_path / "a.bayes")
    assert_scores(app.result.scores.plain(), *expected)


def test_a_file_without_labels_gets_a_sentence(app, tmp_path):
    opened(app, "naive-bayes", patients(), tmp_path)
    app.dialogs.path = written(patients().drop(columns="outcome"), tmp_path / "test.csv")
    app.do("test")
    assert "lacks “outcome”" in app.model.problem
    app.choose("Method", "Leave-one-out")
    app.push("Folds, groups and test file")
    app.choose("Group by", "ward")
    assert app.result.scores.trial.folds.count == 9


def test_a_regression_shows_its_held_out_residuals(app, tmp_path):
    frame = heights()
    page = opened(app, "least-squares", frame, tmp_path)
    folds = PredefinedSplit(app.result.scores.trial.folds.of_rows)
    held = cross_val_predict(LinearRegression(), frame[["x"]], frame.y, cv=folds)
    np.testing.assert_allclose([page.residuals.x, page.residuals.y], [held, frame.y - held])
    worst = int(np.abs(frame.y - held).argmax())
    app.click(page.plot, (held[worst], frame.y[worst] - held[worst]))
    assert app.model.selection.tolist() == [worst]
    np.testing.assert_allclose(app.result.exported().column("residual").values, frame.y - held)


def test_many_classes_have_a_list_of_costs_that_needs_no_sideways_scroll(app, tmp_path):
    frame = patients().drop(columns="outcome")
    opened(app, "naive-bayes", frame, tmp_path)
    app.push("Costs of mistakes")
    grid, classes = app.find("Costs", Grid), app.result.model.classes
    assert len(classes) == 9 and not grid.horizontalScrollBar().isVisible()
    app.type_cell(grid, 2, 2, "5")
    assert app.result.report["Costs"].text.startswith(f"5 for any mistake on “{classes[2]}”; ")
    app.type_cell(grid, 9 + 2 * 9 + 4, 2, "7")
    assert app.result.scores.judged.answers.costs[2].tolist() == [5, 5, 0, 5, 7, 5, 5, 5, 5]
    assert grid.cells.rows[2][2].text == "mixed"
