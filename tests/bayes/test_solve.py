"""Worked cases, computed independently in fractions, and properties against brute force."""

import math
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pytest import approx
from scipy import stats

from bayesgui.data import edits as table_edits
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.maths.bayes.screening import Screening
from bayesgui.protocol.topic import END, NO_TABLE, checked
from bayesgui.topics.bayes import TOPIC, edits, formatting, sequence
from bayesgui.topics.bayes.spec import BayesSpec, Hypothesis

CANCER, HEALTHY = (0,), (1,)


def solved(text=None, **fields):
    spec = BayesSpec(step=END, **fields)
    return TOPIC.solve(checked(spec if text is None else sequence.with_text(spec, text)), NO_TABLE)


@pytest.mark.parametrize(
    ("results", "sick", "healthy", "evidence", "posterior", "best", "likeliest"),
    [
        ("+", "49/6250", "93/3125", "47/1250", "49/235", HEALTHY, CANCER),
        ("++", "2401/312500", "279/312500", "134/15625", "2401/2680", CANCER, CANCER),
        ("+-", "49/312500", "9021/312500", "907/31250", "49/9070", HEALTHY, HEALTHY),
        ("-+", "49/312500", "9021/312500", "907/31250", "49/9070", HEALTHY, HEALTHY),
        ("-", "1/6250", "3007/3125", "1203/1250", "1/6015", HEALTHY, HEALTHY),
    ],
)
def test_the_cancer_test(results, sick, healthy, evidence, posterior, best, likeliest):
    result = solved(results)
    assert result.test.update.joints == (F(sick), F(healthy))
    assert sum(result.test.update.joints) == F(evidence)
    assert result.frequencies.posterior == F(posterior)
    assert (result.map, result.ml) == (best, likeliest)
    assert "{{{}}}{{{}}}".format(*posterior.split("/")) in result.working.formula[-1]


def test_the_cancer_tests_thresholds():
    stages = solved("+-").stages
    assert [s.bits for s in stages] == approx([-6.954196310387, 5.029747343394, -5.599912842187])
    assert [s.ratio for s in stages[1:]] == ["32.67", "0.02062"]  # 98/3 and 2/97
    result = solved()
    test = result.test
    assert (test.tying_prior, test.tying_false_alarm) == (F(3, 101), F(49, 6200))
    assert test.tying_cost == F(186, 49)
    assert all(text in result.tipping_points for text in ("3/101", "49/6200", "186/49"))
    assert (result.frequencies.matching, result.frequencies.others) == ((784, 2976), (16, 96224))
    assert solved(sensitivity=1).frequencies.posterior == F(25, 118)
    assert solved(prior=3 / 101).map == solved(false_alarm=49 / 6200).map == (0, 1)


@given(*[st.sampled_from([0, 5e-324, 1e-30, 0.008, 0.5, 1])] * 3, st.text("+-", max_size=30))
def test_extreme_rates_give_a_posterior_or_say_undefined(prior, sensitivity, false_alarm, results):
    result = solved(results, prior=prior, sensitivity=sensitivity, false_alarm=false_alarm)
    assert (result.frequencies.posterior is None) == ("undefined" in result.working.text)
    assert sum(result.frequencies.matching) + sum(result.frequencies.others) == 100_000


def test_the_curve_is_the_posterior_at_other_priors():
    result = solved("++-")
    others = (Screening(F(10**p), F(49, 50), F(3, 100), 2, 1) for p in result.powers.tolist())
    assert result.curve == approx([float(test.posterior) for test in others])


@pytest.mark.parametrize(
    ("tosses", "prior", "estimates", "interval", "above", "evidences"),
    [
        ("H*7 T*3", 1, ("7/10", "7/10", "2/3"), (0.390257440428, 0.890736556181), 0.88671875,
         (1 / 1320, 1 / 11, 165 / 128)),
        ("H*7 T*3", 2, ("7/10", "2/3", "9/14"), (0.385738338249, 0.861420661110), 0.8665771484375,
         (2 / 2145, 16 / 143, 2145 / 2048)),
        ("HHH", 1, ("1", "1", "4/5"), (0.397635364384, 0.993690536790), 0.9375,
         (1 / 4, 1 / 4, 1 / 2)),
        ("HHH", 2, ("1", "4/5", "5/7"), (0.358765421002, 0.956728131707), 0.890625,
         (1 / 5, 1 / 5, 5 / 8)),
        ("", 1, ("None", "flat", "1/2"), (0.025, 0.975), 0.5, (1, 1, 1)),
        ("TTT", 0.5, ("0", "at 0", "1/8"), (0.000150636025437, 0.535583243043), 0.033145500263774,
         (5 / 16, 5 / 16, 2 / 5)),
    ],
)  # fmt: skip
def test_the_coin(tosses, prior, estimates, interval, above, evidences):
    result = solved(tosses, mode="coin", alpha=prior, beta=prior)
    assert (result.posterior.a, result.posterior.b) == (prior + result.heads, prior + result.tails)
    assert tuple(map(str, (result.ml, result.map, result.posterior.mean))) == estimates
    assert (*result.interval, result.above_half) == approx((*interval, above), rel=1e-9)
    logs = result.log_sequence, result.log_count, result.log_bayes_factor
    assert np.exp(logs) == approx(evidences, rel=1e-9)


@given(st.floats(0.1, 500), st.floats(0.1, 500), st.integers(0, 2000), st.integers(0, 2000))
def test_the_coins_curves_match_scipy(alpha, beta, heads, tails):
    shown = solved(f"H*{heads} T*{tails}", mode="coin", alpha=alpha, beta=beta).densities
    inner = (shown.x > 1e-6) & (shown.x < 1 - 1e-6)
    for ours, a, b in (
        (shown.prior, alpha, beta),
        (shown.likelihood, heads + 1, tails + 1),
        (shown.posterior, alpha + heads, beta + tails),
    ):
        assert ours[inner] == approx(stats.beta.pdf(shown.x[inner], a, b), rel=1e-8)


def shares(size):
    weights = st.lists(st.integers(0, 3), min_size=size, max_size=size).filter(any)
    return weights.map(lambda parts: [F(part, sum(parts)) for part in parts])


@given(shares(4), st.lists(shares(3), min_size=4, max_size=4), st.lists(st.integers(0, 2)))
def test_any_table_matches_updating_by_hand(priors, chances, observations):
    hypotheses = tuple(
        Hypothesis("h", float(p), tuple(map(float, row)))
        for p, row in zip(priors, chances, strict=True)
    )
    result = solved(mode="table", hypotheses=hypotheses, observations=tuple(observations))
    likelihoods = [math.prod(row[seen] for seen in observations) for row in chances]
    joints = [p * likelihood for p, likelihood in zip(priors, likelihoods, strict=True)]
    for found, scores in ((result.map, joints), (result.ml, likelihoods)):
        assert found == tuple(i for i, score in enumerate(scores) if 0 < score == max(scores))
    if any(joints):
        expected = [float(joint / sum(joints)) for joint in joints]
        assert result.update.posteriors == approx(expected, rel=1e-11, abs=0)
        assert result.history[-1] == approx(expected)
    else:
        assert "undefined" in result.working.text and result.notices[0].warning


def test_a_long_column_keeps_its_counts_and_does_not_underflow():
    codes = np.random.default_rng(0).choice(3, 50_000, p=[0.3, 0.4, 0.3])
    cells = [*np.array(BayesSpec().outcomes)[codes], None]
    table = Table("draws", (numbers("x", np.arange(len(cells))), categories("ball", cells)))
    spec = TOPIC.with_table(BayesSpec(mode="table"), "key", table)
    assert spec.hypotheses == BayesSpec().hypotheses
    for step in (0, 1, 777, 49_999):
        counts = TOPIC.solve(replace(spec, step=step), table).counts
        assert counts.tolist() == np.bincount(codes[:step], minlength=3).tolist()
    result = TOPIC.solve(spec, table)
    assert result.update.posteriors.tolist() == [0, 1, 0]
    assert "0" not in result.panels[1].texts
    assert "row 50001" in result.notices[0].text.replace(",", "")


def test_a_new_table_is_useful_at_once():
    flips = Table("flips", (numbers("won", [0, 1, 1, 1]),))
    result = TOPIC.solve(TOPIC.with_table(TOPIC.opening, "key", flips), flips)
    assert (result.heads, result.tails) == (3, 1)
    rolls = Table("rolls", (numbers("die", [1, 2, 3, 3, 3, 3]),))
    result = TOPIC.solve(TOPIC.with_table(TOPIC.opening, "key", rolls), rolls)
    assert [result.spec.hypotheses[i].name for i in result.map] == ["More 3"]


def opened(table, **fields):
    return TOPIC.solve(TOPIC.with_table(BayesSpec(**fields), "key", table), table)


@pytest.mark.parametrize(
    ("cells", "heads"), [("abb", "a"), ("bba", "a"), (["no", "yes", "yes"], "yes"), ("THH", "H")]
)
def test_heads_is_the_shared_positive_class_in_any_order_of_rows(cells, heads):
    result = opened(Table("t", (numbers("x", [0.1, 0.7, 0.4]), categories("side", cells))))
    assert (result.dataset.label.name, result.dataset.positive) == ("side", heads)
    assert result.heads == list(cells).count(heads)


@pytest.mark.parametrize("mode", ["coin", "table"])
def test_a_count_of_three_is_three_observations(mode):
    columns = categories("side", "aba"), numbers("n", [3, 2, 1], "weight")
    counted = opened(Table("t", columns), mode=mode)
    repeated = opened(Table("t", (categories("side", "aaabba"),)), mode=mode)
    assert counted.report.answers == repeated.report.answers
    assert counted.history.tolist() == repeated.history.tolist()


def test_values_that_are_no_outcome_are_left_out_and_named():
    table = Table("t", (categories("ball", ["white", "pink", "black"]),))
    result = TOPIC.solve(BayesSpec(mode="table", table="key", step=END), table)
    assert result.counts.tolist() == [1, 0, 1]
    assert [(n.kind, n.text) for n in result.notices] == [
        ("data", "1 row left out (not one of the outcomes): row 2.")
    ]


def test_with_every_row_disabled_the_posterior_is_the_prior():
    table = Table("t", (categories("side", "HT"),))
    result = opened(table_edits.with_enabled(table, np.arange(2), False))
    assert (result.step, result.posterior) == (0, result.prior)


def test_only_a_chosen_table_is_read():
    table = Table("t", (categories("side", "HT"),))
    spec = TOPIC.with_selection(opened(table).spec, Selection("side", "T"), table)
    assert [TOPIC.needs(BayesSpec(mode=mode.key)) for mode in TOPIC.modes] == [None] * 3
    assert TOPIC.needs(spec).label == "positive"
    assert TOPIC.with_mode(spec, "table", table).outcomes == ("H", "T")
    test = TOPIC.with_mode(spec, "test", table)
    assert (test.table, test.data) == ("", Selection())


def test_a_column_of_too_many_values_is_refused():
    with pytest.raises(InputError, match="more than 20 different values"):
        opened(Table("t", (categories("c", map(str, range(21)), "label"),)))


@given(st.lists(st.integers(0, 2)))
def test_typed_observations_read_back(codes):
    spec = BayesSpec(mode="table", outcomes=("a b", "A", "x*2"), observations=tuple(codes))
    assert sequence.with_text(spec, sequence.as_text(spec)).observations == tuple(codes)


@pytest.mark.parametrize(("text", "cause"), [("H Q", "none of"), ("H*999999999", "limit")])
def test_bad_tosses_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        sequence.with_text(BayesSpec(mode="coin"), text)


@given(shares(3))
def test_a_row_typed_from_left_to_right_stays_as_typed(row):
    spec = BayesSpec(mode="table")
    for column, chance in enumerate(row, 2):
        spec = edits.with_cell(spec, 0, column, str(chance))
        assert sum(spec.hypotheses[0].chances) == approx(1)
    assert spec.hypotheses[0].chances == tuple(map(float, row))


def test_outcomes_keep_their_numbers_when_renamed_or_removed():
    spec = edits.with_outcomes(BayesSpec(mode="table", observations=(0, 1, 2)), "white, pink")
    assert (spec.hypotheses[0].chances, spec.observations) == ((0.25, 0.75), (1, 0))


def test_tiny_numbers_keep_four_digits():
    assert formatting.decimal(F(99_999, 10**1005)) == "1.000e−1000"
    assert "10^{-9656}" in solved("+*30", sensitivity=5e-324).working.formula[-1]


def test_the_opening_example_needs_no_scipy():
    code = (
        "import sys; from bayesgui.topics.bayes import TOPIC; TOPIC.solve(TOPIC.opening, None); "
        "assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
