"""A "now break it" on a plot or a table is done as its note says, with the tool that is armed."""

import pytest


def at(app, title):
    app.do("lecture")
    lesson = app.window.lesson
    lesson.go_to([scene.title for scene in lesson.scenes].index(title), ask=False)
    lesson.next()
    app.settle()
    assert "Now break it" in lesson.note
    return app


def answer(app, name):
    return app.result.report[name].value


def test_a_wrong_label_shows_only_on_the_fourth_day(app):
    examples = at(app, "Four days of sport").page.examples
    app.click_cell(examples, 1, examples.texts(0)[0].index("EnjoySport"))
    app.press("Home")
    app.press("Right", 3)
    assert answer(app, "Hypotheses left") == 32
    app.press("Right")
    assert answer(app, "Hypotheses left") == 0


def test_the_laplace_line_ignores_how_high_the_outlier_is(app):
    at(app, "One point far from the rest").choose("Noise", "Laplace")
    app.drag(app.page.canvas.plot, (4, 25), (4, 15))
    slopes = app.result.report.table("coefficients by term").make()
    assert slopes.column("coefficient").values[1] == pytest.approx(1)
    assert slopes.column("least squares").values[1] == pytest.approx(3, abs=0.1)


def test_without_the_surprise_the_ml_curve_comes_back(app):
    at(app, "One surprising student").choose("Table", "Study hours")
    assert app.model.spec == app.window.lesson.scene.after
    assert answer(app, "Midpoint") == pytest.approx(2.71, abs=0.01)


def test_em_finds_the_same_groups_from_a_corner(app):
    best = answer(at(app, "One run, step by step"), "Log-likelihood")
    app.press("Home")
    app.drag(app.page.canvas.plot, app.result.means[0], (5.4, 99))
    app.press("End")
    assert app.result.means[0, 0] > app.result.means[1, 0]
    assert answer(app, "Log-likelihood") == pytest.approx(best, abs=0.01)


def test_equal_coins_stay_equal(app):
    at(app, "One E step by hand").type_cell(app.page.table, 0, 2, "0.5")
    app.press("End")
    assert [answer(app, f"Coin {c}'s chance of heads") for c in "AB"] == pytest.approx([0.66] * 2)


def test_a_dragged_mean_leaves_the_local_optimum(app):
    at(app, "Three means for three pairs").drag(app.page.canvas.plot, (0.5, 0), (10.5, 0))
    app.press("End")
    assert sorted(app.result.means[:, 0]) == pytest.approx([0.5, 10.5, 20.5])


def test_a_third_bag_fits_no_better(app):
    at(app, "Naive Bayes without the label").press("End")
    two = answer(app, "Log-likelihood")
    app.type("Components", "3")
    app.press("End")
    assert answer(app, "Free parameters") == 11
    assert answer(app, "Log-likelihood") == pytest.approx(two, abs=0.05)


def test_a_thirteen_leaves_only_the_largest_die(app):
    at(app, "Which die?").type("Observations", "6, 6, 8, 7, 7, 5, 4, 13")
    assert list(app.result.update.posteriors) == [0, 0, 0, 0, 1]


def test_a_second_look_makes_the_salmon_worth_naming(app):
    assert answer(at(app, "Salmon or bass?"), "Best action") == "reject"
    app.click_cell(app.page.next, 0, 0)
    assert answer(app, "Best action") == "salmon"
    assert float(answer(app, "Its expected loss")) == pytest.approx(10 * 0.025 / 0.3625)


def test_bernoulli_ends_on_the_number_that_the_note_quotes(app):
    at(app, "Counting words").choose("Text", "Bernoulli")
    assert "press End" in app.window.lesson.note
    app.press("End")
    china, other = 3 / 4 * 4 / 5 / 5**2 * (3 / 5) ** 3, 1 / 4 * (2 / 3) ** 6
    assert float(answer(app, "P(other)")) == pytest.approx(other / (china + other))
