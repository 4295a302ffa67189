"""One input: a sigmoid to drag over its points, what each point costs, and the curves compared."""

import numpy as np
from PySide6.QtCore import QPointF

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol import palette
from bayesgui.topics.cross_entropy import curve, labels, working
from bayesgui.topics.cross_entropy.curve import CurveResult, Sigmoid
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer, Range, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.cross_entropy.rails import Rails, snapped
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_HINT = "Drag a handle or a point · click a point to flip its label, or a line to add one"
_SELECTING = "Drag a handle · click a point for its working · choose Edit to change the rows"
_CHANCES = {0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"}
_BEST, _SQUARED = palette.colour(2), palette.colour(3)
_MOST_TAGS = 40
_NAME_PLACES = ((0.7, -1), (1.1, 1), (-0.8, -1))  # the log-odds, and below or above the curve


class CurvePage(Page[CurveResult]):
    def __init__(self, model: AnyPageModel) -> None:
        self.stems, self.curves, self.tags, self.marked = Curves(), Curves(), Tags(), Rings()
        self.handles = Handles(self._drag_handle, 10, "Drag to move or to tilt your curve")
        self.names = Tags()
        self.rails = Rails(self._nearest, self._flip, self._move, self._add)
        self.canvas = Canvas(
            model,
            "Which curve makes the labels cheapest to send?",
            _HINT,
            below=[self.rails, self.stems, self.curves, self.names, self.tags],
            above=[self.marked, self.handles],
            describe=self._describe,
            example_tool="edit",
            own_edits=True,
        )
        self.canvas.tool_changed.connect(self._arm)
        self.bars = Bars()
        self.bill = Plot("What each point costs", self.bars, Pointer(self._pick))
        self.bill_card, self.table = Card("What each point costs", self.bill), Grid("Curves")
        super().__init__(self.canvas, (self.bill_card, 1), Card("Curves", self.table))
        self._model = model
        self.secrets += [self.tags]
        self.table.edited.connect(self._type)
        self.canvas.picked.connect(lambda row: model.change("Pick a point", row=row))

    def draw(self, result: CurveResult, stepped: bool) -> None:
        seen, source, plot = result.model.labelled, result.model.inputs[0], self.canvas.plot
        x, y = source.values, result.heights
        self.rails.movable = source.level is None
        self.canvas.show_rows(seen.rows, x, y, seen.colours, seen.shapes, [source.column.key])
        self._arm()
        marked = [] if result.marked is None else [result.marked]
        self.marked.set(x[marked], y[marked])
        title = f"P({seen.label.name} = {seen.positive})"
        plot.set_axes(source.name, Axis(title, names=_CHANCES))
        span = padded(*source.extent, 0.1)
        plot.frame(span, (-0.1, 1.1), source.key)
        named = [("Yours", result.yours, "ink")]
        if result.best:
            named.append((working.fit_name(result.spec), result.best, _BEST))
        if result.least_squares:
            named.append(("Squared", result.least_squares, _SQUARED))
        self._draw_curves(result, named, padded(*source.extent, 2))  # wide, for zooming out
        self._draw_stems(result)
        self._draw_bill(result, span)
        self._draw_table(result, named)

    def _draw_curves(
        self, result: CurveResult, named: list[tuple[str, Sigmoid, str]], span: Range
    ) -> None:
        yours, ends = result.yours, np.array(span)
        lines = [Curve(ends, np.full(2, y), "edge", 1) for y in (0.0, 1.0)]
        lines.append(Curve(*yours.traced(*span), "ink", 2.5))
        lines += [Curve(*each.traced(*span), hue, dashed=True) for _, each, hue in named[1:]]
        self.curves.set(lines)
        extent, tags = result.model.inputs[0].extent, []
        low, high = padded(*extent, 0.05)
        grip = np.nan_to_num([yours.grip], nan=high).clip(low, high)
        places = np.array([[yours.midpoint, 0.5], [grip[0], yours.at(grip)[0]]])
        self.handles.set(np.nan_to_num(places, nan=yours.centre), ["ink"] * 2, ["m", "s"])
        for (name, each, hue), (odds, up) in zip(named, _NAME_PLACES, strict=False):
            x = np.nan_to_num([each.place(odds)], nan=each.centre).clip(*extent)
            side = (-up if each.slope > 0 else up, up)
            tags.append(Tag(x[0], each.at(x)[0], name, hue, side, bold=True))
        self.names.set(tags)

    def _draw_stems(self, result: CurveResult) -> None:
        seen, x = result.model.labelled, result.model.inputs[0].values
        x = x[: len(x) * (len(x) <= curve.MOST_STEMS)]
        ones, on_curve = seen.ones[: len(x)], result.yours.at(x)
        ends = np.array([ones, on_curve, np.full(len(x), np.nan)], float).T
        self.stems.set(
            [
                Curve(x[ones == one].repeat(3), ends[ones == one].ravel(), hue, 1.5, 0.55)
                for one, hue in enumerate(seen.hues)
            ]
        )
        dearest = np.argsort(-result.costs[: len(x) * (len(x) <= _MOST_TAGS)], kind="stable")
        self.tags.set(
            [
                Tag(x[i], 1.06 if ones[i] else -0.06, words.fixed(result.costs[i], 1), "muted")
                for i in dearest
            ]
        )

    def _draw_bill(self, result: CurveResult, span: Range) -> None:
        bill, spec, half = result.bill, result.spec, result.bill.width / 2
        self.bars.set(
            [
                Boxes(bill.x - half, bill.x + half, bill.bottom[one], bill.top[one], hue)
                for one, hue in enumerate(result.model.labelled.hues)
            ]
        )
        summed = ", summed" * (len(result.costs) > curve.MOST_STEMS)
        self.bill.set_axes(result.model.inputs[0].name, spec.unit + summed)
        self.bill.frame(span, (0, max(1.08 * float(bill.top.max()), 4)))
        self.bill_card.figure.setText(working.amount(spec, result.yours.loss))

    def _draw_table(self, result: CurveResult, named: list[tuple[str, Sigmoid, str]]) -> None:
        spec, spread = result.spec, float(result.model.data.spread[0])
        curves = [each for _, each, _ in named]
        rows = {
            "midpoint": [words.measured(_tidied(each.midpoint, spread), spread) for each in curves],
            "slope": [words.number(each.slope) for each in curves],
            "intercept": [words.number(_tidied(each.intercept, 1)) for each in curves],
            spec.unit: [words.number(each.loss * spec.per_nat) for each in curves],
        }
        if spec.squared:
            rows["sq. error"] = [words.number(each.squared_error) for each in curves]
        self.table.set(
            ["", *(name for name, _, _ in named)],
            [
                [name, Cell(own, own.replace(",", "") if index < 2 else None), *others]
                for index, (name, (own, *others)) in enumerate(rows.items())
            ],
        )

    def _arm(self) -> None:
        self.rails.armed = self.canvas.editing
        self.canvas.set_hint(_HINT if self.canvas.editing else _SELECTING)

    def _nearest(self, view: View, position: QPointF) -> int | None:
        return self.canvas.points.nearest(view, position)

    def _describe(self, point: int) -> str:
        if not isinstance(result := self._model.result, CurveResult):
            return ""
        seen = result.model.labelled
        name = words.clipped(seen.names[seen.codes[point]])
        return f"{name}, costing {words.number(result.costs[point])} {result.spec.unit}"

    def _drag_handle(self, handle: int, to: Point) -> None:
        if isinstance(result := self._model.result, CurveResult):
            view = self.canvas.plot.view()
            if handle:
                moved = curve.with_grip(result, *to, view.pixel[0])
            else:
                moved = curve.with_guess(result, snapped(to[0], view), None)
            self._model.change("Move curve", True, guess=moved.guess)

    def _type(self, row: int, _: int, text: str) -> None:
        def typed(result: CurveResult) -> CrossEntropySpec:
            value = words.parse_number(text)
            return curve.with_guess(result, None if row else value, value if row else None)

        if isinstance(result := self._model.result, CurveResult):
            self._model.edit("Type curve", lambda _: typed(result))

    def _pick(self, at: Point) -> None:
        if isinstance(result := self._model.result, CurveResult):
            nearest = np.abs(result.model.inputs[0].values - at[0]).argmin()
            self._model.change("Pick a point", row=int(result.model.labelled.rows[nearest]))

    def _flip(self, point: int) -> None:
        if isinstance(result := self._model.result, CurveResult):
            seen = result.model.labelled
            row, one = int(seen.rows[point]), not seen.ones[point]
            self._model.edit_table(
                "Flip label", lambda t: labels.with_label(t, result.spec, row, one)
            )

    def _move(self, point: int, x: float) -> None:
        if isinstance(result := self._model.result, CurveResult):
            row, key = int(result.model.labelled.rows[point]), result.model.inputs[0].column.key
            self._model.edit_table(
                "Move point", lambda t: edits.with_values(t, row, {key: x}), True
            )

    def _add(self, x: float, one: bool) -> None:
        def added(table: Table, result: CurveResult) -> Table:
            longer = edits.with_rows(table, 1, {result.model.inputs[0].column.key: x})
            return labels.with_label(longer, result.spec, table.rows, one)

        if isinstance(result := self._model.result, CurveResult):
            self._model.edit_table("Add point", lambda table: added(table, result))


def _tidied(value: float, size: float) -> float:
    """What is only rounding reads as 0."""
    return 0 if abs(value) < 1e-12 * size else value
