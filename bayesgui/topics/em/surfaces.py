"""A height over a plane, as shading and contours: a likelihood surface, or a mixture's density."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Colours, Floats
from bayesgui.caches import remembered
from bayesgui.maths.em import surface
from bayesgui.maths.em.mixture import Mixture
from bayesgui.protocol import palette

Span = tuple[float, float]

_SURVEY = 48
_CONTOUR_QUANTILES = (0.25, 0.5, 0.68, 0.8, 0.89, 0.95, 0.985)


@dataclass(frozen=True, eq=False)
class ShadedSurface:
    """A height over a plane, with its shading and its contours' levels.

    Both go by rank among the heights over `spans`, since a logarithm has cliffs and flat tops.
    """

    heights: Callable[[Floats, Floats], Floats]  # for x and y, as (len(y), len(x))
    spans: tuple[Span, Span]

    @cached_property
    def _survey(self) -> Floats:
        return np.sort(self.heights(*(np.linspace(*span, _SURVEY) for span in self.spans)), None)

    @cached_property
    def levels(self) -> list[float]:
        return [float(level) for level in np.quantile(self._survey, _CONTOUR_QUANTILES)]

    def shade(self, x: Floats, y: Floats) -> Colours:
        ranks = np.interp(self.heights(x, y), self._survey, np.linspace(0, 1, _SURVEY**2))
        return palette.washed(palette.colour(5), 0.6 * ranks**3)


def _widened(span: Span) -> Span:
    margin = 0.12 * (span[1] - span[0])
    return span[0] - margin, span[1] + margin


def of_means(tally: tuple[Floats, Floats], span: Span, mixture: Mixture) -> ShadedSurface:
    """Return the log-likelihood over both means, at the mixture's weights and widths."""
    values, counts = (part.tobytes() for part in tally)
    sigmas = mixture.shapes.sigmas()[:, 0]
    return _of_means(values, counts, span, tuple(mixture.weights), tuple(sigmas))


@remembered()
def _of_means(
    values: bytes, counts: bytes, span: Span, weights: tuple[float, ...], sigmas: tuple[float, ...]
) -> ShadedSurface:
    """Make the surface. It is keyed by value, so it is not redrawn while only the means move."""
    found = surface.of_gaussians(np.frombuffer(values), np.frombuffer(counts), weights, sigmas)
    return ShadedSurface(found.heights, (_widened(span), _widened(span)))


def of_density(
    weights: Floats, means: Floats, covariances: Floats, spans: list[Span]
) -> ShadedSurface:
    """Return the log density of a mixture as it is seen on two axes."""
    return ShadedSurface(
        surface.plane_density(weights, means, covariances), (_widened(spans[0]), _widened(spans[1]))
    )
