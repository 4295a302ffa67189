"""The ways in which EM fails, recognised in a run and put as notices."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats
from bayesgui.caches import remembered
from bayesgui.maths.em.mixture import FAMILIES, FamilyName, Mixture, even_mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.restarts import climb
from bayesgui.maths.em.run import Stopping, Trace
from bayesgui.maths.em.steps import expect
from bayesgui.notices import Notice
from bayesgui.topics.em import fit, stepping
from bayesgui.topics.em.spec import COVARIANCES, EmSpec

_CRAWL = 1e-3  # per row; scikit-learn stops at this gain
# Rivals to a finished fit are sought briefly, on a sample, but judged on every row.
_PROBE_ROWS, _PROBE_STARTS, _PROBE = 2000, 4, Stopping(1e-4, 60)
_MOST_PROBED_ENTRIES = 5000  # k × columns²
_CLEARLY_LIKELIER, _CLEARLY_LOWER_BIC = 1.0, 10.0
_FREER: dict[FamilyName, tuple[FamilyName, ...]] = {
    "full": (),
    "tied": ("full", "diag"),
    "diag": ("full", "tied"),
    "spherical": ("full", "tied", "diag"),
}
_MODEL = ("k", "covariance", "lock_weights", "lock_means", "lock_covariances", "sigma")


def notices(
    spec: EmSpec, fitted: fit.Fitted, run: Trace[Mixture], moved: tuple[int, ...], finished: bool
) -> Iterator[Notice]:
    mixture, rows = run.mixture, len(fitted.rows)
    collapsed, floored = mixture.collapsed(rows), mixture.shapes.floored
    if floored.any():
        text = (
            f"The variance floor is reached, or nearly, by {_components(floored)}: the rows there "
            "share a value or lie in a flat plane, so the likelihood flatters the fit. Try another "
            "start, fewer components, or leaving out a column."
        )
        yield Notice(text, warning=True)
    if run.iteration and (starved := collapsed & ~floored).any():
        text = f"Almost no rows belong to {_components(starved)}. Drag the centre to some points."
        yield Notice(text, warning=True)
    if (twins := mixture.twins(0.01 if finished else 1e-9)).any():
        yield identical(_components(twins).capitalize())
    if finished and run.reason == "converged" and not collapsed.any():
        model = EmSpec(**{name: getattr(spec, name) for name in _MODEL})
        yield from _rivals(model, fitted, mixture, run.log_likelihood)
    origin = max((iteration for iteration in moved if iteration <= run.iteration), default=0)
    yield from _plateau(run.log_likelihoods[origin : run.iteration + 1], origin, rows)
    if finished:
        yield stepping.why_stopped(spec, run)


def identical(which: str) -> Notice:
    return Notice(
        f"{which} are identical, so they share every row alike and EM cannot part them. "
        "Move one of them.",
        warning=True,
    )


def _plateau(scores: Floats, origin: int, rows: int) -> Iterator[Notice]:
    gains = np.diff(scores) / rows
    slow = np.flatnonzero(gains < _CRAWL)
    if not len(slow):
        return
    since, climbed = gains[slow[0] :], scores[-1] - scores[slow[0] + 1]
    if since.max() > 2 * _CRAWL:
        yield Notice(
            f"EM crossed a plateau: stopping at iteration {origin + slow[0] + 1:,}, which gained "
            f"under {_CRAWL} per row, would have missed {words.number(climbed)}."
        )
    elif len(since) > 2 and 1e-9 < since[-3] < since[-2] < since[-1]:
        yield Notice("This is a plateau, not a peak: the gains are small but growing. Keep going.")


@remembered()
def _rivals(spec: EmSpec, fitted: fit.Fitted, mixture: Mixture, score: float) -> list[Notice]:
    if spec.lock_means or spec.k * fitted.data.columns**2 > _MOST_PROBED_ENTRIES:
        return []
    sample = fitted.data.sample(_PROBE_ROWS, np.random.default_rng(0))
    texts = (probe(spec, fitted, sample, mixture, score) for probe in (_other_family, _other_start))
    return [Notice(text, warning=True) for text in texts if text]


def _other_start(
    spec: EmSpec, fitted: fit.Fitted, sample: Observations, mixture: Mixture, score: float
) -> str:
    starts = [fit.start_of(entrant, fitted) for entrant in fit.entrants(spec, _PROBE_STARTS)]
    if spec.lock_covariances:
        starts = [replace(start, shapes=mixture.shapes) for start in starts]
    rival = _best_of(fitted.data, sample, starts)
    if rival is None or rival[1] < score + _CLEARLY_LIKELIER:
        return ""
    return (
        f"This is a local optimum: another start reaches {words.fixed(rival[1], 2)}. "
        "Try Find best fit or a new start."
    )


def _other_family(
    spec: EmSpec, fitted: fit.Fitted, sample: Observations, mixture: Mixture, score: float
) -> str:
    """Tries each family that can take a shape which this one cannot."""
    if mixture.family != FAMILIES[spec.covariance]:
        return ""
    data, bics = fitted.data, {}
    sigmas = np.sqrt(mixture.weights @ mixture.shapes.sigmas() ** 2)
    for name in _FREER[spec.covariance]:
        if rival := _best_of(data, sample, [even_mixture(FAMILIES[name], mixture.means, sigmas)]):
            bics[name] = rival[0].bic(rival[1], data.rows)
    ours, best = mixture.bic(score, data.rows), min(bics, key=lambda n: bics[n], default=None)
    if best is None or bics[best] > ours - _CLEARLY_LOWER_BIC:
        return ""
    return (
        f"{COVARIANCES[spec.covariance]} covariance does not suit these rows: "
        f"{COVARIANCES[best].lower()} lowers the BIC by at least {int(ours - bics[best]):,}."
    )


def _best_of(
    data: Observations, sample: Observations, starts: list[Mixture]
) -> tuple[Mixture, float] | None:
    ends = [climb(sample, start, _PROBE) for start in starts]
    sound = [end for end in ends if not end.mixture.collapsed(sample.rows).any()]
    if not sound:
        return None
    best = max(sound, key=lambda end: end.log_likelihood).mixture
    return best, expect(data, best).log_likelihood


def _components(which: Bools) -> str:
    indices = (np.flatnonzero(which) + 1).tolist()
    return f"component{'s' * (len(indices) > 1)} {words.listed(indices)}"
