"""The mode and the y with which a user's table opens."""

import json

import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import bayesgui
from bayesgui.topics import cross_entropy
from bayesgui.topics.least_squares import TOPIC
from tests.data.cells import table_of

STACK = sm.datasets.stackloss.load_pandas().data.iloc[:, [1, 2, 3, 0]]
LONGLEY = sm.datasets.longley.load_pandas().data.iloc[:, ::-1]


@pytest.mark.parametrize(
    ("text", "mode", "y"),
    [
        (LONGLEY.to_csv(), "regression", "TOTEMP"),
        (STACK.to_csv(), "regression", "STACKLOSS"),
        (sm.datasets.engel.load_pandas().data.to_csv(), "curve", "foodexp"),
        ("weight,group\n4.5,a\n5.5,a\n6.25,b\n7.75,b\n3.5,c\n4.5,c", "regression", "weight"),
    ],
    ids=["longley", "stackloss", "engel", "groups"],
)
def test_a_table_opens_on_the_fit_that_uses_it(text, mode, y):
    table = table_of(text)
    spec = TOPIC.with_table(TOPIC.opening, "table:1", table)
    assert (spec.mode, TOPIC.solve(spec, table).dataset.label.name) == (mode, y)


def test_the_command_and_the_estimator_fit_the_same_by_default(command, tmp_path):
    STACK.to_csv(tmp_path / "t.csv")
    found = json.loads(command("least-squares", tmp_path / "t.csv", "--json")[1])
    assert_allclose(found["coefficients"], [-39.91967442, 0.7156402, 1.29528612, -0.15212252])
    model = bayesgui.LeastSquares().fit(bayesgui.read(tmp_path / "t.csv"))
    assert_allclose(model.coef_, found["coefficients"][1:])


def test_categories_alone_open_on_their_odds_ratios():
    topic, table = cross_entropy.TOPIC, table_of("a,b,class\n" + "p,u,yes\nq,v,no\nq,u,no\n" * 3)
    assert topic.with_table(topic.opening, "table:1", table).shows_coefficients
