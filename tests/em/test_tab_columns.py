"""Many columns, dated columns and deleted columns, in the real window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesgui import words
from bayesgui.data import dates, edits
from bayesgui.data.table import Table, dated
from tests.em.cases import IRIS, as_table, groups, points_of


def means_listed(grid):
    """Each typeable cell's place and mean, by its heading and component."""
    found, headings = {}, grid.cells.headers
    for row, cells in enumerate(grid.cells.rows):
        if not cells[0].text:
            headings = [cell.tip for cell in cells]
        for column, cell in enumerate(cells):
            if cell.typed is not None:
                found[headings[column], int(cells[0].text) - 1] = row, column, cell.typed
    return found


@pytest.mark.parametrize(
    ("columns", "k", "unit"), [(13, 3, 1), (4, 9, 1), (5, 2, 1e8), (2, 2, 1e11)]
)
def test_every_fitted_column_is_listed_without_scrolling_sideways(app, columns, k, unit):
    app.go("em").use(as_table(groups(0, 400, columns) * unit))
    app.type("Components", str(k))
    app.press("Right", 2)
    grid, means = app.page.table, app.result.run.mixture.means
    found = means_listed(grid)
    listed = [[words.parse_number(found[f"x{j}", i][2]) for j in range(columns)] for i in range(k)]
    assert_allclose(listed, means, rtol=1e-3)
    assert not grid.horizontalScrollBar().isVisible()
    assert app.page.side_card.height() > app.page.table_card.height()


@pytest.mark.parametrize("principal", [False, True])
def test_a_mean_that_is_not_plotted_can_be_typed(app, principal):
    app.go("em", "Four columns at once")
    app.model.change("View", principal=principal, noise=True)
    app.settle()
    wanted = app.result.run.mixture.means.copy()
    wanted[2, 3] = 1.5
    app.type_cell(app.page.table, *means_listed(app.page.table)[IRIS.columns[3].name, 2][:2], "1.5")
    assert app.result.run.mixture.means.tolist() == wanted.tolist()


def test_the_profiles_are_standardised_means(app):
    app.go("em", "Four columns at once").choose("Show", "Profiles")
    app.press("End")
    points, means, drawn = points_of(IRIS), app.result.run.mixture.means, app.page.points
    assert_allclose(drawn.x.reshape(3, 4), (means - points.mean(axis=0)) / points.std(axis=0))
    said = app.hover(app.page.plot, (drawn.x[6], drawn.y[6]))
    assert f"component 2\n{IRIS.columns[2].name}: {words.number(means[1, 2])} ±" in said


def test_the_scales_of_the_pairs_are_those_of_their_points(app):
    app.go("em", "Four columns at once").choose("Show", "Grid of pairs")
    pairs, points = app.result.pairs, points_of(IRIS)
    for place, (corner, keys) in enumerate(pairs.cells.items()):
        for drawn, edge, key in zip((pairs.x, pairs.y), corner, keys, strict=True):
            column = app.result.dataset.keys.index(key)
            values = np.interp(drawn.reshape(-1, 150)[place] - edge, (0, 1), pairs.spans[column])
            assert_allclose(values, points[:, column])


def test_a_dated_mean_is_read_typed_and_exported_as_a_date(app):
    days = np.round(19_000 + 30 * groups(0, 100, 2))
    app.go("em").use(Table("days", (dated("sent", days[:, 0]), dated("paid", days[:, 1]))))
    app.type_cell(app.page.table, *means_listed(app.page.table)["paid", 0][:2], "2022-01-08")
    assert app.result.means[0, 1] == dates.parse("2022-01-08")
    assert app.result.exported("parameters").find("mean of paid").cell(0) == "2022-01-08"
    app.press("Right", 2)
    assert "is now 202" in app.result.working.text


def test_columns_that_have_gone_fall_back_to_the_defaults(app):
    app.go("em", "Does it find the species?").choose("Show", "Responsibility")
    app.choose("Across", "body mass (g)")
    app.choose("Label column", "sex")
    for key in ("body mass (g)", "sex"):
        app.model.edit_table("Delete", lambda table, key=key: edits.without_column(table, key))
        app.settle()
    assert app.result.axes.names[0] in ("bill length (mm)", "flipper length (mm)")
    assert app.result.cross_table.column.name == "species"
