"""The tab, worked as a user would."""

import numpy as np
import pytest

from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from tests.least_squares.points import table


def test_dragging_the_line_trades_error_for_likelihood(app):
    app.go("least-squares")
    before, (grip, pivot) = app.result.yours, app.result.handles
    app.drag(app.page.canvas.plot, grip, (grip[0], 2.5), (grip[0], 2.0))
    after = app.result.yours
    assert app.result.handles == pytest.approx(np.array([(grip[0], 2.0), pivot]), abs=1e-6)
    assert after.sse < before.sse
    assert after.log_likelihood - before.log_likelihood == pytest.approx(
        (before.sse - after.sse) / 2
    )
    app.do("undo")
    assert app.result.yours == before


def test_the_map_the_grid_and_the_button_all_place_the_line(app):
    app.go("least-squares")
    app.drag(app.page.map, (3, 0.2), (2, 1))
    assert app.model.spec.line == pytest.approx((2, 1))
    app.click(app.page.map, (0, 1.5))
    assert app.model.spec.line == pytest.approx((0, 1.5), abs=1e-9)
    app.type_cell(app.page.table, 1, 1, "1/2")
    assert app.result.yours.sse == pytest.approx(1 + 2.5**2 + 1 + 3.5**2 + 4)
    app.push("Snap your line to ML")
    assert app.result.yours == app.result.best and "as good as any" in app.result.working.text


def test_sigma_moves_the_likelihood_and_not_the_curve(app):
    app.go("least-squares", "σ does not move the curve")
    before = app.result
    app.drag(app.page.profile_plot, (0.3, before.log_likelihood), (0.2, 0))
    assert app.result.sigma == 0.2 and app.result.log_likelihood > before.log_likelihood
    assert np.array_equal(app.result.curve, before.curve)


def test_an_outlier_drags_least_squares_but_not_laplace(app):
    app.go("least-squares", "One outlier")
    app.drag(app.page.canvas.plot, (4, 25), (4, 15))
    assert app.result.coefficients == pytest.approx([1, 1])
    assert app.result.squares_coefficients == pytest.approx([-1, 3])


def test_the_band_narrows_as_points_arrive_and_takes_in_new_ones(app):
    app.go("least-squares", "Points arrive")
    widths = []
    while not app.result.timeline.finished:
        widths.append(app.result.band_width)
        app.press("Right")
    assert len(widths) == 17 and np.all(np.diff(widths) < 0)
    app.push("Add")
    app.click(app.page.canvas.plot, (10, 2))
    assert app.result.seen == 21


def test_the_users_line_holds_still_while_points_move(app):
    app.go("least-squares").use(table([1990, 2000, 2010, 2020], [1, 3, 2, 5]))
    app.push("Your own line")
    before = app.result
    app.push("Move")
    app.drag(app.page.canvas.plot, (2010, 2), (2010, 4))
    assert app.result.best.slope > before.best.slope
    assert app.result.your_curve == pytest.approx(before.your_curve)
    assert 1990 <= app.result.surface.anchor <= 2020


def test_choosing_y_as_x_swaps_them_and_drops_the_old_units(app):
    app.go("least-squares").choose("Input, x", "y")
    assert app.result.points.names == ("y", "x")
    assert (app.model.spec.line, app.model.spec.sigma) == (None, None)
    assert app.result.coefficients == pytest.approx([-0.4, 0.8])


def test_drawing_a_point_never_changes_the_axes(app):
    a, b = np.random.default_rng(0).normal(size=(2, 12))
    columns = numbers("a", a), numbers("b", b), numbers("class", [0, 1] * 6, "label")
    app.go("least-squares").use(Table("three", columns))
    app.model.edit_table(
        "Type", lambda old: edits.with_rows(old, 1, {"a": 0.5, "b": 0.5, "class": 0.5})
    )
    assert app.result.points.names == ("a", "b")


def test_the_cards_show_four_digits_of_the_report(app):
    app.go("least-squares", "One outlier")
    assert app.page.table.texts(9) == [
        ["term", "Laplace", "least squares"],
        ["constant", "1.000", "−3.000"],
        ["x", "1.000", "5.000"],
    ]
    assert app.page.table_card.figure.text() == "absolute error 20.00"
