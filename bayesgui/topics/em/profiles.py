"""Each component's means across all the fitted columns, on one scale."""

from dataclasses import dataclass

from bayesgui.arrays import Floats
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Scales


@dataclass(frozen=True, eq=False)
class MeanProfiles:
    """The components' means and standard deviations. Every array is (k, d)."""

    means: Floats
    sigmas: Floats
    # The same in each column's standard deviations, and from its mean:
    scores: Floats
    widths: Floats


def profiles(scales: Scales, mixture: Mixture) -> MeanProfiles:
    means, sigmas = mixture.means, mixture.shapes.sigmas()
    return MeanProfiles(
        means, sigmas, (means - scales.centre) / scales.spread, sigmas / scales.spread
    )
