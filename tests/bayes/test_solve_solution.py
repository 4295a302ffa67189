"""A worked solution has the whole problem, every step's table and the answer."""

import math
import re
from fractions import Fraction as F

import pytest

from bayesgui.documents.document import Document
from bayesgui.topics.bayes import TOPIC, presets
from bayesgui.topics.bayes.spec import BayesSpec, Hypothesis
from bayesgui.writers.blocks import Facts, Rows
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution

IMPOSSIBLE = (
    BayesSpec(sensitivity=0, false_alarm=0),
    BayesSpec(
        mode="table", hypotheses=(Hypothesis("Black", 1, (1, 0, 0)),), observations=(1,) * 32
    ),
)


def solution(spec):
    return worked_solution("Bayes' rule", TOPIC, spec, Document().table(spec.table))


def steps_of(blocks):
    tables = (block for block in blocks if isinstance(block, Rows))
    return [t.cells for t in tables if t.caption == "Prior, likelihood, joint and posterior"]


@pytest.mark.parametrize("spec", [*(preset.spec for preset in TOPIC.presets), *IMPOSSIBLE])
def test_every_example_is_stated_worked_and_answered(spec):
    blocks = solution(spec)
    givens, answers = ({f.name for f in b.facts} for b in blocks if isinstance(b, Facts))
    assert "Observations" in givens and {"MAP", "ML"} <= answers
    last = TOPIC.finished(spec, Document().table(spec.table))
    assert len(steps_of(blocks)) == last.step + 1
    problem = as_markdown(blocks).partition("## The working")[0].lower()
    assert "prior" in problem and re.search("likelihoods?:", problem)
    assert not re.search(r"click|drag|handout|remove|change a|\bnan\b", as_markdown(blocks), re.I)


@pytest.mark.parametrize(
    ("spec", "priors", "chances", "seen"),
    [
        (presets.SECOND_TEST, "1/125 124/125", ["49/50", "3/100"], (0, 0)),
        (presets.URNS, ".6 .3 .1", [".6 .3 .1", ".3 .4 .3", ".1 .3 .6"], presets.URNS.observations),
    ],
)
def test_each_step_is_in_exact_fractions(spec, priors, chances, seen):
    priors, *chances = ([*map(F, row.split())] for row in (priors, *chances))
    for step, (_, *rows, total) in enumerate(steps_of(solution(spec))):
        likelihoods = [math.prod(row[code] for code in seen[:step]) for row in chances]
        joints = [p * likelihood for p, likelihood in zip(priors, likelihoods, strict=True)]
        expected = zip(priors, likelihoods, joints, [j / sum(joints) for j in joints], strict=True)
        assert [tuple(F(cell.split(" = ")[0]) for cell in row[1:]) for row in rows] == [*expected]
        assert F(total[3].split(" = ")[0]) == sum(joints)


def test_a_long_sequence_goes_on_in_decimals():
    last = steps_of(solution(BayesSpec(mode="table", observations=(1,) * 40)))[-1]
    assert last[2] == ["Urn B", "0.3000", "1.209e−16", "3.627e−17", "1.000"]  # 0.4 ** 40


@pytest.mark.parametrize(
    ("prior", "row"),
    [
        (2, "Beta(2, 2); θ⁷ (1 − θ)³; θ⁸ (1 − θ)⁴ / B(2, 2); Beta(9, 5); 7/10; 2/3; 9/14"),
        (
            0.5,
            "Beta(0.5, 0.5); θ⁷ (1 − θ)³; θ^(6.5) (1 − θ)^(2.5) / B(0.5, 0.5); Beta(7.5, 3.5); "
            "7/10; 13/18; 15/22",
        ),
    ],
)
def test_the_coins_table_is_in_terms_of_its_bias(prior, row):
    last = steps_of(solution(BayesSpec(mode="coin", alpha=prior, beta=prior)))[-1]
    assert "; ".join(last[1]) == row
