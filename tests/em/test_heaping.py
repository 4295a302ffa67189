"""Values that were rounded to different steps."""

import numpy as np
import pytest

import bayesgui
from bayesgui.maths.em.observations import observe

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")


def step_of(values):
    return observe([np.asarray(values, float)]).resolution[0]


def reported(rng, values, step, share, fine):
    """A `share` of the values are rounded to `step`, and the others to `fine`."""
    steps = np.where(rng.random(len(values)) < share, step, fine)
    return np.rint(values / steps) * steps


def heights(seed):
    """Most are whole inches. The rest were whole centimetres, converted to a few or many digits."""
    rng = np.random.default_rng(seed)
    true = rng.normal(68, 4, 1000)
    converted = [round(round(h * 2.54) / 2.54, rng.choice([2, 4, 12])) for h in true]
    return np.where(rng.random(1000) < 0.78, true.round(), converted)


@pytest.mark.parametrize("seed", range(3))
def test_one_bell_of_heaped_heights_is_one_component(seed):
    assert len(bayesgui.Mixture("auto").fit(heights(seed)[:, None]).weights_) == 1


def test_heaped_groups_are_still_found():
    rng = np.random.default_rng(0)
    true = np.r_[rng.normal(130, 12, 500), rng.normal(200, 12, 500)]
    model = bayesgui.Mixture("auto").fit(reported(rng, true, 5, 0.6, 1e-4)[:, None])
    assert sorted(model.means_.ravel()) == pytest.approx([130, 200], abs=2)


@pytest.mark.parametrize(("step", "share", "fine"), [(5, 0.6, 1), (1, 0.8, 0.01), (10, 0.3, 0.1)])
@pytest.mark.parametrize("unit", [1, 0.4536, 1e-7])
def test_the_step_is_that_of_the_heaps_in_any_unit(step, share, fine, unit):
    rng = np.random.default_rng(step)
    values = reported(rng, rng.normal(150, 20, 3000), step, share, fine)
    assert step_of(values * unit + 3) == pytest.approx(step * unit)


@pytest.mark.parametrize("rows", [60, 1000, 50_000])
def test_a_column_without_heaps_keeps_its_step(rows):
    rng = np.random.default_rng(rows)
    bell, centres = rng.normal(50, 8, rows), rng.integers(6, size=rows) * 20
    assert step_of(bell.round()) == pytest.approx(1)
    assert step_of(bell.clip(44, 52).round()) == pytest.approx(1)  # a floor and a ceiling
    for sigma in 0.5, 2, 4, 6:  # evenly spaced groups
        assert step_of(rng.normal(centres, sigma).round()) == pytest.approx(1)


def components(values):
    return len(bayesgui.Mixture("auto").fit(np.asarray(values)[:, None]).weights_)


@pytest.mark.parametrize("seed", range(3))
def test_heaps_may_be_wide_nested_or_converted(seed):
    rng = np.random.default_rng(seed)
    pressure = reported(rng, rng.normal(80, 9, 1500), 10, 0.6, 2)
    steps = rng.choice([1, 0.5, 0.1], 1500, p=[0.6, 0.25, 0.15])
    sleep = np.rint(rng.normal(7, 0.9, 1500) / steps) * steps
    centimetres = reported(rng, rng.normal(170, 9, 1500), 2.54, 0.7, 0.1).round(1)
    columns = pressure, sleep, centimetres
    assert list(map(step_of, columns)) == pytest.approx([10, 1, 2.54], rel=0.01)
    assert list(map(components, columns)) == [1, 1, 1]


@pytest.mark.parametrize("seed", range(3))
def test_equal_groups_with_a_few_strays_are_not_heaps(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 9, 600) * 250.0
    sizes[:18] = rng.integers(200, 2100, 18)
    means = bayesgui.Mixture("auto").fit(sizes[:, None]).means_
    assert np.abs(means - np.arange(1, 9) * 250).min(axis=0).max() < 5


@pytest.mark.parametrize("sigma", [0.5, 1, 2])
def test_every_second_group_is_no_heap(sigma):
    rng = np.random.default_rng(0)
    centres = rng.choice(7, 2000, p=[0.15, 0.05, 0.25, 0.1, 0.25, 0.05, 0.15]) * 10
    assert step_of(rng.normal(centres, sigma).round()) == pytest.approx(1)


def test_the_search_names_the_heaps(command, tmp_path):
    rng = np.random.default_rng(0)
    ages = reported(rng, rng.normal(45, 12, 800), 5, 0.6, 1)
    table = np.c_[rng.normal(size=800), ages]
    np.savetxt(tmp_path / "a.csv", table, "%g", ",", header="score,age", comments="")
    assert "heaps, 5 apart in “age”." in command("em", tmp_path / "a.csv", "-k", "auto")[2]


@pytest.mark.parametrize(
    ("bell", "steps", "shares"),
    [
        ((3300, 480, 1500), (500, 100, 10), (0.2, 0.5, 0.3)),
        ((40, 11, 300), (15, 5, 1), (0.4, 0.5, 0.1)),
    ],
    ids=["grams", "minutes"],
)
def test_faint_heaps_among_finer_ones_are_mostly_seen_as_rounding(bell, steps, shares):
    """Now and then a draw hides its heaps, or has a cluster in its tail."""
    right = 0
    for rng in map(np.random.default_rng, range(20)):
        each = rng.choice(steps, bell[2], p=shares)
        values = np.rint(rng.normal(*bell) / each) * each
        right += step_of(values) == pytest.approx(steps[0]) and components(values) == 1
    assert right >= 16


@pytest.mark.parametrize("seed", range(3))
def test_heaps_are_found_within_evenly_spaced_groups(seed):
    rng = np.random.default_rng(seed)
    values = reported(rng, rng.normal(rng.integers(5, size=2000) * 60, 9), 10, 0.4, 1)
    assert step_of(values) == pytest.approx(10)
    assert components(values) == 5
