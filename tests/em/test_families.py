"""The fourteen families, noise and leaps, against mclust 6.0 and scipy."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp

from bayesgui.maths.em import covariances, quadratic
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.families import FAMILIES, SPELLINGS
from bayesgui.maths.em.maximisation import maximise
from bayesgui.maths.em.mixture import even_mixture
from bayesgui.maths.em.observations import observe
from bayesgui.maths.em.run import Run, Stopping
from bayesgui.maths.em.steps import MixtureSteps
from bayesgui.topics.em.spec import EmSpec
from tests.em.cases import IRIS, as_table, at, groups, log_joints, points_of

# Where `me` ends on iris from the species: plain, and with 5% of each row in the noise.
ME = {
    "EII": (-401.802176, -375.622318),
    "VII": (-384.314095, -363.791458),
    "EEI": (-361.425522, -350.713298),
    "VEI": (-339.468727, -334.926097),
    "EVI": (-340.085581, -325.289202),
    "VVI": (-306.860461, -304.947737),
    "EEE": (-256.354043, -256.354043),
    "VEE": (-237.560163, -237.345659),
    "EVE": (-234.140235, None),
    "VVE": (-215.240870, -216.174155),
    "EEV": (-214.850379, -212.493234),
    "VEV": (-186.073283, -186.073283),
    "EVV": (-205.535881, -205.603618),
    "VVV": (-180.185477, -180.185477),
}
each_model = pytest.mark.parametrize("model", ME)


def from_species(family):
    """The M step from the species as responsibilities."""
    points = points_of(IRIS)
    data, species = observe(list(points.T)), points.reshape(3, 50, 4)
    start = even_mixture(family, species.mean(axis=1), data.spread)
    z = (species - start.means[:, None]) / start.shapes.sigmas()[:, None]
    seconds = np.einsum("knd,kne->kde" if family.tilted else "knd,knd->kd", z, z)
    kept = 0.95 if family.noise else 1
    counts = np.array([50.0 * kept] * 3 + [7.5] * family.noise)
    sums = replace(
        expect(data, start), counts=counts, firsts=kept * z.sum(axis=1), seconds=kept * seconds
    )
    return data, maximise(data, start, sums)


def assert_within(family, matrices):
    """Check the letters against the matrices' eigenvalues and axes."""
    variances, axes = np.linalg.eigh(matrices)
    volumes = np.exp(np.log(variances).mean(axis=1))
    shapes = variances / volumes[:, None]
    if family.volume == "E":
        assert_allclose(volumes, volumes[0])
    if family.shape != "V":
        assert_allclose(shapes, 1 if family.spherical else shapes[[0] * len(shapes)], rtol=1e-6)
    if family.orientation != "V":
        shared = axes[0] if family.tilted else np.eye(len(axes[0]))
        turned = shared.T @ matrices @ shared
        assert_allclose(turned * (1 - np.eye(len(shared))), 0, atol=1e-8)


@each_model
@pytest.mark.parametrize("noise", [False, True])
def test_each_family_converges_where_mclust_does(model, noise):
    family = replace(FAMILIES[SPELLINGS[model]], noise=noise)
    data, start = from_species(family)
    end = Run(MixtureSteps(data), start).trace(5000, Stopping(1e-12, 5000))
    assert_within(family, end.mixture.covariances())
    assert np.diff(end.log_likelihoods).min() > -1e-9
    if model == "VVE":  # mclust's search for shared axes stops short
        assert 0 <= end.log_likelihood - ME[model][noise] < 3
    elif ME[model][noise]:
        assert end.log_likelihood == pytest.approx(ME[model][noise], abs=2e-3)


@each_model
def test_noise_holes_and_leaps_keep_the_family_and_scipys_likelihood(model):
    points = groups(3, 120, apart=1.2)
    points[::9, 1] = np.nan
    spec = EmSpec(k=3, covariance=SPELLINGS[model], noise=True, leaps=(1,), most_iterations=40)
    run = at(spec, as_table(points)).run
    mixture, spans = run.mixture, np.nanmax(points, axis=0) - np.nanmin(points, axis=0)
    joints = log_joints(points, mixture.weights, mixture.means, mixture.covariances())
    noise = np.log(mixture.noise) - ~np.isnan(points) @ np.log(spans)
    assert run.log_likelihood == pytest.approx(logsumexp([*joints, noise], axis=0).sum())
    assert run.leapt and np.diff(run.log_likelihoods).min() > -1e-9
    assert_within(mixture.family, mixture.covariances())


def test_leaps_reach_the_same_peak_in_under_half_the_iterations():
    data = observe(list(groups(5, 2000, 2, 3, apart=1.2).T))
    start = even_mixture(FAMILIES["full"], data.matrix[:-1, :3].T + data.centre, data.spread)
    rule = Stopping(1e-11, 20_000)
    plain, leaping = (
        Run(MixtureSteps(data), start).trace(20_000, rule, leaps=first) for first in ((), (1,))
    )
    assert leaping.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-3)
    assert 2 * leaping.iteration < plain.iteration


@pytest.mark.parametrize(("columns", "k", "noise"), [(2, 4, False), (5, 6, True), (20, 3, False)])
def test_the_quicker_sums_are_the_plain_ones(columns, k, noise, monkeypatch):
    points = groups(6, 3000, columns, k) + 1e6
    data, family = observe(list(points.T)), replace(FAMILIES["full"], noise=noise)
    mixture = Run(MixtureSteps(data), even_mixture(family, points[:k], data.spread))
    mixture = mixture.trace(4, Stopping(0)).mixture
    quick = expect(data, mixture)
    monkeypatch.setattr(quadratic, "_MOST_CANCELLATION", 0)
    monkeypatch.setattr(covariances, "_MANY_COLUMNS", 1000)
    for name, plain in vars(expect(data, mixture)).items():
        assert_allclose(getattr(quick, name), plain, rtol=1e-10, atol=1e-8)


def test_many_rows_in_tight_groups_far_apart_keep_their_widths():
    noise = np.random.default_rng(1).normal(size=(3, 1000, 2))
    points = (noise + 1e6 * np.arange(3)[:, None, None]).reshape(-1, 2)
    mixture = at(EmSpec(k=3), as_table(points)).run.mixture
    assert_allclose(mixture.shapes.sigmas()[mixture.means[:, 0].argsort()], noise.std(axis=1))
