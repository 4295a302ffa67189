"""The log-likelihood along the run, with its lower bound and the run before."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.protocol import palette
from bayesgui.topics.em.stepping import Stepped
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.widgets.transport import LEAP

_BOUND = palette.colour(1)
_BOUND_ITERATIONS = 5  # in view at once; any more and the gaps are too small to see


class ScoreCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.curves, self.current = Curves(), Rings("accent", 5.5)
        self.legend = Legend(right=True, bottom=True)
        self.plot = Plot(
            "Log-likelihood", self.curves, self.current, self.legend, Pointer(self._jump)
        )
        self.plot.set_axes(Axis("iteration", whole=True), "")
        super().__init__(model, self.plot)

    def draw(self, result: Stepped[Any]) -> None:
        super().draw(result)
        scores, now, earlier = result.run.log_likelihoods, result.run.iteration, result.spec.earlier
        leapt = np.array(result.run.leapt, np.intp)
        x, y = _broken(scores, result.moved)
        ahead = Curve(x[x >= now], y[x >= now], opacity=0.3, dots=2.2)
        curves, keys, seen = [ahead, Curve(x[x <= now], y[x <= now], dots=2.6)], [], [scores]
        if earlier:
            seen.append(np.array(earlier.log_likelihoods))
            curves.insert(0, Curve(*_broken(seen[1], earlier.moved), "muted", 1.5, dashed=True))
            keys.append(Key("the earlier run", "muted", dashed=True))
        if len(leapt):
            curves += [_leaps(scores, leapt[leapt > now], 0.3), _leaps(scores, leapt[leapt <= now])]
            keys.append(Key("a leap", LEAP))
        first, last = 0, max(10 * -(-(max(map(len, seen)) - 1) // 10), 10)
        if result.side == "bound":
            bounds = result.bounds
            iterations = (np.arange(len(bounds)) // 2).astype(float)
            curves.append(Curve(iterations, bounds, _BOUND, 1.6, dots=2.2))
            keys += [Key("log L", "accent"), Key("bound F", _BOUND)]
            # The first iteration's gain dwarfs the later gaps, so it leaves the view at once.
            first = max(now + 2 - _BOUND_ITERATIONS, int(now > 1))
            last, seen = first + _BOUND_ITERATIONS, [scores[first : now + 2]]
        self.curves.set(curves)
        self.legend.set(keys)
        self.current.set(np.array([float(now)]), scores[[now]])
        heights = np.concatenate(seen)
        self.plot.frame(padded(first, last, 0.04), padded(heights.min(), heights.max(), 0.13))
        self.figure.setText(score_text(result))

    def _jump(self, at: Point) -> None:
        last = len(self._model.result.run.log_likelihoods) - 1
        self._model.go_to(2 * min(max(round(at[0]), 0), last) + 1)


def score_text(result: Stepped[Any]) -> str:
    """Return the log-likelihood, with its gain over the iteration before."""
    score, gain = result.report["Log-likelihood"].text, result.gain
    if gain is None:
        return score
    return f"{score}  ({'+' if gain > -0.005 else ''}{words.fixed(gain, 2)})"


def _leaps(scores: Floats, leapt: Ints, opacity: float = 1.0) -> Curve:
    """Return the stretches of the curve that lead to these iterations."""
    x = leapt[:, None] + np.array([-1, 0, 0])
    y = scores[x] + np.array([0, 0, np.nan])
    return Curve(x.ravel().astype(float), y.ravel(), LEAP, 5.0, opacity)


def _broken(scores: Floats, moved: Sequence[int]) -> tuple[Floats, Floats]:
    """Return the curve's x and y, broken at each move by hand, which is no step of EM's."""
    breaks = [iteration for iteration in moved if iteration < len(scores)]
    iterations = np.arange(len(scores), dtype=float)
    return np.insert(iterations, breaks, breaks), np.insert(scores, breaks, np.nan)
