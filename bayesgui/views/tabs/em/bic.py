"""BIC against the number of components, for each family, filling in as the search goes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.em.search import MOST_COMPONENTS, USUAL_MOST_K
from bayesgui.protocol import palette
from bayesgui.topics.em import ranking, sweep
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.spec import COVARIANCES, Candidate, EmSpec
from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Tag, Tags
from bayesgui.views.plots.layer import View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points, Rings
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.text import Label
from bayesgui.views.widgets.inputs import Entry

_LEADERS = tuple(map(palette.colour, (6, 4, 9)))  # clear of the first few components' colours
_SCORES = Axis(whole=True, spell=lambda bic: words.fixed(bic, 0))
_KEYS = 36  # pixels more than other plots ask for, since its legend is under it
_PROMPT = "“Find the groups” tries\neach number of components"


class BicCard(SideCard):
    """The leading families are in colour and named, and the rest thin and grey."""

    def __init__(self, model: Model) -> None:
        self.lines, self.points = Curves(), _Models(self._load, self._describe)
        self.loaded, self.tags = Rings("ink", 8), Tags()
        self.plot = Plot("BIC", self.lines, self.points, self.loaded, self.tags, zoomable=True)
        super().__init__(model, self.plot, hint="Lower is better")
        self.limit = Entry("Up to k", "any")
        self.limit.setFixedWidth(theme.px(44))
        self.limit.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.limit.setStyleSheet("padding: 1px")
        self.limit.setToolTip("Left empty, the search goes on while its largest k is winning")
        self.limit.entered.connect(
            lambda typed: model.live.edit("Change up to k", partial(_limited, typed))
        )
        second_line = QHBoxLayout()
        self.column.insertLayout(1, second_line)
        second_line.addWidget(self.hint, 1)
        second_line.addWidget(Label("Up to k", "muted"))
        second_line.addWidget(self.limit)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, theme.px(_KEYS))

    def draw(self, result: FitResult) -> None:
        super().draw(result)
        found, spec, lines = result.comparison, result.spec, result.bic_lines
        self.limit.show_value(str(spec.most_k or ""))
        colours = [*_LEADERS, *[palette.NEUTRAL] * len(lines)]
        ranked = list(zip(lines, colours, strict=False))
        self.lines.set([_curve(*each) for each in reversed(ranked)])
        # A model that families share takes the colour of the best of them.
        marks = {model: colour for line, colour in reversed(ranked) for model in line.models}
        self.points.show_models(marks)
        self.loaded.set(
            *_places([c for c in marks if (c.k, c.covariance) == (spec.k, spec.covariance)])
        )
        named, measured = ranked[: len(_LEADERS)], result.data.columns > 0
        keys = [Key(COVARIANCES[line.family], colour) for line, colour in named if measured]
        if not all(model.finished for model in marks):
            keys.append(Key("unfinished", palette.NEUTRAL, symbols.HOLLOW))
        self.plot.set_keys_below(keys)

        best, most = found.best, max((c.k for c in found.scored), default=USUAL_MOST_K)
        lead = "best" if found.finished else "so far"
        family = f", {_name(best)}" if best and measured else ""
        self.figure.setText(f"{lead}: k = {best.k}{family}" if best and marks else "")
        self.hint.setText("Lowest wins · click to load" if marks else "")
        prompt = f"{_PROMPT}\nin every family of covariance" if measured else _PROMPT
        self.tags.set([] if marks else [Tag((1 + most) / 2, 0.5, prompt, "muted")])
        collapsed = sum(model.collapsed for model in found.scored)
        title = f"components ({collapsed} fits collapsed)" if collapsed else "components"
        self.plot.set_axes(Axis(title, whole=True), _SCORES if marks else Axis(names={}))
        span = padded(*ranking.span(found, lines[: len(_LEADERS)]), 0.12) if marks else (0, 1)
        self.plot.frame((0.5, most + 0.5), span, most)

    def _describe(self, index: int) -> str:
        shown = self.points.models[index]
        family = f", {ranking.titled(shown.covariance)}" if self._model.result.data.columns else ""
        lines = [f"k = {shown.k}{family}"]
        lines.append(f"BIC {words.fixed(shown.bic, 2)}")
        if shown.icl is not None:
            lines.append(f"ICL {words.fixed(shown.icl, 2)}")
        return "\n".join(lines if shown.finished else [*lines, "unfinished: a click finishes it"])

    def _load(self, index: int | None) -> None:
        if index is not None:
            chosen = self.points.models[index]
            load = partial(sweep.load, k=chosen.k, covariance=chosen.covariance)
            self._model.run("Load fit", load)


class _Models(Points):
    """A dot for each model: small if its family is not among the leaders, hollow if unfinished."""

    def show_models(self, colours: dict[Candidate, str]) -> None:
        # The mouse takes the first of points that coincide, and the last is painted on top.
        self.models = sorted(colours, key=lambda c: (colours[c] == palette.NEUTRAL, c.bic))
        self._fills = [colours[model] for model in self.models]
        self.set(*_places(self.models), palette.neutral(len(colours)))

    def paint(self, painter: QPainter, view: View) -> None:
        places = view.polygon(self.x, self.y).toList()
        for at, model, fill in reversed([*zip(places, self.models, self._fills, strict=True)]):
            radius, opacity = (1.8, 0.6) if fill == palette.NEUTRAL else (3.2, 1.0)
            painter.setPen(theme.pen(fill, radius / 2.2, opacity))
            painter.setBrush(theme.colour(fill if model.finished else "card"))
            painter.drawEllipse(at, radius, radius)


def _places(models: Sequence[Candidate]) -> tuple[Floats, Floats]:
    return np.array([c.k for c in models], float), np.array([c.bic for c in models])


def _curve(line: ranking.Line, colour: str) -> Curve:
    width, opacity = (1.0, 0.35) if colour == palette.NEUTRAL else (1.8, 1.0)
    return Curve(*_places(line.models), colour, width, opacity)


def _name(model: Candidate) -> str:
    return model.covariance.replace("diag", "diagonal")


def _limited(typed: str, spec: EmSpec) -> EmSpec:
    if not typed.strip():
        return replace(spec, most_k=None)
    most = words.parse_within("Up to k", typed, (1, MOST_COMPONENTS), whole=True)
    return replace(spec, most_k=int(most))
