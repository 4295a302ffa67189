"""BIC against the number of components, for each family, filling in as the fits arrive."""

import numpy as np

from bayesgui import words
from bayesgui.learners.mixture import MOST_COMPONENTS
from bayesgui.protocol import palette
from bayesgui.topics.em import sweep
from bayesgui.topics.em.result import EmResult
from bayesgui.topics.em.spec import COVARIANCES, Candidate
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points, Rings
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.widgets.binding import field
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.inputs import button, row

_FAMILIES = list(COVARIANCES)
_FIRST_COLOUR = 4  # clear of the first few components' colours


class BicCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.lines, self.points = Curves(), Points(self._load, self._describe)
        self.best, self.tags, self.legend = Rings("ink", 9), Tags(), Legend(right=True)
        self.plot = Plot(
            "BIC", self.legend, self.lines, self.points, self.best, self.tags, zoomable=True
        )
        super().__init__(model, self.plot, hint="Lower is better")
        self._drawn: list[Candidate] = []
        self._limit = Controls(model.live)
        self._limit.count("Up to k", 1, MOST_COMPONENTS, field(lambda spec: spec.most_k))
        self.compare = button(
            "Compare", lambda: model.live.run("Compare models", sweep.advance, repeat=True)
        )
        self.column.addWidget(row(self._limit, self.compare))

    def draw(self, result: EmResult) -> None:
        super().draw(result)
        found, most = result.comparison, result.spec.most_k
        self._limit.refresh(result.spec)
        self.compare.setEnabled(found.pending > 0)
        # A collapsed fit's BIC means nothing, and would look like the winner.
        self._drawn = drawn = [c for c in found.scored if not c.collapsed]
        x, y = (np.array([getattr(c, name) for c in drawn], float) for name in ("k", "bic"))
        kinds = np.array([_FAMILIES.index(c.covariance) for c in drawn], np.intp)
        hues = {kind: palette.colour(_FIRST_COLOUR + kind) for kind in sorted(set(kinds.tolist()))}
        self.lines.set([Curve(x[kinds == i], y[kinds == i], hue, 1.5) for i, hue in hues.items()])
        self.points.set(x, y, palette.packed(_FIRST_COLOUR + kinds), kinds)
        self.legend.set([Key(COVARIANCES[_FAMILIES[i]], hue, i) for i, hue in hues.items()])
        best = [drawn.index(found.best)] if found.best in drawn else []
        self.best.set(x[best], y[best])
        self.figure.setText("".join(f"best: {_named(drawn[index])}" for index in best))
        span = padded(*found.span, 0.09) if drawn else (0, 1)
        unseen = {"collapsed": len(found.scored) - len(drawn), "off the top": np.sum(y > span[1])}
        told = ", ".join(f"{count} {why}" for why, count in unseen.items() if count)
        self.hint.setText(f"Click to load · {told or 'lower is better'}" if found.scored else "")
        prompt = "Compare fits each number of\ncomponents in all four families"
        self.tags.set([] if found.scored else [Tag((1 + most) / 2, 0.5, prompt, "muted")])
        self.plot.set_axes(Axis("components", whole=True), Axis(names=None if drawn else {}))
        self.plot.frame((0.5, most + 0.5), span, most)

    def _describe(self, index: int) -> str:
        shown = self._drawn[index]
        early = "" if shown.finished else "\nstopped early, too far behind to win"
        return f"{_named(shown)}: BIC {words.fixed(shown.bic or 0, 2)}{early}"

    def _load(self, index: int | None) -> None:
        if index is not None:
            chosen = self._drawn[index]
            self._model.edit("Load fit", lambda spec: sweep.loaded(spec, chosen))


def _named(candidate: Candidate) -> str:
    return f"k = {candidate.k}, {COVARIANCES[candidate.covariance].lower()}"
