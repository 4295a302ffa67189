"""The Cross entropy tab, worked as a user would."""

import numpy as np
from pytest import approx

from bayesgui.data.table import Table, categories, numbers
from bayesgui.topics.cross_entropy.curve import HANDLE_HEIGHT
from tests.cross_entropy.cases import as_table


def test_the_curve_is_dragged_and_typed(app):
    plot = app.go("cross-entropy").page.canvas.plot
    app.drag(plot, (3.9, 0.5), (3, 0.5), (2.5, 0.4))
    app.drag(plot, (app.result.yours.slope_handle, HANDLE_HEIGHT), (3.5, HANDLE_HEIGHT))
    assert app.model.spec.guess == approx((2.5, 1.73), abs=0.01)
    app.type_cell(app.page.table, 0, 1, "2.7101")
    app.type_cell(app.page.table, 1, 1, "1.5046")
    assert app.page.cost_card.figure.text() == "11.58 bits"
    app.push("Other views")
    app.choose("Unit", "Nats")
    assert app.page.cost_card.figure.text() == "8.030 nats"
    assert "fail, costing" in app.hover(plot, (3.5, 0))


def test_points_are_flipped_moved_and_added(app):
    plot = app.go("cross-entropy", "Too good to fit").page.canvas.plot
    app.click(plot, (2, 1))
    assert app.model.table.column("label").values.tolist() == [0, 0, 1, 0]
    assert app.result.best is not None
    app.drag(plot, (2, 0), (1, 0), (0, 0))
    assert app.result.best is None
    app.click(plot, (-1.5, 1))
    assert [c.values[-2:].tolist() for c in app.model.table.columns] == [[0, -1.5], [0, 1]]
    for _ in range(3):
        app.do("undo")
    assert app.model.spec.table == "sample:parted"


def test_the_map_fit_is_offered_for_separable_points(app):
    app.go("cross-entropy", "Too good to fit").push("Use the MAP fit")
    assert ["slope", "1.007", "1.007"] in app.page.table.texts(9)


def test_the_map_follows_a_dragged_point(app):
    app.go("cross-entropy", "Two inputs").push("Move")
    before = app.result.fit
    x, y = (each.values[0] for each in before.features)
    app.drag(app.page.canvas.plot, (x, y), (2, -0.7))
    assert app.result.fit.loss > before.loss + 3
    app.choose("Across", "y")
    assert [each.term.name for each in app.result.shown] == ["y", "x"]


def test_the_map_names_only_the_lines_that_it_draws(app):
    app.go("cross-entropy", "Two inputs")
    assert "lines at 10%, 50% and 90%" in app.page.canvas.hint.text()
    spots = [[1.0, 2, 3] * 4, [5.0, 9, 6] * 4]  # a quarter are positive on each
    app.use(as_table(spots, [1] * 3 + [0] * 9))
    assert app.result.plane.probability(2, 7) == approx(0.25)
    assert "line" not in app.page.canvas.hint.text()


def test_the_constant_is_dragged_and_snapped(app):
    app.go("cross-entropy", "A constant guess").drag(app.page.plot, (0.5, 1), (0.9, 1))
    assert app.page.main.figure.text() == "3.778 bits"
    app.push("Snap to the best guess")
    assert app.result.divergence == 0


def test_the_descent_steps_and_restarts_from_a_drag(app):
    app.go("cross-entropy", "Gradient against Newton").press("Right", 8)
    gradient, newton = app.result.paths
    assert gradient.losses[-1] > newton.losses[-1] == approx(11.584665839)
    app.drag(app.page.plot, app.model.spec.start, (1, 0))
    assert [path.weights[0].tolist() for path in app.result.paths] == [[1, 0]] * 2
    app.type("Learning rate", "100")
    assert "overshot" in app.result.notices[0].text


def test_a_gentle_curve_keeps_its_slope_handle_on_it_and_in_view(app):
    page = app.go("cross-entropy", "Too good to fit").page
    app.push("Use the MAP fit")
    app.choose("Per", "Standard deviation")
    x, y = page.handles.places[1]
    assert x < page.canvas.plot.view().x[1] < app.result.yours.slope_handle
    assert y == approx(app.result.yours.at(x))
    app.drag(page.canvas.plot, (x, y), (x, 0.7), (x, 0.6))
    assert app.result.yours.at(x) == approx(0.6, abs=0.005)


def test_a_drag_changes_the_users_own_table_only_with_the_edit_tool(app):
    app.go("cross-entropy").use(as_table([[1.0, 2, 3, 4, 5, 6]], [0, 0, 1, 0, 1, 1]))
    table, plot = app.model.table, app.page.canvas.plot
    app.click(plot, (2, 0))
    assert app.result.working.title == "The cost of row 2"
    app.drag(plot, (2, 0), (2.3, 0), (2.5, 0))
    assert app.model.table is table
    app.push("Edit")
    app.drag(plot, (2, 0), (2.3, 0), (2.5, 0))
    assert app.model.table.column("x0").values[1] == approx(2.5, abs=0.02)


def test_flipping_labels_keeps_the_positive_class(app):
    columns = numbers("x", [1.0, 2, 3, 4, 5]), categories("c", list("ababb"), "label")
    app.go("cross-entropy").use(Table("t", columns))
    app.push("Edit")
    app.click(app.page.canvas.plot, (5, 0))
    assert (app.result.dataset.positive, app.result.fit.is_positive.sum()) == ("a", 3)


def test_a_crowded_plot_keeps_estimates_before_terms_that_diverge(app):
    rng = np.random.default_rng(0)
    age, sites = rng.normal(size=400), np.r_[np.arange(1, 21), np.zeros(380, int)]
    died = np.where(rng.logistic(size=400) < 2 * age, "yes", "no")
    site = categories("site", [f"s{each:02}" for each in sites])
    table = Table("t", (site, numbers("age", age), categories("died", list(died), "label")))
    app.go("cross-entropy").use(table)
    app.choose("Show", "Odds ratios")
    assert "age" in app.result.effects.names
    assert not app.page.facts.table.horizontalScrollBar().isVisible()
