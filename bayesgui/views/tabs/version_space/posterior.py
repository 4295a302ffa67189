"""The posterior over the hypotheses: a block of area 1, which rises as it narrows."""

import math

import numpy as np

from bayesgui import words
from bayesgui.learners.concept import count
from bayesgui.topics.version_space.results import EliminationResult
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot

_LONG = 10**7  # a count that the plot has no room to write twice
_MOST_EARLIER = 8  # blocks that are left in outline
_MARGIN = 0.4  # of the logarithmic axes, so that one hypothesis has a width and the prior a height


class PosteriorPlot(Plot):
    """The hypotheses are in the order in which they last, so the survivors are on the left."""

    def __init__(self) -> None:
        self._earlier, self._block, self._tags = Curves(), Curves(tween=True), Tags()
        super().__init__("Posterior over the hypotheses", self._earlier, self._block, self._tags)
        self.set_axes(
            Axis("hypotheses, survivors first", whole=True, least=0, spell=power),
            Axis("P(h | D)", whole=True, spell=_chance),
        )

    def show_result(self, result: EliminationResult, stepped: bool) -> None:
        sizes, size = result.sizes, result.size
        widest = max(math.log10(sizes.at(0) or 1), 1)
        margin = _MARGIN * max(widest / 3, 1)
        floor = -widest - margin

        def block(members: int, colour: str, width: float, fill: float = 0.0) -> Curve:
            edge = math.log10(members)
            x, y = np.array([-margin, edge, edge]), np.array([-edge, -edge, floor])
            return Curve(x, y, colour, width, fill=fill, base=floor)

        pairs = zip(sizes.steps, sizes.sizes, strict=True)
        earlier = [each for step, each in pairs if step <= result.step and each and each != size]
        shown = [*earlier[:1], *earlier[1:][-_MOST_EARLIER:]]
        self._earlier.set([block(each, "faint", 1) for each in shown])
        self._block.set([block(size, "accent", 2, 0.25)] if size else [])
        if size:
            many = f"{count(size)} " if size < _LONG else "each "
            text = f"{many}at 1/{count(size)}" if size > 1 else "1 is certain"
            self._tags.set([Tag(math.log10(size), -math.log10(size), text, side=(1, 1), bold=True)])
        else:
            text = "too many to count" if size is None else "none is left: undefined"
            self._tags.set([Tag(widest / 2, 0, text, "muted")])
        self.frame((-margin, 1.08 * widest), (floor, 0.16 * widest))
        self.animate(stepped)


def power(exponent: float) -> str:
    return words.fixed(10**exponent, 0) if exponent < 5 else f"1e{exponent:.0f}"


def _chance(exponent: float) -> str:
    if exponent >= 0:
        return "" if exponent else "1"
    return f"1/{power(-exponent)}"
