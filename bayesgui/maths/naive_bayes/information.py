"""How much a column or a word says about the class: their mutual information, in bits."""

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.naive_bayes.gaussian import Gaussians

_QUANTILES = np.linspace(-6, 6, 97)  # of each class's Gaussian, in standard deviations
_MOST_CUTS = 4000


def of_counts(counts: Floats) -> Floats:
    """Return the (...) information of (classes, values, ...) joint counts; 0 if there are none."""
    total = counts.sum(axis=(0, 1))
    apart = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = np.where(counts > 0, counts * np.log2(counts * total / apart), 0)
    bits: Floats = np.maximum(terms.sum(axis=(0, 1)), 0) / np.where(total > 0, total, 1)
    return bits


def of_words(using: Floats, texts: Floats) -> Floats:
    """Return that of each word's presence, from (classes, words) counts among (classes,) texts."""
    return of_counts(np.stack([using, texts[:, None] - using], axis=1))


def of_gaussians(normals: Gaussians) -> float:
    """Return that of a number which follows its class's Gaussian.

    The line is cut finely on the scale of every class, so that a narrow one is not missed.
    """
    from scipy.special import ndtr

    means, sigmas = normals.means[:, None], normals.sigmas[:, None]
    cuts = np.unique(means + sigmas * _QUANTILES)
    cuts = np.concatenate([[-np.inf], cuts[:: len(cuts) // _MOST_CUTS + 1], [np.inf]])
    shares = np.diff(ndtr((cuts - means) / sigmas), axis=1)
    return float(of_counts(normals.moments.size[:, None] * shares))
