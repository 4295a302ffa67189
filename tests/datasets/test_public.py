"""Public tables, saved as their users save them and fitted with the defaults, against R 4.2."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from bayesgui.data.reading import read_table
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import mixture, regression
from tests.data.cells import table_of


@pytest.fixture
def saved(tmp_path):
    def save(name):
        path = tmp_path / f"{name}.csv"
        getattr(sm.datasets, name).load_pandas().data.to_csv(path)
        return path

    return save


def test_a_last_flag_is_the_label_though_another_precedes_it(saved, command):
    path = saved("spector")
    assert read_table(path).label.name == "GRADE"
    found = json.loads(command("cross-entropy", path, "--json")[1])
    assert_allclose(found["coefficients"], [-13.02134686, 2.82611259, 0.09515766, 2.37868766])
    assert_allclose(found["standard_errors"], [4.931324, 1.262941, 0.1415542, 1.064564], 1e-5)
    assert "tree" in json.loads(command("mdl", path, "--json")[1])


@pytest.mark.parametrize("name", ["class", "Target"])
def test_a_last_measurement_that_is_named_so_is_predicted_and_not_clustered(name):
    frame = sm.datasets.stackloss.load_pandas().data
    table = table_of(frame.iloc[:, [1, 2, 3, 0]].rename(columns={"STACKLOSS": name}).to_csv())
    model = regression.fit(
        prepare(table, Selection(), regression.NEEDS), regression.Options()
    ).model
    assert_allclose(model.coefficients(), [-39.91967442, 0.7156402, 1.29528612, -0.15212252])
    assert name not in prepare(table, Selection(), mixture.NEEDS).keys


def test_the_only_measurement_is_regressed_on_the_categories():
    table = table_of("weight,group\n4.5,a\n5.5,a\n6.25,b\n7.75,b\n3.5,c\n4.5,c")
    model = regression.fit(
        prepare(table, Selection(), regression.NEEDS), regression.Options()
    ).model
    assert_allclose(model.coefficients(), np.array([5, 2, -1]))
