"""The tab, through its real widgets."""

import csv

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from bayesgui.data.table import Table, categories, numbers
from bayesgui.errors import InputError
from bayesgui.protocol import palette
from bayesgui.topics import naive_bayes
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.views.tabs.naive_bayes.priors import PriorGrid
from tests.contract.tables import AWKWARD
from tests.driver import pixels
from tests.naive_bayes.tables import by, labelled, mixed

TOPIC = "naive-bayes"


def test_regions_follow_the_priors_and_the_points(app):
    page = app.go(TOPIC).page
    plot, place = page.canvas.plot, (44.0, 20.9)
    before, picture = app.result.regions.posterior(*place), pixels(plot)
    assert f"Adelie {100 * before[0]:.3g}%" in app.hover(plot, place)
    app.drag(page.prior_plot, (app.result.model.priors[0], 0), (0.6, 0), (0.9, 0))
    assert app.result.model.priors[0] == pytest.approx(0.9, abs=0.005)
    assert app.result.regions.posterior(*place)[0] > before[0]
    assert (pixels(plot) != picture).any()
    app.type_cell(page.priors, 1, 1, "1/2")
    assert app.result.model.priors[1] == pytest.approx(0.5)
    app.type_cell(page.priors, 1, 1, "2")
    assert "from 0 to 1" in app.tab.refusal.text()

    before = app.result.regions.posterior(56, 14)[0]
    app.push("Spray")
    app.drag(plot, (55, 14), (56, 14), (57, 14))
    assert len(app.result.dataset.rows) > 344
    assert app.result.regions.posterior(56, 14)[0] > before


def test_the_shading_has_the_winners_colour(app):
    regions = app.go(TOPIC).result.regions
    x, y = np.linspace(33, 58, 9), np.linspace(21, 14, 7)
    expected = [[regions.posterior(a, b).argmax() for a in x] for b in y]
    assert (regions.shade(x, y) & 0xFFFFFF == palette.packed(np.array(expected)) & 0xFFFFFF).all()


def test_other_columns_are_left_out_or_held_and_the_plot_says_which(app):
    app.go(TOPIC)
    assert "5 other columns left out" in app.result.caption
    app.push("Other views")
    app.choose("The rest", "Held at a row")
    app.model.select(np.array([200]))
    app.settle()
    assert "held at row 201" in app.result.caption
    assert app.result.wrong.sum() == len(app.result.wrong) - app.result.scores[-1][1]


def test_a_clicked_place_is_explained(app):
    app.go(TOPIC).click(app.page.canvas.plot, (56, 14))
    probabilities = app.result.product.posteriors[:, -1]
    assert app.result.case_at == pytest.approx((56, 14), abs=0.1)
    app.choose("Mode", "One prediction")
    app.do("finish")
    np.testing.assert_allclose(app.result.product.posteriors[:, -1], probabilities)


def test_stepping_through_the_product(app):
    page = app.go(TOPIC, "PlayTennis").page
    app.press("Right", 2)
    assert page.factors.texts(9)[3] == ["Temperature = Cool", "3/9", "1/5", "0.4737"]
    assert page.factors.texts(9)[4] == ["Humidity = High", "", "", ""]
    app.do("finish")
    assert page.main.figure.text() == "P(No) = 0.7954"
    assert app.result.waterfall.total == pytest.approx(np.log(486 / 125))
    app.click_cell(page.counts, 1, 2)
    assert app.model.selection.tolist() == [0, 1, 7]
    app.click_cell(page.query, 0, 1)
    menu = page.findChild(QMenu)
    menu.actions()[-1].trigger()
    menu.close()
    app.settle()
    assert page.main.figure.text() == "P(No) = 0.5902"


def test_a_typed_message_is_tinted_and_stays_text(app):
    page = app.go(TOPIC, "Two text models disagree").page
    app.choose("Text", "Bernoulli")
    assert page.main.figure.text() == "P(other) = 0.8089"
    app.choose("Text", "Multinomial")
    app.type("Message", "<b>Macao</b> Beijing Tokyo Paris")
    tints = dict(app.result.tints)
    assert tints["Macao"] > 0 > tints["Tokyo"] and tints["Paris"] == 0
    assert "<b>" not in page.tinted.text()
    app.click_cell(page.counts, 2, 0)
    assert app.model.selection.tolist() == [2]


def test_confusion_cells_select_their_rows_and_the_model_applies(app, tmp_path):
    page = app.go(TOPIC, "Worse than guessing").page
    app.click(page.matrix, (0, -1))
    assert len(app.model.selection) == app.result.scores.matrix[1, 0] > 0
    assert {app.model.table.label.cell(row) for row in app.model.selection} == {"No"}
    app.dialogs.path = tmp_path / "days.csv"
    app.dialogs.path.write_text(
        "Outlook,Temperature,Humidity,Wind\n" + "Sunny,Cool,High,Strong\nRain,Hot,Normal,Weak\n"
    )
    app.dialogs.path_to_save = lambda *_: tmp_path / "out.csv"
    app.push("Apply to another file…")
    first = next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert first["predicted PlayTennis"] == "No"
    assert float(first["P(No)"]) == pytest.approx(3025 / 4201)


def test_every_pair_of_axes_draws(app):
    app.go(TOPIC).use(mixed(0))
    for across, up in ("ac", "ca", "ba"):
        app.choose("Across", across)
        app.choose("Up", up)
        assert [app.result.dataset.inputs[p].key for p in app.result.places] == [across, up]
        assert pixels(app.page.canvas.plot).std() > 0
    for column in (numbers("x", [1, 2, 4, 6]), categories("x", "ppqq")):
        app.use(Table("one", (column, categories("y", "aabb", "label"))))
        assert app.result.scores == [("Naive, on the axes", 4)]
        assert pixels(app.page.canvas.plot).std() > 0


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("mode", ["regions", "explain", "ranking", "evaluate"])
def test_odd_specs_on_awkward_tables(mode):
    odd = NaiveSpec(mode=mode, smoothing="none", row=99, hold=True, full=True, testing=by(True))
    typed = replace(
        odd, query=(("x", "1e99"), ("colour", "?")), priors="typed", weights=(("a", 0),)
    )
    answered = 0
    for table in AWKWARD.values():
        for spec in (odd, typed):
            try:
                answered += bool(naive_bayes.TOPIC.solve(spec, table).working.formula)
            except InputError as error:
                assert str(error).endswith(".")
    assert answered > 15


@pytest.mark.parametrize(
    ("name", "rows", "least"),
    [
        ("agaricus-lepiota.data", 8124, 0.94),
        ("penguins.csv", 344, 0.95),
        ("titanic_kaggle.csv", 891, 0.75),
        ("SMSSpamCollection", 5574, 0.98),
    ],
)
def test_public_files_go_from_the_dialog_to_an_evaluation(app, corpus, name, rows, least):
    app.go(TOPIC).open(corpus / "text" / name)
    assert app.result is not None
    app.choose("Mode", "Is it any good?")
    score, baseline = app.result.scores.score.confusion, app.result.scores.baseline.confusion
    assert score.rows == rows and score.accuracy > least > baseline.accuracy


def test_one_click_makes_small_whole_numbers_categories(app):
    rng = np.random.default_rng(0)
    grade, y = rng.integers(1, 4, 60), rng.integers(2, size=60)
    app.go(TOPIC).use(labelled(y, grade=grade, x=rng.normal(size=60)))
    assert app.page.canvas.tools.isVisible()
    app.push("Make them categories")
    assert [column.kind for column in app.result.dataset.inputs] == ["category", "number"]
    assert not app.page.canvas.tools.isVisible()  # a place in a cell is no value to write
    assert not any(notice.remedy for notice in app.result.notices)
    app.window.document.undo()
    app.settle()
    assert app.result.dataset.inputs[0].kind == "number"


def test_the_curves_follow_the_positive_class_and_a_new_label_forgets_typed_priors(app):
    page = app.go(TOPIC, "Worse than guessing").page
    assert page.main.figure.text() == "positive: No"
    app.choose("Curves for", "Yes")
    assert page.main.figure.text() == "positive: Yes"
    app.choose("Priors", "Typed")
    app.type_cell(app.find("Priors", PriorGrid), 0, 1, "0.9")
    assert app.result.model.priors[0] == pytest.approx(0.9)
    app.choose("Label", "Wind")
    assert (app.model.spec.priors, app.model.spec.weights) == ("data", ())


def test_a_crowd_of_mistakes_is_shown_whole_and_without_rings(app):
    rng, page = np.random.default_rng(0), app.go(TOPIC).page
    app.use(labelled(rng.integers(2, size=1500), a=rng.normal(size=1500), b=rng.normal(size=1500)))
    assert [layer for layer in page.mistakes if layer.visible] == [page.solid]
    assert len(page.solid.x) == 1500 - app.result.scores[0][1] and page.canvas.points.opacity < 1
    app.do("undo")
    assert [layer for layer in page.mistakes if layer.visible] == [page.rings]
    assert page.canvas.points.opacity == 1


def test_the_counts_of_one_table_give_way_to_as_many_from_fewer_columns(app):
    label = categories("class", ["no", "yes"] * 4, "label")
    two = [
        categories(name, list(values)) for name, values in (("a", "ppqqppqq"), ("b", "uuuuvvvv"))
    ]
    app.go("naive-bayes").choose("Mode", "One prediction")
    for inputs in ([categories("c", list("wxyzwxyz"))], two) * 2:
        app.use(Table("t", (*inputs, label)))
        assert app.page.counts.texts(9)[-1][0].startswith(inputs[-1].name)
