"""The steps of a mixture, as a `Run` takes them."""

import math
from dataclasses import dataclass

from bayesgui.arrays import Floats
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.maximisation import leap, maximise, rise
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations


@dataclass(frozen=True, eq=False)
class MixtureSteps:
    data: Observations
    bounded: bool = True  # a run that nobody will see can leave out the lower bound

    @property
    def rows(self) -> int:
        return self.data.total

    def iterate(self, mixture: Mixture) -> tuple[float, Mixture, float]:
        sums = expect(self.data, mixture)
        following = maximise(self.data, mixture, sums)
        lift = rise(mixture, sums, following) if self.bounded else math.nan
        return sums.log_likelihood, following, lift

    def moved(self, mixture: Mixture, means: Floats, start: Mixture) -> Mixture:
        return mixture.moved(means, self.rows, start)

    def leap(self, path: tuple[Mixture, ...], longest: float) -> tuple[Mixture, float]:
        return leap(self.data, path, longest)
