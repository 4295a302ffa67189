"""Values that were rounded to different steps."""

import numpy as np
import pytest

import bayesgui
from bayesgui.maths.em.observations import observe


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
