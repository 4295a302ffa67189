"""Stepping and dragging in the real window."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesgui import words
from tests.em.cases import FAITHFUL, as_table, groups, log_densities, points_of, responsibilities_of


@pytest.fixture
def em(app):
    return app.go("em")


def cell(grid, row, column):
    return grid.model().index(row, column).data()


def test_e_changes_only_colours_and_m_only_components(em):
    def seen():
        result = em.result
        return result.colouring.colours.tobytes(), (result.means.tobytes(), result.model.bic)

    for step in range(6):
        before = seen()
        em.push("M step →" if step % 2 else "E step →")
        assert [a != b for a, b in zip(before, seen(), strict=True)] == [not step % 2, step % 2]
        assert em.result.working.title == ("M step" if step % 2 else "E step")


def test_keys_and_the_timeline(em):
    em.press("Right", 5)
    em.press("Left")
    assert em.result.step == 4
    em.press("End")
    assert em.result.timeline.finished
    assert em.page.score_card.figure.text().startswith("−1,130.26")
    scores = em.result.run.log_likelihoods
    em.tab.transport.slider.setValue(7)
    em.settle()
    assert em.result.run.log_likelihood == scores[3]
    em.click(em.page.score_plot, (5, scores[5]))
    assert em.result.step == 11
    em.press("Home")
    assert em.result.step == 0
    assert_array_equal(em.result.run.log_likelihoods, scores)


def test_play_runs_to_the_end_and_stops(em, qtbot):
    em.tab.playback.set_speed(500)
    em.press("Space")
    qtbot.waitUntil(lambda: not em.tab.playback.playing, timeout=20_000)
    assert em.result.timeline.finished


@pytest.mark.parametrize("steps", [0, 1, 4, 5])
@pytest.mark.parametrize(
    ("preset", "target"),
    [(None, (2.0, 55.0)), ("Four columns at once", (0.5, 1.0)), ("One column", (70.0, 0.0))],
)
def test_a_drag_is_one_undo_step_and_em_goes_on_from_it(em, preset, target, steps):
    em.go("em", preset)
    em.press("Right", steps)
    before, history = em.result, em.window.document.history
    index, axes = history.place, before.means.shape[1]
    start = np.pad(before.means[0], (0, 2 - axes))
    em.drag(em.page.canvas.plot, start, (start + target) / 2, target)
    moved = em.result
    assert_allclose(moved.means[0], target[:axes], atol=1e-6)
    assert_array_equal(moved.run.mixture.means[1:], before.run.mixture.means[1:])
    assert history.place == index + 1
    em.press("Right", 2 - moved.step % 2)
    points = np.array([column.values for column in moved.dataset.inputs]).T
    wanted = responsibilities_of(moved) @ points / responsibilities_of(moved).sum(axis=1)[:, None]
    assert_allclose(em.result.run.mixture.means, wanted)
    em.window.document.go_to(index)
    assert_array_equal(em.result.means, before.means)


@pytest.mark.parametrize("steps", [0, 3])
@pytest.mark.parametrize("preset", [None, "Four columns at once", "One column"])
def test_a_mean_can_be_typed(em, preset, steps):
    em.go("em", preset)
    em.press("Right", steps)
    before = em.result.means.copy()
    row = 2 if preset == "Four columns at once" else 1  # a table that wraps has rows of headings
    em.type_cell(em.page.table, row, 2, "nonsense")
    assert "not a number" in em.tab.refusal.text()
    em.type_cell(em.page.table, row, 2, "3/2")
    assert em.result.means[1, 0] == pytest.approx(1.5)
    assert_allclose(em.result.means[1, 1:], before[1, 1:])
    em.model.undo()
    assert_array_equal(em.result.means, before)


def test_a_clicked_point_has_the_same_numbers_everywhere(em, tmp_path):
    point = points_of(FAITHFUL)[148]
    em.click(em.page.canvas.plot, point)
    share = responsibilities_of(em.result)[:, 148].max()
    assert f"Row 149 belongs {words.percent(share)}" in em.result.working.text
    assert words.number(share) in em.result.working.formula[-1]
    assert words.percent(share) in em.hover(em.page.canvas.plot, point)
    sheets = {}
    for name in em.result.report.exports:
        em.dialogs.path = tmp_path / "sheet.csv"
        em.window.exports.save_results(name, at_step=True)
        text = em.dialogs.path.read_text("utf-8-sig")
        sheets[name] = list(csv.DictReader(text.splitlines()))
    row = sheets["memberships"][148]
    assert float(row[f"P(component {row['component']})"]) == share
    assert [float(row["mean of waiting (min)"]) for row in sheets["parameters"]] == [79, 64]
    assert cell(em.page.table, 0, 3).startswith("79.00")
    total = log_densities(points_of(FAITHFUL), em.result.run.mixture).sum()
    assert em.page.score_card.figure.text().startswith(words.fixed(total, 2))


def test_find_best_fit_can_be_rewound(em):
    em.choose("Table", "Iris")
    em.type("Components", "3")
    em.push("Start and stop")
    em.push("Find best fit")
    assert em.result.timeline.finished
    assert em.result.run.log_likelihood == pytest.approx(-180.18548, abs=1e-4)
    em.press("Home")
    assert em.result.run.log_likelihood < -181


def test_sixty_four_components(em):
    em.use(as_table(groups(0, 3000, 2)))
    em.type("Components", "64")
    em.press("Right", 4)
    assert em.page.table.model().rowCount() == 64
    assert em.result.run.mixture.weights.sum() == pytest.approx(1)
    em.type("Components", "65")
    assert "1 to 64" in em.tab.refusal.text()
    assert (em.window.width(), em.window.height()) == (1280, 720)
