"""The mode and the y with which a user's table opens."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from msgspec.structs import replace
from numpy.testing import assert_allclose

import bayesgui
from bayesgui.topics import cross_entropy
from bayesgui.topics.least_squares import TOPIC
from bayesgui.topics.least_squares.opening import response_to_several
from tests.data.cells import table_of

STACK = sm.datasets.stackloss.load_pandas().data.iloc[:, [1, 2, 3, 0]]
LONGLEY = sm.datasets.longley.load_pandas().data.iloc[:, ::-1]
_NOISE = np.random.default_rng(0).normal(size=(60, 4))
MADE = pd.DataFrame(
    np.c_[_NOISE.sum(axis=1), _NOISE[:, 1:]], columns=["crop", "rain", "sun", "lime"]
)
HOUSES = pd.DataFrame({"price": MADE.crop, "lot": MADE.rain, "rooms": [2, 3, 5] * 20})


@pytest.mark.parametrize(
    ("text", "mode", "y"),
    [
        (LONGLEY.to_csv(), "regression", "TOTEMP"),
        (STACK.to_csv(), "regression", "STACKLOSS"),
        (MADE.to_csv(), "regression", "crop"),
        (MADE.iloc[:, ::-1].to_csv(), "regression", "crop"),
        (MADE[["rain", "sun", "lime"]].to_csv(), "regression", "lime"),
        (MADE.assign(gears=[3, 4, 5] * 20).to_csv(), "regression", "crop"),
        (MADE.assign(kind=list("abc") * 20).to_csv(), "regression", "crop"),
        (MADE.iloc[:, ::-1].set_axis(["x", "y", "w", "z"], axis=1).to_csv(), "regression", "z"),
        (HOUSES.to_csv(), "curve", "lot"),
        (sm.datasets.engel.load_pandas().data.to_csv(), "curve", "foodexp"),
        ("weight,group\n4.5,a\n5.5,a\n6.25,b\n7.75,b\n3.5,c\n4.5,c", "regression", "weight"),
    ],
    ids=[
        "longley",
        "stackloss",
        "first",
        "last",
        "unrelated",
        "codes",
        "label",
        "xyz",
        "two and a code",
        "engel",
        "groups",
    ],
)
def test_a_table_opens_on_the_fit_that_uses_it(text, mode, y):
    table = table_of(text)
    spec = TOPIC.with_table(TOPIC.opening, "table:1", table)
    assert (spec.mode, TOPIC.solve(spec, table).dataset.label.name) == (mode, y)


def test_y_is_found_on_a_long_table_whatever_the_order_of_its_rows():
    noise = np.random.default_rng(1).normal(size=(5000, 3)).round(2)
    frame = pd.DataFrame(np.c_[noise.sum(axis=1), noise[:, 1:]], columns=["crop", "rain", "sun"])
    for rows in frame, frame.sort_values("sun"):
        assert response_to_several(table_of(rows.to_csv(index=False))).name == "crop"


def test_the_command_and_the_estimator_fit_the_same_by_default(command, tmp_path):
    STACK.to_csv(tmp_path / "t.csv", index=False)
    found = json.loads(command("least-squares", tmp_path / "t.csv", "--json")[1])
    assert_allclose(found["coefficients"], [-39.91967442, 0.7156402, 1.29528612, -0.15212252])
    model = bayesgui.LeastSquares().fit(bayesgui.read(tmp_path / "t.csv"))
    assert_allclose(model.coef_, found["coefficients"][1:])


def test_categories_alone_open_on_their_odds_ratios():
    topic, table = cross_entropy.TOPIC, table_of("a,b,class\n" + "p,u,yes\nq,v,no\nq,u,no\n" * 3)
    assert topic.with_table(topic.opening, "table:1", table).shows_coefficients


def test_a_label_of_classes_is_among_several_inputs_as_in_r():
    frame = MADE.rename(columns={"crop": "y"}).assign(kind=list("abc") * 20)
    table = table_of(frame.to_csv(index=False))
    spec = replace(TOPIC.opening, mode="regression")
    assert table.label.name == "kind"
    for groups, formula in (True, "y ~ rain + sun + lime + kind"), (False, "y ~ rain + sun + lime"):
        found = TOPIC.solve(replace(spec, groups=groups), table).fitted().apply(table)
        assert_allclose(found.values, smf.ols(formula, frame).fit().fittedvalues)


def test_naming_y_alone_keeps_every_input(command, tmp_path):
    STACK.to_csv(tmp_path / "t.csv", index=False)
    found = json.loads(command("least-squares", tmp_path / "t.csv", "--y", "AIRFLOW", "--json")[1])
    assert found["columns"] == ["WATERTEMP", "ACIDCONC", "STACKLOSS"]


@pytest.mark.parametrize(("y", "formula"), [("price", "lot + rooms"), ("rooms", "price + lot")])
def test_naming_y_keeps_inputs_that_are_not_measurements(command, tmp_path, y, formula):
    HOUSES.to_csv(tmp_path / "t.csv", index=False)
    found = json.loads(command("least-squares", tmp_path / "t.csv", "--y", y, "--json")[1])
    assert_allclose(found["coefficients"], smf.ols(f"{y} ~ {formula}", HOUSES).fit().params)


def test_a_curve_that_nobody_chose_names_what_it_leaves_out(command, tmp_path):
    HOUSES.to_csv(tmp_path / "t.csv", index=False)
    assert "1 column left out: “rooms”" in command("least-squares", tmp_path / "t.csv")[2]
    assert not command("least-squares", tmp_path / "t.csv", "--x", "lot")[2]
