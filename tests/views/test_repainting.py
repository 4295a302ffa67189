"""Only what changed is repainted, which must leave the screen as a whole repaint would."""

import numpy as np
import pytest

from bayesgui.views import theme
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid
from tests.driver import pixels


def is_fresh(window):
    return np.array_equal(
        pixels(window.screen().grabWindow(window.winId()).toImage()), pixels(window)
    )


@pytest.mark.parametrize(
    ("topic", "preset"),
    [("bayes", "Which urn?"), ("version-space", None), ("bayes-optimal", None)],
)
def test_steps_leave_nothing_stale(app, topic, preset):
    app.go(topic, preset)
    for key in ("Right", "Right", "Left", "End", "Home"):
        app.press(key)
        app.settle()
        assert is_fresh(app.window)


def test_a_scrolled_grid_shows_each_changed_cell(qtbot):
    theme.apply(theme.LIGHT)
    grid = Grid("Numbers")
    qtbot.addWidget(grid)
    rows = [[f"row {row}", "1", "2"] for row in range(60)]
    grid.set("abc", rows)
    grid.resize(300, 200)
    grid.show()
    grid.scrollTo(grid.cells.index(40, 0))
    for row, column, cell in ((40, 2, "7"), (36, 1, Cell("1", tint=("accent", 0.5)))):
        qtbot.wait(1)
        rows = [list(each) for each in rows]
        rows[row][column] = cell
        before = pixels(grid)
        grid.set("abc", rows)
        qtbot.wait(1)
        assert is_fresh(grid) and not np.array_equal(before, pixels(grid))
