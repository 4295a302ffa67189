"""Noise and gross outliers, in the real window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtWidgets import QComboBox
from scipy.special import softmax

from bayesgui import words
from bayesgui.data import edits
from bayesgui.protocol import palette
from tests.em.cases import FAITHFUL, as_table, groups, log_joints, points_of, said

FOLD, NOISE = "Noise and locks", "Noise for stray rows"
TYPO = edits.with_cell(FAITHFUL, 4, "waiting (min)", "850")


def oracle(points, mixture):
    """The responsibilities by scipy, with the noise last."""
    gaussians = log_joints(points, mixture.weights, mixture.means, mixture.covariances())
    uniform = np.log(mixture.noise / np.ptp(points, axis=0).prod())
    return softmax(np.vstack([gaussians, np.full(len(points), uniform)]), axis=0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("remedy", ["Add noise", "Disable the row"])
def test_one_click_deals_with_a_typo_and_one_undoes_it(app, remedy, seed):
    app.go("em").use(TYPO)
    app.push("Start and stop")
    app.type("Seed", str(seed))
    app.press("End")
    assert "row 5" in said(app.result)
    before = app.window.document.state
    app.push(remedy)
    assert app.result.timeline.finished and "850" not in said(app.result)
    assert_allclose(np.sort(app.result.means[:, 1]), [54.48, 79.97], atol=0.1)
    assert app.model.table.enabled[4] == app.model.spec.noise == (remedy == "Add noise")
    app.model.undo()
    assert app.window.document.state is before


def test_noise_has_the_same_numbers_everywhere(app):
    app.go("em").use(TYPO)
    app.push(FOLD)
    app.push(NOISE)
    app.push("Start and stop")
    app.push("Find best fit")
    result, points = app.result, points_of(TYPO)
    wanted = oracle(points, result.run.mixture)
    codes = np.array([0, 1, palette.NOISE])[wanted.argmax(axis=0)]
    assert_array_equal(result.colouring.labels, codes)
    assert result.colouring.colours[4] == palette.neutral(1)[0]
    assert "noise: 100%" in app.hover(app.page.canvas.plot, points[4])
    app.click(app.page.canvas.plot, points[4])
    assert "belongs 100% to the noise" in app.result.working.text
    assert app.result.working.formula[0].startswith("r_{i,0}")
    assert app.page.table.texts(9)[-1][:2] == ["noise", words.number(wanted[2].mean(), 2)]
    assert result.report["Class sizes"].text.endswith("with 1 in the noise")
    parameters = result.exported("parameters")
    assert parameters.find("component").values.tolist() == [1, 2, 0]
    assert_allclose(parameters.find("weight").values, wanted.mean(axis=1), atol=1e-4)
    app.choose("Side view", "Least likely")
    assert app.page.side_card.grid.texts(1)[1][:2] == ["5", "noise"]


def test_the_histogram_and_its_curves_hold_the_noise(app):
    app.go("em", "One column").push(FOLD)
    app.push(NOISE)
    app.press("Right", 5)
    result = app.result
    curves, edges = result.curves, result.axes.bins[0]
    areas = np.diff(curves.x) @ (curves.parts[:, 1:] + curves.parts[:, :-1]).T / 2
    assert_allclose(areas, result.run.mixture.all_weights, atol=0.002)
    wanted = oracle(points_of(FAITHFUL)[:, 1:], result.run.mixture).mean(axis=1)
    assert_allclose(result.colouring.stacks @ np.diff(edges), wanted)


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_every_view_takes_noise_and_holes(app, columns):
    points = groups(0, 120, columns)
    points[::9, 0] = np.nan
    table = as_table(np.column_stack([points, np.arange(120) % 2]))
    app.go("em").use(edits.with_role(table, table.columns[-1].key, "label"))
    app.push(FOLD)
    app.push(NOISE)
    for key in ("Home", "Right", "End"):
        app.press(key)
        for chooser in ("Show", "Side view"):
            box = app.find(chooser, QComboBox)
            for text in [box.itemText(index) for index in range(box.count())]:
                app.choose(chooser, text)
                assert app.result is not None, text
    app.choose("Side view", "Cross-table")
    assert app.page.side_card.grid.texts(0)[0] == ["", "1", "2", "noise"]
