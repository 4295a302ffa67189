"""Each component's profile over the categories, beside the commonest patterns of answers."""

from collections.abc import Iterator

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.protocol import palette
from bayesgui.topics.em import components
from bayesgui.topics.em.outcomes import Answers
from bayesgui.topics.em.result import CategoriesResult, largest_responsibilities
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.page import FitPage, legend_keys
from bayesgui.views.widgets.card import Card

# Across the plot, where a probability runs from 0 to 1:
_NAMES, _LEFT, _WIDTH = -1.05, 1.1, 1.0  # the names' edge, and the patterns' place
_RIGHT = _LEFT + _WIDTH + 0.02
_HEAD = 0.26  # of the lines' height, for the patterns' bars and the headings
_LETTERS = 25  # of a column's name and a value together
_TICKS = {0.0: "0", 0.25: "", 0.5: "0.5", 0.75: "", 1.0: "1"}


class CategoriesPage(FitPage[CategoriesResult]):
    def __init__(self, model: Model) -> None:
        self.strips, self.lines, self.bars, self.tags = Bars(0), Curves(tween=True), Bars(2), Tags()
        self.profiles = Points(describe=self._describe_probability)
        self.patterns = Points(self._pick_pattern, self._describe_pattern)
        layers = self.strips, self.lines, self.profiles, self.bars, self.patterns, self.tags
        self.plot = Plot("How does each group answer?", *layers)
        super().__init__(model, Card("Profiles", self.plot, hint=" "))

    def draw(self, result: CategoriesResult, stepped: bool) -> None:
        found, count = result.answers, len(result.answers.lines)
        heights, head = -np.arange(count, dtype=float), _HEAD * count
        self._draw_profiles(found, heights)
        self.profiles.keys = legend_keys(result)
        tags = self._draw_patterns(result, heights, head)
        whole = "rows" if result.data.columns else "commonest patterns, and their rows"
        self.tags.set(
            [
                Tag(0.5, 0.5, "probability in each component", "muted", (0, 1)),
                Tag(_LEFT + _WIDTH / 2, 0.5 + head, whole, "muted", (0, -1)),
                *tags,
                *_names(result),
            ]
        )
        self.plot.set_axes(Axis(names=_TICKS), Axis(names={}))
        self.plot.frame((_NAMES, _RIGHT), (0.5 - count, 0.5 + head))
        hint = "Click a pattern for its working · colour: responsibility"
        more = f" · {words.counted(found.left_out, 'more value')} in the export"
        self.main.hint.setText(hint + more if found.left_out else hint)
        self.plot.animate(stepped)
        super().draw(result, stepped)

    def _draw_profiles(self, found: Answers, heights: Floats) -> None:
        k, count = found.probabilities.shape
        # A line joins one column's values, or else the columns that show one value each.
        alone = np.bincount(found.columns)[found.columns] == 1
        breaks = np.flatnonzero((np.diff(found.columns) > 0) & ~(alone[1:] & alone[:-1])) + 1
        y, paths = np.insert(heights, breaks, np.nan), np.insert(found.probabilities, breaks, 0, 1)
        self.lines.set([Curve(x, y, palette.colour(j), 1.8, 0.85) for j, x in enumerate(paths)])
        codes = np.repeat(np.arange(k), count)
        self.profiles.set(
            found.probabilities.ravel(), np.tile(heights, k), palette.packed(codes), codes
        )

    def _draw_patterns(self, result: CategoriesResult, heights: Floats, head: float) -> list[Tag]:
        """Draw a strip of dots for each pattern, under a bar that its responsibilities share."""
        found, mixture, shares = result.answers, result.run.mixture, result.answers.responsibilities
        width = _WIDTH / len(found.places)
        x, codes = _LEFT + width * (np.arange(len(found.places)) + 0.5), components.codes(mixture)
        lines, patterns = np.nonzero(found.has)
        if shares is None:
            shares, codes = np.ones((1, len(x))), np.array([-1])
            colours = palette.neutral(len(x))
        else:
            colours = palette.blended(shares, mixture.family.noise)
        self.patterns.set(
            x[patterns], heights[lines], colours[patterns], codes[shares.argmax(0)][patterns]
        )
        self._of_points = patterns
        parts, left, right = 0.42 * head * shares, x - 0.45 * width, x + 0.45 * width
        tops = 0.5 + parts.cumsum(axis=0)
        stacked = zip(tops - parts, tops, map(palette.colour, codes), strict=True)
        self.bars.set([Boxes(left, right, *each, 0.85) for each in stacked])
        # Alternate columns of the table are shaded, and so is the picked pattern.
        odd = heights[np.cumsum(np.diff(found.columns, prepend=-1) > 0) % 2 == 0]
        picked = x[found.places == result.picked]
        self.strips.set(
            [
                Boxes(
                    np.array(_NAMES),
                    np.array(_RIGHT),
                    odd - 0.5,
                    odd + 0.5,
                    "muted",
                    0.07,
                ),
                Boxes(
                    picked - width / 2,
                    picked + width / 2,
                    heights[-1:] - 0.5,
                    heights[:1] + 0.5,
                    "accent",
                    0.16,
                ),
            ]
        )
        sizes = found.sizes.astype(int).tolist() if found.sizes.max() > 1 else []
        return [
            Tag(at, 0.5 + 0.42 * head, f"{n:,}", "ink", (0, 1))
            for at, n in zip(x, sizes, strict=False)
        ]

    def _describe_probability(self, point: int) -> str:
        result: CategoriesResult = self._model.result
        component, line = divmod(point, len(result.answers.lines))
        chance = words.percent(result.answers.probabilities[component, line])
        name = components.names(result.run.mixture)[component]
        return f"{name}\n{result.names.phrase(int(result.answers.lines[line]))}: {chance}"

    def _describe_pattern(self, point: int) -> str:
        result: CategoriesResult = self._model.result
        pattern = self._of_points[point]
        place, size = int(result.answers.places[pattern]), int(result.answers.sizes[pattern])
        title = f"{size:,} rows" if size > 1 else f"Row {result.dataset.rows[place] + 1:,}"
        shares = (f"{n}: {words.percent(r)}" for n, r in largest_responsibilities(result, place))
        return "\n".join([title, *shares])

    def _pick_pattern(self, point: int | None) -> None:
        result: CategoriesResult = self._model.result
        if point is not None:
            self.pick(int(result.dataset.rows[result.answers.places[self._of_points[point]]]))


def _names(result: CategoriesResult) -> Iterator[Tag]:
    """Name each line's value, and its column on the first of that column's lines."""
    last = None
    for line, outcome in enumerate(result.answers.lines.tolist()):
        column, value = result.names.of(outcome)
        beside = min(len(column.name), _LETTERS // 2) if column is not last else 0
        value = words.clipped(value, _LETTERS - beside)
        yield Tag(-0.03, -line, value, side=(-1, 0))
        if column is not last:
            name = words.clipped(column.name, _LETTERS - len(value))
            yield Tag(_NAMES, -line, name, "muted", (1, 0))
        last = column
