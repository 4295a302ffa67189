"""The classifier: a prior, times one factor for each column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import map_shares, scratch
from bayesgui.maths.decisions import cheapest, likeliest
from bayesgui.maths.naive_bayes import categorical, gaussian, text, vocabulary
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.maths.naive_bayes.features import Feature, Rows, Smoothing, Split
from bayesgui.maths.naive_bayes.gaussian import LOG_ROOT_TAU, Gaussians
from bayesgui.maths.naive_bayes.text import WordCounts

Factor = Gaussians | CategoryCounts | WordCounts

_NEAR = 50  # standard deviations; a square expanded further out than this would lose digits
_CLOSE = 1e-6  # log scores further apart than this cannot tie as probabilities
_TINY = 1e-300  # a smaller probability starts to lose its digits


@dataclass(frozen=True)
class Prior:
    added: float = 0.0  # imaginary rows in every class
    weights: tuple[float, ...] | None = None  # in place of the counts

    def logs(self, sizes: Floats) -> Floats:
        """Return log priors for (classes, n) sizes. A class with no rows is never predicted."""
        weights = sizes + self.added if self.weights is None else np.array(self.weights)[:, None]
        weights = weights * (sizes > 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            logs: Floats = np.log(weights / weights.sum(axis=0))
        return logs


@dataclass(frozen=True, eq=False)
class _Quadratic:
    """Gaussian columns are scored together, as matrices times their values and their squares."""

    places: list[int]
    centres: Floats
    linear: Floats  # (classes, columns), as are the next two
    square: Floats
    constants: Floats

    def logs(self, features: Sequence[Feature], rows: Rows, count: int) -> Floats:
        offsets = scratch("offsets", len(self.places), count)
        for place, centre, offset in zip(self.places, self.centres, offsets, strict=True):
            np.subtract(features[place].values[rows], centre, out=offset)
        logs: Floats = self.linear @ offsets
        if np.isnan(logs[0].sum()):
            gaps = np.isnan(offsets)
            np.copyto(offsets, 0, where=gaps)
            logs = self.linear @ offsets - self.constants @ gaps.astype(float)
        logs += self.square @ np.square(offsets, out=offsets)
        logs += self.constants.sum(axis=1)[:, None]
        return logs


@dataclass(frozen=True, eq=False)
class Classifier:
    log_priors: Floats
    factors: tuple[Factor, ...]

    def scores(self, features: Sequence[Feature], rows: Rows, count: int) -> Floats:
        """Return the (classes, count) logs of prior times likelihood."""
        quadratic, rest = self._plan
        with np.errstate(over="ignore", invalid="ignore"):
            scores = quadratic.logs(features, rows, count)
            scores += self.log_priors[:, None]
            looked_up = None  # tables give their rows across, and add up faster that way
            for place in rest:
                logs = self.factors[place].logs(features[place], rows)
                if logs.flags.c_contiguous:
                    scores += logs
                elif looked_up is None:
                    looked_up = logs
                else:
                    looked_up += logs
            if looked_up is not None:
                scores += looked_up
        return scores

    def width(self, features: Sequence[Feature]) -> int:
        """Return about how many values scoring one row makes."""
        words = max((f.bags.width for f in features if f.bags), default=0)
        return 2 * len(self._plan[0].places) + len(self.log_priors) * (4 + 2 * words)

    @cached_property
    def _plan(self) -> tuple[_Quadratic, list[int]]:
        numeric = {i: f for i, f in enumerate(self.factors) if isinstance(f, Gaussians)}
        shape = len(numeric), len(self.log_priors)
        means = np.reshape([f.means for f in numeric.values()], shape).T
        sigmas = np.reshape([f.sigmas for f in numeric.values()], shape).T
        centres = np.take_along_axis(means, sigmas.argmin(axis=0)[None], 0)[0]
        z = (means - centres) / sigmas
        near = np.abs(z).max(axis=0) < _NEAR
        places = [place for place, kept in zip(numeric, near, strict=True) if kept]
        z, sigmas = z[:, near], sigmas[:, near]
        constants = -0.5 * z**2 - np.log(sigmas) - LOG_ROOT_TAU
        rest = sorted(set(range(len(self.factors))) - set(places))
        return _Quadratic(places, centres[near], z / sigmas, -0.5 / sigmas**2, constants), rest


def fit(
    features: Sequence[Feature],
    split: Split,
    smoothing: Smoothing,
    bernoulli: bool = False,
    least: int = 1,
) -> list[tuple[Factor, ...]]:
    """Fit each of the split's models, and return its factors in the order of `features`.

    A model knows only the words that `least` of its texts use.
    """
    found: dict[Feature, Sequence[Factor]] = {}
    for feature in (f for f in features if f.bags):
        counted = text.fit(feature, split, smoothing, bernoulli)
        found[feature] = vocabulary.common(feature, split, counted, least) if least > 1 else counted
    if coded := [f for f in features if f.levels]:
        found.update(zip(coded, categorical.fit(coded, split, smoothing), strict=True))
    if numeric := [f for f in features if f not in found]:
        found.update(zip(numeric, gaussian.fit(numeric, split), strict=True))
    return [tuple(found[f][model] for f in features) for model in range(split.models)]


def softmax(scores: Floats, out: Floats | None = None) -> Floats:
    """Turn (classes, ...) log scores into probabilities; NaN where every class scores zero."""
    with np.errstate(invalid="ignore"):
        found: Floats = np.subtract(scores, scores.max(axis=0), out=out)
    np.exp(found, out=found)
    found /= found.sum(axis=0)
    return found


def normalise(scores: Floats, probabilities: Floats, logs: Floats) -> None:
    """Write the `softmax` of (classes, n) log scores, and its logs, which do not underflow."""
    with np.errstate(invalid="ignore"):
        scores -= scores.max(axis=0)
    totals = np.exp(scores, out=probabilities).sum(axis=0)
    probabilities /= totals
    np.subtract(scores, np.log(totals, out=totals), out=logs)


def posteriors(model: Classifier, features: Sequence[Feature]) -> tuple[Floats, Floats | None]:
    """Return every row's posterior, (classes, n), and its logs if any probability underflows."""
    found = np.empty((len(model.log_priors), len(features[0].values)))
    exact: list[tuple[slice, Floats]] = []

    def share(blocks: Iterable[slice]) -> None:
        for rows in blocks:
            scores = model.scores(features, rows, rows.stop - rows.start)
            if not softmax(scores, found[:, rows]).min(initial=1) >= _TINY:
                normalise(scores, found[:, rows], scores)
                exact.append((rows, scores))

    map_shares(share, found.shape[1], model.width(features))
    if not exact:
        return found, None
    with np.errstate(divide="ignore"):
        logs = np.log(found)
    for rows, part in exact:
        logs[:, rows] = part
    return found, logs


def choices(model: Classifier, features: Sequence[Feature], costs: Floats | None = None) -> Ints:
    """Return `cheapest` of the posteriors. Without costs only the close calls need them."""
    chosen = np.empty(len(features[0].values), np.int16)

    def share(blocks: Iterable[slice]) -> None:
        for rows in blocks:
            scores = model.scores(features, rows, rows.stop - rows.start)
            if costs is not None:
                chosen[rows] = cheapest(softmax(scores), costs)
                continue
            best = scores.max(axis=0)
            leaders, found = scores >= best - _CLOSE, chosen[rows]
            found[:] = 0
            for label in range(1, len(scores)):
                found += leaders[label] * np.int16(label)
            close = np.flatnonzero((leaders.sum(axis=0, dtype=np.int16) != 1) | np.isinf(best))
            found[close] = likeliest(softmax(scores[:, close]))

    map_shares(share, len(chosen), model.width(features))
    return chosen
