"""Worked cases from exact arithmetic, and Weka's published figures."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data.options import Options
from bayesgui.data.reading import read_table
from bayesgui.data.samples import sample_table
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes import presets, solve
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import parameters, train

TENNIS = sample_table("sample:tennis")
KEYS = "Outlook", "Temperature", "Humidity", "Wind"
SUNNY, OVERCAST = "Sunny Cool High Strong", "Overcast Hot High Strong"


def day(cells, **choices):
    query = tuple((k, v) for k, v in zip(KEYS, cells.split(), strict=True) if v != "?")
    return solve(replace(presets.TENNIS, query=query, step=END, **choices), TENNIS)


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


def test_fractions_are_unreduced_and_the_handout_is_corrected():
    result = day(SUNNY)
    assert [t.text(0) for t in result.product.terms] == ["9/14", "2/9", "3/9", "3/9", "3/9"]
    assert r"= \frac{486}{611}" in result.working.formula
    assert "drops the prior P(v), and would give “No” 0.8750" in result.notices[0].text


def test_humidity_twice():
    result = solve(presets.TWICE, sample_table(presets.TWICE.table))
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
    result = solve(NaiveSpec(mode="evaluate", leave_one_out=True, smoothing=smoothing), TENNIS)
    assert np.flatnonzero(result.trained.chosen != TENNIS.label.values).tolist() == [5]
    assert result.tested.score.correct == correct
    assert parameters(result.trained) == (13, 71)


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
    result = solve(replace(presets.DOCUMENTS, text=text), sample_table(presets.DOCUMENTS.table))
    vocabulary = result.trained.data.features[0].bags.vocabulary
    shares = result.trained.model.factors[0].log_shares([vocabulary[w] for w in sorted(vocabulary)])
    expected = [[float(F(share)) for share in row.split()] for row in (china, other)]
    np.testing.assert_allclose(np.exp(shares), expected)
    assert [result.product.exact(i) for i in (0, 1)] == [*map(F, scores.split())]
    assert result.product.posteriors[0, -1] == pytest.approx(p_china, 1e-12)


@pytest.mark.parametrize(("name", "correct", "rows"), [("vote", 393, 435), ("soybean", 640, 683)])
def test_wekas_training_accuracy(corpus, name, correct, rows):
    trained = train(
        NaiveSpec(smoothing="weka"), read_table(corpus / f"arff/{name}.arff", Options())
    )
    assert (trained.correct, len(trained.data.rows)) == (correct, rows)
