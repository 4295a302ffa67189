"""The search for the best mixture."""

import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.datasets import load_wine

from bayesgui.datasets.selection import Selection
from bayesgui.learners.mixture import Options
from bayesgui.maths.em.assessment import cell_log_likelihood
from bayesgui.maths.em.families import FAMILIES
from bayesgui.maths.em.mixture import even_mixture
from bayesgui.maths.em.observations import observe
from bayesgui.maths.em.outliers import gross_outliers
from bayesgui.maths.em.search import Search
from bayesgui.maths.em.starts import Starts
from bayesgui.topics.em import TOPIC, sweep
from bayesgui.topics.em.spec import EmSpec
from tests.em.cases import FAITHFUL, IRIS, as_table, at, best, groups, points_of, said

FAULTS = Path(__file__).with_name("faults")


def found(table, **fields):
    return TOPIC.solve(sweep.choose(EmSpec(**fields), table), table)


@pytest.mark.parametrize(
    ("name", "flags", "wanted"),
    [
        ("two-tight-groups", "-k auto", {"k": 2}),
        ("three-whole-number-groups", "-k 3", {"log_likelihood": -621.8}),
        ("total-column", "-k auto", {"k": 2}),
        ("alternating-rows", "-k 2", {"log_likelihood": -757.6}),
        ("tilted-cigars", "-k 3 --covariance tied", {"bic": 3070.41}),
        ("tilted-cigars", "-k auto", {"bic": 3070.41}),
    ],
)
def test_tables_that_mislead_a_simple_search(command, name, flags, wanted):
    data = json.loads(command("em", FAULTS / f"{name}.csv", *flags.split(), "--json")[1])
    assert {key: data[key] for key in wanted} == pytest.approx(wanted, abs=0.05)


@pytest.mark.parametrize(
    ("table", "model", "k", "bic"),
    [
        (FAITHFUL, "EEE", 3, 2314.30),
        (IRIS, "VEV", 2, 561.73),
    ],
)
def test_the_best_known_models_win(table, model, k, bic):
    result = found(table)
    assert (result.run.mixture.family.model, result.spec.k) == (model, k)
    assert result.model.bic == pytest.approx(bic, abs=0.01) == result.comparison.best.bic


def test_wine_gets_a_better_model_than_mclust_finds():
    result = found(as_table(load_wine().data))
    assert result.run.mixture.family.model == "VVE" and result.model.bic < 6849.39 - 25


def test_groups_side_by_side_on_a_slant_are_found():
    for seed in range(6):
        rng = np.random.default_rng(seed)
        truth, points = np.arange(400) % 4, rng.normal(size=(400, 4)) * [1, 8, 15, 25]
        points[:, 0] += 6 * truth
        table = as_table(points @ np.linalg.qr(rng.normal(size=(4, 4))).Q)
        assert_allclose(best(table, k=4, covariance="tied").certainty.sizes, 100, atol=3)


def test_the_order_of_the_rows_changes_no_winner():
    points = groups(2, 400).round(1)
    one, other = (found(as_table(p), most_k=4).model for p in (points, points[::-1]))
    assert one.bic == pytest.approx(other.bic, abs=1e-4)


@pytest.mark.parametrize(("rows", "sigma"), [(100, 0.7), (300, 1.2), (5000, 0.8), (50_000, 1.0)])
def test_one_bell_of_ratings_is_one_component(rows, sigma):
    ratings = np.random.default_rng(rows).normal(5.3, sigma, rows).round()
    assert found(as_table(ratings)).spec.k == 1


@pytest.mark.parametrize("spread", [0.3, 0.42, 0.7])
def test_cells_far_from_most_components_are_still_scored_exactly(spread):
    rng = np.random.default_rng(0)
    means = rng.integers(0, 6, (7, 3)) + 0.2
    rows = (means[rng.integers(7, size=300)] + rng.normal(0, spread, (300, 3))).round()
    mixture = even_mixture(FAMILIES["diag"], means, np.full(3, 0.5))
    distances = np.abs(rows[:, None] - means)
    sigmas = np.sqrt(0.25 - np.array([0, 1 / 24, 1 / 12])).reshape(3, 1, 1, 1)
    masses = norm.sf(distances - 0.5, 0, sigmas) - norm.sf(distances + 0.5, 0, sigmas)
    expected = np.log(masses.prod(axis=3).mean(axis=2)).sum(axis=1).max()
    assert cell_log_likelihood(observe(list(rows.T)), mixture) == pytest.approx(expected, abs=1e-7)


def test_a_spike_is_worth_its_cell_however_narrow():
    data = observe([np.array([1.0, 2, 2, 2, 3, 5])])
    scores = [
        cell_log_likelihood(data, even_mixture(FAMILIES["diag"], np.array([[2.0]]), np.array([s])))
        for s in (0.25, 5.0)
    ]
    values = np.array([1.0, 2, 2, 2, 3, 5])
    masses = norm.sf(values - 0.5, 2, 0.25) - norm.sf(values + 0.5, 2, 0.25)
    assert_allclose(scores, [np.log(masses).sum(), norm.logpdf(values, 2, 5).sum()])


def test_twelve_distant_rows_among_many_get_their_component():
    points = np.random.default_rng(0).normal(size=(100_000, 2))
    points[::2, 0] += 8
    points[:12, 1] += 30
    points[:12:2, 0] -= 8
    assert sorted(best(as_table(points), k=3).certainty.sizes)[0] == 12


def test_the_search_goes_on_while_the_largest_k_wins():
    angles = np.arange(420) % 14 * 2 * np.pi / 14
    ring = 30 * np.c_[np.cos(angles), np.sin(angles)]
    table = as_table(ring + np.random.default_rng(0).normal(size=(420, 2)))
    assert found(table).spec.k == 14
    limited = found(table, most_k=6)
    assert limited.spec.k == 6 and "The largest k allowed, 6, has won" in said(limited)


def test_the_search_stops_buying_components_to_follow_a_shape():
    table = as_table(np.random.default_rng(0).random((20_000, 2)))
    result = TOPIC.solve(sweep.choose(EmSpec(), table, "spherical"), table)
    assert result.spec.k in (13, 19)
    assert f"The largest k tried, {result.spec.k}, has won" in said(result)


def test_a_spare_component_is_merged_away_on_a_large_table():
    rng = np.random.default_rng(1)
    data = observe(list(rng.normal(size=(2, 4200)) + np.tile([[0, 5, 0], [0, 0, 5]], 1400)))
    search = Search(Starts(data), Options(None, "spherical", most_k=4).scope)
    spare = search.finish((4, FAMILIES["spherical"]))[0]
    pruned = search._pruned(search._survey, spare)
    assert (spare.k, pruned.k) == (4, 3)
    assert pruned.bic == pytest.approx(search.best()[0].bic, abs=0.01)


def test_a_component_with_its_own_shape_needs_rows_to_win():
    values = np.r_[np.random.default_rng(3).normal(size=80), 4.1, 4.1001]
    result = found(as_table(values))
    assert result.run.mixture.family.shared or min(result.run.mixture.weights) * 82 >= 2.5


def test_overlapping_groups_converge():
    result = best(as_table(groups(4, 20_000, 2, 5, apart=1.3)), k=5)
    assert result.model.converged


def test_rounds_fill_the_plot_and_end_at_the_winner():
    table, spec, seen = as_table(groups(0, 150, 2, 2)), EmSpec(most_k=3), []
    while not TOPIC.solve(spec, table).comparison.finished:
        spec = sweep.advance(spec, table)
        seen.append(len(spec.sweep.candidates))
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == 3 + 2 * 14
    assert spec == sweep.advance(spec, table) == sweep.choose(EmSpec(most_k=3), table)
    loaded = TOPIC.solve(sweep.load(spec, table, 3, "VEI"), table)
    (listed,) = (c for c in loaded.comparison.scored if (c.k, c.covariance) == (3, "VEI"))
    assert listed.finished and listed.bic == loaded.model.bic
    for stale in (replace(spec, data=Selection(inputs=("x0",))), replace(spec, tolerance=0.1)):
        assert not TOPIC.solve(stale, table).comparison.scored
    assert TOPIC.before_table_edit(spec, None).sweep is None


def test_a_slipped_decimal_point_is_named_and_noise_takes_it():
    points = points_of(FAITHFUL)
    assert not gross_outliers(observe(list(points.T)))
    points[4, 1] = 850
    table = as_table(points)
    assert "row 5 (“x1” is 850)" in said(best(table))
    for seed in range(6):
        result = at(EmSpec(noise=True, seed=seed), table)
        assert_allclose(np.sort(result.run.mixture.means[:, 1]), [54.5, 80], atol=0.3)


def test_nine_tens_and_nine_twenties_are_two_components():
    assert_allclose(found(as_table([10] * 9 + [20] * 9)).run.mixture.means, [[10], [20]])


@pytest.mark.parametrize("shape", [(10, 4), (15, 8)])
def test_a_tiny_table_of_noise_gets_no_tilted_groups(shape):
    for seed in range(4):
        result = found(as_table(np.random.default_rng(seed).normal(size=shape).round(2)))
        assert result.k == 1 or not result.run.mixture.family.tilted
