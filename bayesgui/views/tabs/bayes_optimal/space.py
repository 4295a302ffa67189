"""The three rules over every instance of a space, and as the examples accumulate."""

from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.maths.bayes_optimal.rules import BAYES
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.bayes_optimal import rules
from bayesgui.topics.bayes_optimal.space import QUESTION, WIDEST_MAP, SpaceResult
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec
from bayesgui.topics.version_space.results import shaded
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.tiles import Tile, Tiles
from bayesgui.views.tabs.bayes_optimal.scores import LEAST_TOP, WIDTHS, ScoreCard
from bayesgui.views.widgets.card import Card

_HINT = "A tile per instance · blue: how often the rule says yes · orange: how often it is wrong"
_LEAST_TINTED = 0.005  # or a rule that is almost never wrong would look wrong everywhere


class SpacePage(Page[SpaceResult]):
    def __init__(self, model: PageModel[BayesOptimalSpec, SpaceResult]) -> None:
        self._model = model
        self.answers, self.mistakes = (
            [Tiles(partial(self._describe, rule)) for rule in range(len(rules.NAMES))]
            for _ in range(2)
        )
        self._titles, self._errors = Tags(), Tags()
        self.maps = Plot(QUESTION, *self.answers, *self.mistakes, self._titles, self._errors)
        self.maps.set_axes(Axis(names={}), Axis(names={}))
        self.scores, self._lines, legend = ScoreCard(), Curves(), Legend(right=True)
        legend.set([Key("2 × optimal", "ink", dashed=True)])
        self._lines.keys = list(map(Key, rules.NAMES, rules.COLOURS))
        self.curves = Plot("Error against examples", self._lines, legend)
        self.curves.set_axes(Axis("random examples", whole=True, least=0), Axis(least=0))
        self._curve_card = Card("Error against examples", self.curves)
        super().__init__(Card(QUESTION, self.maps, hint=_HINT), self.scores, (self._curve_card, 1))
        self.secrets += [*self.mistakes, self._errors]

    def draw(self, result: SpaceResult, stepped: bool) -> None:
        self._draw_maps(result)
        self.scores.show_report(result.report)
        errors = result.curves.errors
        x, bound = np.arange(errors.shape[1], dtype=float), 2 * errors[BAYES]
        lines = zip(errors, rules.COLOURS, WIDTHS, strict=True)
        self._lines.set(
            [Curve(x, bound, "ink", 1.2, dashed=True), *(Curve(x, *line) for line in lines)]
        )
        self.curves.frame(
            padded(0, x[-1], 0.03), (0, 1.3 * max(bound.max(), errors.max(), LEAST_TOP))
        )
        self._curve_card.figure.setText(f"{result.curves.targets} targets")

    def _draw_maps(self, result: SpaceResult) -> None:
        comparison, seen = result.comparison, result.compared.seen()
        layout = result.compared.layout()[:WIDEST_MAP, :WIDEST_MAP]
        rows, columns = layout.shape
        marks = {
            (row, column): "+" if seen[layout[row, column]] else words.MINUS
            for row, column in np.argwhere(np.isin(layout, list(seen))).tolist()
        }
        if result.compared.names_tiles:
            spell = result.compared.instance_name
            marks = {(r, c): spell(int(at)) for (r, c), at in np.ndenumerate(layout)} | marks
        across, up = columns + max(columns // 10, 1), rows + max(round(rows / 5), 1)
        titles, totals = [], []
        for rule, name in enumerate(rules.NAMES):
            left, middle = rule * across, rule * across + (columns - 1) / 2
            wrong = shaded(comparison.wrong[rule][layout], palette.colour(1), _LEAST_TINTED)
            yes = shaded(comparison.answers[rule][layout], least=_LEAST_TINTED)
            self.answers[rule].set(yes, marks, (left, up))
            self.mistakes[rule].set(wrong, marks, (left, 0))
            error = f"error {words.number(comparison.errors[rule])}"
            titles.append(Tag(middle, up + rows - 0.5, name, side=(0, 1), bold=True))
            totals.append(Tag(middle, rows - 0.5, error, side=(0, 1)))
        self._titles.set(titles)
        self._errors.set(totals)
        self.maps.frame((-0.5, 2 * across + columns - 0.5), (-0.5, 2 * up - 0.5))

    def _describe(self, rule: int, tile: Tile) -> str:
        result = self._model.result
        instance, comparison = int(result.compared.layout()[tile]), result.comparison
        return (
            f"{result.compared.instance_name(instance)}\n"
            f"{rules.NAMES[rule]} says yes: {words.percent(comparison.answers[rule, instance])}\n"
            f"and is wrong: {words.percent(comparison.wrong[rule, instance])}"
        )
