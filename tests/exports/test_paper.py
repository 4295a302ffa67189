"""A table's default figure names its own columns and classes, and cuts nothing short."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from bayesgui.shell.export import figures
from bayesgui.shell.export.style import PRINT, Style
from bayesgui.topics.least_squares.points import OBSERVED
from tests.data.cells import table_of
from tests.exports.test_figures import texts

LONG = "no-recurrence-events", "recurrence-events"


def drawing(plot, style=PRINT):
    return figures.svg(figures.of_plot(plot, QSize(1500, 1000), style))


def written(app, style=PRINT):
    return texts(drawing(app.tab.plots()[0], style))


def show(app, topic, mode="", **columns):
    app.go(topic)
    if mode:
        app.choose("Mode", mode)
    rows = columns, *zip(*columns.values(), strict=True)
    app.use(table_of("\n".join(",".join(map(str, row)) for row in rows)))


@pytest.mark.parametrize(("ages", "named"), [("ab", True), ("abcdefg", False)])
def test_cells_have_a_legend_whole_captions_and_no_selection(app, ages, named):
    rows = range(84)
    show(
        app,
        "naive-bayes",
        "Decision regions",
        age=(ages[i % len(ages)] for i in rows),
        stage=("xyz"[i % 3] for i in rows),
        outcome=(LONG[i % 5 == 0] for i in rows),
    )
    found = written(app)
    assert {"outcome:", *LONG} < set(found) and "…" not in "".join(found)
    captions = [text for text in found if text.endswith("%")]
    assert len(captions) == 3 * len(ages)
    assert {text.startswith(LONG) for text in captions} == {named}
    assert "outcome:" not in written(app, Style(legend=False))
    ringed = drawing(app.page.canvas.plot, Style(kept=frozenset(["selections"])))
    assert len(ringed) > len(drawing(app.page.canvas.plot))


def test_intervals_say_what_changes_and_keep_their_legend_outside(app):
    rng = np.random.default_rng(0)
    levels = {"influence": ["lo", "hi"], "contact": ["no", "yes"], "kind": ["p", "q"]}
    levels["class"] = ["Low", "Medium", "High"]
    show(app, "cross-entropy", **{n: rng.choice(v, 200).tolist() for n, v in levels.items()})
    plot, found = app.page.intervals.plot, written(app)
    assert found[0] == "How does class change with each input?" and "class:" in found
    bottom = plot.view().rect.bottom()
    plot.set_keys_below([])
    assert plot.view().rect.bottom() >= bottom + 18


def test_a_legend_says_whose_classes_0_and_1_are(app):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 40)).tolist()
    show(app, "cross-entropy", GPA=x, TUCE=y, GRADE=[0, 1] * 20)
    assert written(app)[-3:] == ["GRADE:", "0", "1"]


def test_a_tree_has_room_for_a_long_name(app):
    name = "spectacle-prescription-given"
    show(app, "mdl", **{name: "ab" * 30, "lenses": ["hard", "soft"] * 30})
    found = written(app)
    assert f"{name}?" in found and "lenses:" in found


def test_a_polynomial_ends_with_its_data_and_errors_start_at_zero(app):
    app.go("mdl").choose("Mode", "Noisy cubic")
    points = app.result.points
    assert points.grid[OBSERVED][[0, -1]] == pytest.approx(points.x_range)
    for curve in app.page.curves._curves:
        assert curve.x[[0, -1]] == pytest.approx(points.x_range)
    assert app.page.error_plot.view().y[0] == 0


def test_a_coin_is_framed_by_its_posterior_and_named_by_its_table(app):
    show(app, "bayes", "A coin", Admit=["Admitted"] * 1755 + ["Rejected"] * 2771)
    app.tab.playback.finish()
    app.settle()
    (left, right), (low, high) = app.page.plot.view().x, app.result.interval
    assert 0.34 < left < low < high < right < 0.44
    found = "".join(written(app))
    assert f"the chance of Admit = {app.result.dataset.positive}" in found
    assert "heads" not in found and "coin" not in found
    app.tab.playback.go_to(10)
    app.settle()
    assert app.page.plot.view().x == pytest.approx((-0.02, 1.02))


@pytest.mark.parametrize("step", [0, 1])
@pytest.mark.parametrize("size", [(460, 210), (660, 110)])
def test_the_people_fit_a_small_plot(app, size, step):
    app.go("bayes").tab.playback.go_to(step)
    app.settle()
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        app.page.plot.draw_on(painter, QRectF(image.rect()), 1, False)
    lowest = max(box.bottom() for box, _ in app.page.people._regions)
    assert size[1] / 2 < lowest <= 0.8 * size[1]  # which leaves room for the answer
