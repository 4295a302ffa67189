"""Problems from given probabilities, against exact arithmetic and scipy."""

import math
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QLabel
from scipy import special, stats

from bayesgui.errors import InputError
from bayesgui.protocol.topic import END, NO_TABLE, checked
from bayesgui.topics.bayes import TOPIC, edits, losses, numeric, presets, ranges, sequence
from bayesgui.topics.bayes.pasting import with_pasted
from bayesgui.topics.bayes.spec import Action, BayesSpec, Numeric
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution

PRESETS = {preset.title: preset.spec for preset in TOPIC.presets}
FISH, TWO_TESTS = PRESETS["Losses, and rejecting"], PRESETS["Two different tests"]


def solved(spec, step=END):
    return TOPIC.solve(checked(replace(spec, step=step)), NO_TABLE)


def numbers(likelihood, *given, **more):
    return BayesSpec(mode="table", likelihood=likelihood, numeric=Numeric(*given, **more))


def solution(spec):
    return as_markdown(worked_solution("Bayes' rule", TOPIC, spec, NO_TABLE))


def test_the_dice():
    result, eight = solved(presets.DICE), F(1, 8**7) / sum(F(1, h**7) for h in (8, 12, 20))
    assert result.fractions.posteriors[:3] == (0, 0, eight)
    assert result.report["Posterior of the MAP hypothesis"].text == "0.9432"
    assert f"| {eight} = 0.9432 |" in solution(presets.DICE)


@pytest.mark.parametrize(
    ("priors", "power", "step", "mean"), [("equal", 0, 1, "333.4"), ("1/h", 1, 3, "133.3")]
)
def test_the_locomotives(priors, power, step, mean):
    spec = numeric.with_priors(PRESETS["The locomotive problem"], priors)
    result, largest = solved(spec, step), max(spec.numeric.observations[:step])
    weights = np.array([F(h >= largest, h ** (step + power)) for h in range(1, 1001)])
    exact = weights / weights.sum()
    assert result.update.posteriors == pytest.approx(exact.astype(float), rel=1e-12, abs=0)
    assert result.report["Posterior mean"].text == mean
    assert result.interval == tuple(1 + (exact.cumsum() >= F(q, 20)).argmax() for q in (1, 19))
    assert "| The other 992 |" in solution(spec)


@pytest.mark.parametrize(
    ("spec", "log_likelihood"),
    [
        (
            numbers("binomial", "0 to 1 by 0.01", observations=(0, 7, 10, 3)),
            lambda x, h: stats.binom.logpmf(x, 10, h),
        ),
        (numbers("poisson", "0 to 9 by 0.5", observations=(0, 0, 4, 11)), stats.poisson.logpmf),
        (
            numbers("gaussian", "0.01 to 2 by 0.01", "1/h", (1.001, 0.999) * 9, sigma=0.01),
            lambda x, h: stats.norm.logpdf(x, h, 0.01),
        ),
        (
            numbers("gaussian", "1e9 to 1000000009", observations=(1e9 + 3.5, 1e9 + 4.25)),
            stats.norm.logpdf,
        ),
    ],
)
def test_named_likelihoods_agree_with_scipy_at_every_step(spec, log_likelihood):
    seen = np.array(spec.numeric.observations)
    for step in range(len(seen) + 1):
        result = solved(spec, step)
        logs = log_likelihood(seen[:step, None], result.values).sum(axis=0)
        joints = logs + np.log(result.priors)
        assert result.update.log_likelihoods == pytest.approx(logs, rel=1e-10)
        assert result.history[step] == pytest.approx(special.softmax(joints), rel=1e-8)
        assert joints.argmax() in result.map


def test_a_binomial_is_exact_and_its_priors_follow_their_values():
    result = solved(numbers("binomial", "2/3, 1/2", "1 3", (7,)))
    joints = [
        math.comb(10, 7) * p * h**7 * (1 - h) ** 3
        for p, h in [(F(3, 4), F(1, 2)), (F(1, 4), F(2, 3))]
    ]
    assert list(result.fractions.joints) == joints
    assert result.mean == (joints[0] / 2 + joints[1] * 2 / 3) / sum(joints)


def test_ranges_are_read_exactly_or_refused():
    assert ranges.read_values("0.1 to 0.3 by 0.1, 5 7") == [F(1, 10), F(1, 5), F(3, 10), 5, 7]
    assert len(ranges.read_values("1 to 2,500")) == len(ranges.read_values("1..2500")) == 2500
    for text in ("", "3", "1, 1", "9 to 1", "1 to 9 by 0", "1 to 1e12", "a, b", "5, 1,000"):
        with pytest.raises(InputError):
            ranges.read_values(text)
    for spec in (numbers("binomial"), numbers("uniform", observations=(2.5,))):
        with pytest.raises(InputError, match="must be"):
            solved(spec)


@pytest.mark.parametrize("values", ["4, 6", "1 to 100"])
def test_what_no_value_allows_is_undefined(values):
    spec = numbers("uniform", values, observations=(2, 500))
    assert solved(spec).report["Posterior mean"].text == "undefined"
    assert "nan" not in solution(spec).split()


def test_each_test_keeps_its_own_table_through_edits():
    assert solved(TWO_TESTS).fractions.posteriors[0] == F(18, 18 + 171)
    spec = edits.with_cell(edits.with_test(TWO_TESTS), 0, 6, "2/3")
    spec = edits.with_outcomes(spec, "Fever: yes, no, ?; Biopsy: -, +")  # typed over the scan
    assert spec.hypotheses[0].chances == (0.9, 0.1, 0, 0.2, 0.8)
    spec = sequence.with_text(spec, "biopsy = +, no")
    assert solved(spec).fractions.likelihoods == (F(8, 100), F(4, 100))
    with pytest.raises(InputError):
        sequence.with_text(TWO_TESTS, "+")


@pytest.mark.parametrize(
    "text",
    [
        "h\tprior\tred\tblue\nA\t0,25\t0,5\t0,5\nB\t0,75\t0,1\t0,9\n",
        "box,red,blue,Prior\nA,1/2,1/2,1\nB,10%,90%,3",
        "| h | P(h) | P(red | h) |\n|---|--:|--:|\n| A | 0.25 | 0.5 |\n| B | 0.75 | 0.1 |",
        "A 0.25 0.5\nB 0.75 0.1",
        "0.25 0.5\n0.75 0.1",
        "\tA\tB\nprior\t0.25\t0.75\nred\t0.5\t0.1\nblue\t0.5\t0.9",
        "h;prior;fever;cough\nA;0.25;0.5;0.7\nB;0.75;0.1;0.2",
        "h,prior,Sky=sun,Sky=rain,Wind=yes\nA,0.25,0.5,0.2,1\nB,0.75,0.1,0.9,0",
    ],
)
def test_a_table_is_pasted_in_any_usual_shape(text):
    spec = replace(with_pasted(presets.DICE, text), observations=(0,))
    assert solved(spec).fractions.posteriors == (F(5, 8), F(3, 8))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Copy a table"),
        ("h,prior\nA,0.5\nB,0.5", "Copy a table"),
        ("h,prior,x\nA,0.3,0.5\nB,0.3,0.5", "add up to 0.6"),
        ("h,x,y\nA,0.5,0.5\nB,0.3,0.6", "“B” do not add up"),
        ("h,T=x,T=y\nA,0.5,0.6\nB,0.3,0.6", "more than 1"),
        ("h,Share,Faulty\nA,25%,5%\nB,75%,4%", "“Share” adds up to 1"),
        (",h1,h2,h3\nred,0.2,0.5,0.9\nblue,0.8,0.5,0.1", "“h1” adds up to 1"),
        ("h,x,loss of a\nA,0.2,0\nB,0.3,1", "2 to 25 actions"),
        ("h,x\nA,2\nB,0.3", "from 0 to 1"),
        ("h,x\nA,1,1,1\nB,0.3", "same number"),
    ],
)
def test_a_doubtful_table_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        with_pasted(presets.URNS, text)


@pytest.mark.parametrize(
    "text",
    [
        "Class\tPrior P(C)\tP(x|C)\nω1\t0,6\t0,2\nω2\t0,4\t0,4",
        "h,prevalence,P(+|h),P(-|h)\nill,0.6,0.2,0.8\nwell,0.4,0.4,0.6",
        "h,prior,likelihood,joint,posterior\na,.6,.2,.12,.43\nb,.4,.4,.16,.57\nTotal,1,,.28,1",
    ],
)
def test_priors_go_by_other_names_and_working_is_ignored(text):
    spec = replace(with_pasted(presets.DICE, text), observations=(0,))
    assert solved(spec).fractions.posteriors == (F(3, 7), F(4, 7))


def test_a_loss_matrix_is_pasted_with_its_table():
    text = "h,prior,light,loss of a,loss of b,loss of reject\nS,.6,.75,0,5,1\nB,.4,.25,10,0,1"
    assert solved(with_pasted(presets.DICE, text)).decision.expected == [F(20, 11), F(45, 11), 1]


def test_a_yes_or_no_feature_is_observed_by_its_name():
    spec = with_pasted(presets.DICE, "h,Fever,Sore throat\nFlu,0.9,0.8\nCold,0.2,0.7")
    spec = sequence.with_text(spec, "fever, no sore throat")
    assert solved(spec).fractions.posteriors == (F(3, 4), F(1, 4))


def test_losses_decide_exactly_and_alike_past_fractions():
    decision = solved(FISH, 1).decision
    assert (decision.expected, decision.best) == ([F(20, 11), F(45, 11), 1], (2,))
    assert "| salmon | 0 × 9/11 + 10 × 2/11 | 20/11 = 1.818 |" in solution(
        replace(FISH, observations=(0,))
    )
    assert solved(FISH, 2).report["Best action"].text == "salmon"
    tied = replace(FISH, actions=(Action("a", (-2, 3)), Action("b", (0, 0)), Action("c", (1, 0))))
    for pairs in (1, 20):  # each light and dark cancel
        result = solved(replace(tied, observations=(0, 1) * pairs))
        assert result.report["Best action"].text == "a tie between a and b"


def test_losses_follow_their_hypotheses_and_actions():
    spec = edits.without_hypothesis(edits.with_hypothesis(FISH), 0)
    spec = losses.with_actions(spec, "reject, salmon", ("Bass", "h3"))
    assert spec.actions == (Action("reject", (1, 1)), Action("salmon", (10, 10)))


def test_the_opening_view_loads_neither_any_problem_nor_the_glossary():
    script = "import sys, bayesgui.shell.window, bayesgui.views.tabs.bayes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"bayesgui.topics.bayes.belief", "bayesgui.glossary"} & set(loaded)


def test_problems_are_typed_and_pasted_in_the_window(app):
    app.go("bayes", "Which urn?").choose("Likelihood", "Uniform on 1 to h")
    app.type("Values of h", "1 to 500")
    app.type("Observations", "60")
    assert ["MAP", "60"] in app.page.estimates.texts(9)
    app.choose("Likelihood", "A table of likelihoods")
    QApplication.clipboard().setText("h\tprior\tA=+\tB=+\nill\t0.1\t0.9\t0.8\nwell\t0.9\t0.2\t0.05")
    app.push("Paste a table")
    app.type("Observations", "A=+, B=-")
    app.push("Loss matrix")
    app.type("Actions", "treat, wait, reject")
    app.choose("Table of", "B")
    app.type_cell(app.page.table, 0, 2, "0.6")
    app.type_cell(app.page.table, 0, 5, "20")
    assert app.result.decision.expected == [F(171, 207), F(720, 207), F(1, 4)]
    assert ["reject", "0.2500"] in app.page.losses.texts(9)


def test_another_story_has_no_word_of_cancer(app):
    app.go("bayes", "The taxi problem").push("Story")
    assert app.result.frequencies.posterior == F(12, 29)
    app.type("Population", "taxis")
    app.type("Hypotheses", "red, white")
    assert app.hover(app.page.plot, (0.7, 0.75)) == "12,000 are red and are called blue"
    labels = [label.text() for label in app.tab.findChildren(QLabel) if label.isVisible()]
    said = " ".join([*labels, solution(app.model.spec)])
    assert "100,000 taxis" in said and "How common is red?" in said
    assert not any(word in said for word in ("cancer", "healthy", "people", "patient"))
