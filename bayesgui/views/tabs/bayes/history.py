"""A posterior against the number of observations, on which a click goes to that step."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bayesgui.arrays import Floats, Ints
from bayesgui.models.page import AnyPageModel
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer, Range
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.card import Card

_LONGEST_EVEN = 200  # a longer history has a logarithmic axis
_CHANCES = Axis(names={0: "0", 0.5: "0.5", 1: "1"})


class History(Card):
    def __init__(self, model: AnyPageModel, title: str, noun: str) -> None:
        self._curves, self._tags = Curves(), Tags()
        self.plot = Plot(title, self._curves, self._tags, Pointer(self._jump))
        super().__init__(title, self.plot)
        self._model, self.noun, self._last = model, noun, 0

    def draw(
        self,
        steps: Ints,
        now: int,
        lines: Floats,
        colours: Sequence[str],
        band: Floats | None = None,
        span: Range | None = None,
    ) -> None:
        """Draw `lines` (n, steps), faint after `now`, over a `band` (2, steps).

        They are probabilities, unless they have a `span` of their own.
        """
        self._last = int(steps[-1])
        x, here = self._place(steps), self._place(np.array([now, now]))
        seen = int(np.searchsorted(steps, now, "right"))
        curves = [Curve(here, np.array(span or (0.0, 1.0)), "faint", 1, dashed=True)]
        if band is not None:
            curves.append(Curve(x, band[1], colours[0], 0, fill=0.15, base=band[0]))
        for y, colour in zip(lines, colours, strict=True):
            past = Curve(x[:seen], y[:seen], colour, dots=2.4 if len(x) < 30 else 0)
            curves += [replace(past, x=x[seen - 1 :], y=y[seen - 1 :], opacity=0.25, dots=0), past]
        self._curves.set(curves)
        ends = enumerate(lines[:, seen - 1] if len(lines) > 1 else ())
        self._tags.set([Tag(x[seen - 1], y, str(i + 1), side=(1, 0)) for i, y in ends if y >= 0])
        spell = _as_count if self._last > _LONGEST_EVEN else None
        self.plot.set_axes(Axis(self.noun, True, 0, spell=spell), Axis() if span else _CHANCES)
        self.plot.frame(padded(x[0], max(x[-1], 1), 0.06), span or (-0.05, 1.05))

    def _place(self, steps: Ints) -> Floats:
        places = steps.astype(float)
        return np.log10(places.clip(0.5)) if self._last > _LONGEST_EVEN else places

    def _jump(self, at: Point) -> None:
        step = round(10 ** at[0] if self._last > _LONGEST_EVEN else at[0])
        self._model.go_to(min(max(step, 0), self._last))


def _as_count(power: float) -> str:
    return f"{10**power:,.0f}"
