"""Worked cases from exact arithmetic, and Weka's published figures."""

import re
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data.options import Options
from bayesgui.data.reading import read_table
from bayesgui.data.samples import sample_table
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes import TOPIC, presets
from bayesgui.topics.naive_bayes.fitting import fit_of, parameters
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.writers.solution import worked_solution
from bayesgui.writers.text import as_text
from tests.naive_bayes.tables import by

TENNIS = sample_table("sample:tennis")
KEYS = "Outlook", "Temperature", "Humidity", "Wind"
SUNNY, OVERCAST = "Sunny Cool High Strong", "Overcast Hot High Strong"


def day(cells, **choices):
    query = tuple((k, v) for k, v in zip(KEYS, cells.split(), strict=True) if v != "?")
    return TOPIC.solve(replace(presets.TENNIS, query=query, step=END, **choices), TENNIS)


def factors(result, index):
    return [F(*term.ratio(index)) for term in result.product.terms]


@pytest.mark.parametrize(
    ("cells", "choices", "yes", "no", "p_no"),
    [
        (SUNNY, {}, "9/14 2/9 1/3 1/3 1/3", "5/14 3/5 1/5 4/5 3/5", "486/611"),
        (
            SUNNY,
            {"smoothing": "laplace"},
            "9/14 1/4 1/3 4/11 4/11",
            "5/14 1/2 1/4 5/7 4/7",
            "3025/4201",
        ),
        (SUNNY, {"smoothing": "weka"}, "5/8 1/4 1/3 4/11 4/11", "3/8 1/2 1/4 5/7 4/7", "1089/1481"),
        (
            SUNNY,
            {"smoothing": "m", "m": 1},
            "9/14 7/30 1/3 7/20 7/20",
            "5/14 5/9 2/9 3/4 7/12",
            "12500/16469",
        ),
        (
            SUNNY,
            {"smoothing": "m", "m": 2},
            "9/14 8/33 1/3 4/11 4/11",
            "5/14 11/21 5/21 5/7 4/7",
            "1830125/2521613",
        ),
        (
            SUNNY,
            {"smoothing": "m", "m": 3},
            "9/14 1/4 1/3 3/8 3/8",
            "5/14 1/2 1/4 11/16 9/16",
            "55/79",
        ),
        (SUNNY, {"priors": "uniform"}, "1/2 2/9 1/3 1/3 1/3", "1/2 3/5 1/5 4/5 3/5", "4374/4999"),
        (OVERCAST, {}, "9/14 4/9 2/9 1/3 1/3", "5/14 0 2/5 4/5 3/5", "0"),
        (
            OVERCAST,
            {"smoothing": "laplace"},
            "9/14 5/12 1/4 4/11 4/11",
            "5/14 1/8 3/8 5/7 4/7",
            "605/1389",
        ),
        ("? Cool High Strong", {}, "9/14 1/3 1/3 1/3", "5/14 1/5 4/5 3/5", "36/61"),
        ("Foggy Cool High Strong", {}, "9/14 1/3 1/3 1/3", "5/14 1/5 4/5 3/5", "36/61"),
    ],
)
def test_play_tennis(cells, choices, yes, no, p_no):
    result = day(cells, **choices)
    for index, expected in enumerate((yes, no)):
        assert factors(result, index) == [*map(F, expected.split())]
        score = np.prod(factors(result, index))
        assert np.exp(result.product.running[index, -1]) == pytest.approx(float(score), 1e-12, 0)
    assert result.product.posteriors[1, -1] == pytest.approx(float(F(p_no)), 1e-12, 0)
    assert result.product.ranking[0] == (F(p_no) > 0.5)


def test_fractions_are_unreduced():
    result = day(SUNNY)
    assert [t.text(0) for t in result.product.terms] == ["9/14", "2/9", "3/9", "3/9", "3/9"]
    assert r"= \frac{486}{611}" in result.working.formula


def test_humidity_twice():
    result = TOPIC.solve(presets.TWICE, sample_table(presets.TWICE.table))
    assert [result.product.exact(i) for i in (0, 1)] == [F(1, 567), F(72, 4375)]
    assert result.product.posteriors[1, -1] == pytest.approx(5832 / 6457)


def test_dropping_the_prior_changes_four_days():
    changed = {}
    for cells in map(" ".join, product(*(TENNIS.column(key).levels for key in KEYS))):
        right, wrong = day(cells).product, day(cells, priors="uniform").product
        if right.ranking != wrong.ranking:
            changed[cells] = right.exact(1) / (right.exact(0) + right.exact(1))
    assert changed == {
        "Sunny Mild Normal Strong": F(729, 1729),
        "Rain Hot Normal Strong": F(81, 206),
        "Rain Mild High Weak": F(108, 233),
        "Rain Cool High Weak": F(72, 197),
    }


@pytest.mark.parametrize(("smoothing", "correct"), [("none", 8), ("laplace", 7), ("weka", 7)])
def test_tennis_accuracy(smoothing, correct):
    result = TOPIC.solve(NaiveSpec(mode="evaluate", testing=by(True), smoothing=smoothing), TENNIS)
    assert np.flatnonzero(fit_of(result.spec, TENNIS).chosen != TENNIS.label.values).tolist() == [5]
    assert result.scores.score.confusion.correct == correct
    assert parameters(result.model) == (13, 71)


@pytest.mark.parametrize(
    ("text", "china", "other", "scores", "p_china"),
    [
        (
            "multinomial",
            "1/7 3/7 1/14 1/7 1/7 1/14",
            "1/9 2/9 2/9 1/9 1/9 2/9",
            "81/268912 8/59049",
            4782969 / 6934265,
        ),
        (
            "bernoulli",
            "2/5 4/5 1/5 2/5 2/5 1/5",
            "1/3 2/3 2/3 1/3 1/3 2/3",
            "81/15625 16/729",
            59049 / 309049,
        ),
    ],
)
def test_the_four_documents(text, china, other, scores, p_china):
    result = TOPIC.solve(
        replace(presets.DOCUMENTS, text=text), sample_table(presets.DOCUMENTS.table)
    )
    vocabulary = result.fit.encoded.whole[0].bags.vocabulary
    probabilities = result.fit.model.factors[0].log_probabilities(
        [vocabulary[w] for w in sorted(vocabulary)]
    )
    expected = [[float(F(share)) for share in row.split()] for row in (china, other)]
    np.testing.assert_allclose(np.exp(probabilities), expected)
    assert [result.product.exact(i) for i in (0, 1)] == [*map(F, scores.split())]
    assert result.product.posteriors[0, -1] == pytest.approx(p_china, 1e-12)


@pytest.mark.parametrize(("name", "correct", "rows"), [("vote", 393, 435), ("soybean", 640, 683)])
def test_wekas_training_accuracy(corpus, name, correct, rows):
    fit = fit_of(NaiveSpec(smoothing="weka"), read_table(corpus / f"arff/{name}.arff", Options()))
    assert (fit.correct, len(fit.dataset.rows)) == (correct, rows)


def test_the_report_holds_the_whole_answer():
    report = day(SUNNY).report
    assert (report["Prediction"].text, report["P(No)"].value) == ("No", pytest.approx(486 / 611))
    factors, posterior = (report.table(name) for name in ("factors", "posterior"))
    assert factors.texts(factors.make())[2] == ["Outlook = Sunny", "2/9", "3/5"]
    assert posterior.texts(posterior.make())[1:] == [
        ["Yes", "0.6429", "0.005291", "0.2046"],
        ["No", "0.3571", "0.02057", "0.7954"],
    ]
    assert list(report.exports) == ["predictions", "counts"]
    exports = TOPIC.solve(NaiveSpec(mode="evaluate"), TENNIS).report.exports
    assert list(exports) == ["predictions", "counts", "held-out predictions"]


@pytest.mark.parametrize("preset", presets.PRESETS, ids=lambda preset: preset.title)
def test_a_worked_solution_speaks_of_no_gesture(preset):
    blocks = worked_solution("", TOPIC, preset.spec, sample_table(preset.spec.table))
    assert not re.search("click|drag|handout|\\bnan\\b", as_text(blocks), re.IGNORECASE)
