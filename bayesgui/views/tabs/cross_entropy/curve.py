"""One input: a sigmoid to drag over its points, what each point costs, and the curves compared."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.cross_entropy import curve
from bayesgui.topics.cross_entropy.curve import CurveResult
from bayesgui.topics.cross_entropy.labels import with_label
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, axis_of, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Tag, Tags, headed
from bayesgui.views.plots.layer import Point, Pointer, Range, View, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.cross_entropy.label_lines import LabelLines
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_HINT = "Drag a handle or a point · click a point to flip its label, or a line to add one"
_SELECTING = "Drag a handle · click a point for its working · choose Edit to change the rows"
_TICKS = {0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"}
_HUES = ("ink", palette.colour(2), palette.colour(3))  # yours, the best, and least squares
_MOST_TAGS = 40
_NAME_PLACES = ((0.7, -1), (1.1, 1), (-0.8, -1))  # the log-odds, and below or above the curve


class CurvePage(Page[CurveResult]):
    def __init__(self, model: PageModel[CrossEntropySpec, CurveResult]) -> None:
        self.stems, self.curves, self.tags, self.picked = (
            Curves(),
            Curves(),
            Tags(),
            aid(Rings(), "selections"),
        )
        self.handles = aid(Handles(self._drag_handle, 10, "Drag to move or to tilt your curve"))
        self.names = Tags()
        self.label_lines = LabelLines(self._nearest, self._flip, self._move, self._add)
        self.canvas = Canvas(
            model,
            curve.QUESTION,
            _HINT,
            below=[self.label_lines, self.stems, self.curves, self.names, self.tags],
            above=[self.picked, self.handles],
            describe=self._describe,
            example_tool="edit",
            own_edits=True,
        )
        self.canvas.tool_changed.connect(self._arm)
        self.bars = Bars()
        self.cost_plot = Plot("What each point costs", self.bars, Pointer(self._pick))
        self.cost_card, self.table = Card("What each point costs", self.cost_plot), Grid("Curves")
        super().__init__(self.canvas, (self.cost_card, 1), Card("Curves", self.table))
        self._model = model
        self.givens += [self.label_lines, self.stems, self.curves, self.names, self.handles]
        self.givens += [self.picked]
        self.secrets += [self.tags]
        self.table.edited.connect(self._type)
        self.canvas.picked.connect(lambda row: model.change("Pick a point", row=row))

    def draw(self, result: CurveResult, stepped: bool) -> None:
        labels, feature, plot = result.labels, result.fit.features[0], self.canvas.plot
        dataset, term, x, y = result.dataset, feature.term, feature.values, result.heights
        self.label_lines.movable = term.code is None
        self.canvas.show_rows(
            dataset.rows, x, y, result.spots, labels.colours, labels.shapes, [term.column]
        )
        classes = map(Key, labels.names, labels.hues, labels.symbols)
        self.bars.keys = self.canvas.points.keys = headed(dataset.label.name, classes)
        self._arm()
        picked = [] if result.picked is None else [result.picked]
        self.picked.set(x[picked], y[picked])
        title = f"P({dataset.label.name} = {dataset.positive})"
        plot.set_axes(axis_of(term), Axis(title, names=_TICKS))
        span = padded(*feature.extent, 0.1)
        plot.frame(span, (-0.14, 1.14), term.key)
        self._draw_curves(result, padded(*feature.extent, 2))  # wide, for zooming out
        self._draw_stems(result)
        self._draw_costs(result, span)
        self._draw_table(result)

    def _draw_curves(self, result: CurveResult, span: Range) -> None:
        named = list(zip(result.curves, result.curves.values(), _HUES, strict=False))
        named = named[:1] if self.bare else named
        yours, ends = result.yours, np.array(span)
        lines = [Curve(ends, np.full(2, y), "edge", 1) for y in (0.0, 1.0)]
        lines.append(Curve(*yours.traced(*span), "ink", 2.5))
        lines += [Curve(*each.traced(*span), hue, dashed=True) for _, each, hue in named[1:]]
        lines.append(Curve(np.full(2, result.cut), np.array([0.0, 1.0]), "ink", 1.2, dashed=True))
        self.curves.set(lines)
        extent, tags = result.fit.features[0].extent, []
        low, high = padded(*extent, 0.05)
        slope_x = np.nan_to_num([yours.slope_handle], nan=high).clip(low, high)
        places = np.array([[yours.midpoint, 0.5], [slope_x[0], yours.at(slope_x)[0]]])
        self.handles.set(np.nan_to_num(places, nan=yours.centre), ["ink"] * 2, ["m", "s"])
        for (name, each, hue), (odds, up) in zip(named, _NAME_PLACES, strict=False):
            x = np.nan_to_num([each.place(odds)], nan=each.centre).clip(*extent)
            side = (-up if each.slope > 0 else up, up)
            tags.append(Tag(x[0], each.at(x)[0], name, hue, side, bold=True))
        if np.isfinite(result.cut):
            tags.append(Tag(result.cut, 0.92, "least-cost threshold", "muted", backed=True))
        self.names.set(tags)

    def _draw_stems(self, result: CurveResult) -> None:
        labels, x = result.labels, result.fit.features[0].values
        x = x if len(x) <= curve.MOST_STEMS else x[:0]
        positives, on_curve = labels.is_positive[: len(x)], result.yours.at(x)
        ends = np.array([positives, on_curve, np.full(len(x), np.nan)], float).T
        self.stems.set(
            [
                Curve(
                    x[positives == code].repeat(3), ends[positives == code].ravel(), hue, 1.5, 0.55
                )
                for code, hue in enumerate(labels.hues)
            ]
        )
        dearest = np.argsort(-result.costs, kind="stable") if 0 < len(x) <= _MOST_TAGS else ()
        self.tags.set(
            [
                Tag(x[i], 1.08 if positives[i] else -0.08, words.fixed(result.costs[i], 1), "muted")
                for i in dearest
            ]
        )

    def _draw_costs(self, result: CurveResult, span: Range) -> None:
        bars, spec, half = result.bars, result.spec, result.bars.width / 2
        self.bars.set(
            [
                Boxes(bars.x - half, bars.x + half, bars.bottom[code], bars.top[code], hue)
                for code, hue in enumerate(result.labels.hues)
            ]
        )
        summed = ", summed" if len(result.heights) > curve.MOST_STEMS else ""
        self.cost_plot.set_axes(axis_of(result.fit.model.terms[0]), spec.unit + summed)
        self.cost_plot.frame(span, (0, max(1.08 * float(bars.top.max()), 4)))

    def _draw_table(self, result: CurveResult) -> None:
        """Show the report's table on its side, with the user's midpoint and slope to type."""
        listing, unit = result.report.table("curves"), result.spec.unit
        (_, *names), *columns = zip(*listing.texts(listing.make()), strict=True)
        rows = {title: [text or "undefined" for text in texts] for title, *texts in columns}
        self.table.set(
            ["", *names],
            [
                [title, Cell(own, own.replace(",", "") if index < 2 else None), *others]
                for index, (title, (own, *others)) in enumerate(rows.items())
            ],
        )
        self.cost_card.figure.setText(f"{rows[unit][0]} {unit}")

    def _arm(self) -> None:
        self.label_lines.armed = self.canvas.editing
        self.canvas.set_hint(_HINT if self.canvas.editing else _SELECTING)

    def _nearest(self, view: View, position: QPointF) -> int | None:
        return self.canvas.points.nearest(view, position)

    def _describe(self, point: int) -> str:
        result = self._model.result
        name = words.clipped(result.labels.names[result.labels.codes[point]])
        return f"{name}, costing {words.number(result.costs[point])} {result.spec.unit}"

    def _snapped(self, x: float) -> float:
        pixel = self.canvas.plot.view().pixel[0]
        return self._model.result.dataset.inputs[0].rounded(float(x), pixel)

    def _drag_handle(self, handle: int, to: Point) -> None:
        result, view = self._model.result, self.canvas.plot.view()
        if handle:
            guess = curve.guess_through(result, *to, view.pixel[0])
        else:
            guess = curve.guess_with(result, midpoint=self._snapped(to[0]))
        self._model.change("Move curve", True, guess=guess)

    def _type(self, row: int, _: int, text: str) -> None:
        def typed(spec: CrossEntropySpec) -> CrossEntropySpec:
            x = self._model.result.dataset.inputs[0]
            value = words.parse_number(text) if row else x.parse(text)
            midpoint, slope = (None, value) if row else (value, None)
            return replace(spec, guess=curve.guess_with(self._model.result, midpoint, slope))

        self._model.edit("Type curve", typed)

    def _pick(self, at: Point) -> None:
        result = self._model.result
        nearest = np.abs(result.fit.features[0].values - at[0]).argmin()
        self._model.change("Pick a point", row=int(result.dataset.rows[nearest]))

    def _flip(self, point: int) -> None:
        dataset, flipped = self._model.result.dataset, not self._model.result.fit.is_positive[point]
        row = int(dataset.rows[point])
        self._model.edit_table("Flip label", lambda table: with_label(table, dataset, row, flipped))

    def _move(self, point: int, x: float) -> None:
        result = self._model.result
        row, cells = (
            int(result.dataset.rows[point]),
            {result.fit.model.terms[0].column: self._snapped(x)},
        )
        self._model.edit_table("Move point", lambda t: edits.with_values(t, row, cells), True)

    def _add(self, x: float, is_positive: bool) -> None:
        result, x = self._model.result, self._snapped(x)

        def added(table: Table) -> Table:
            longer = edits.with_rows(table, 1, {result.fit.model.terms[0].column: x})
            return with_label(longer, result.dataset, table.rows, is_positive)

        self._model.edit_table("Add point", added)
