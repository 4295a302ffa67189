"""One prediction: its product factor by factor, the waterfall of log-odds, and the counts."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QMenu

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.naive_bayes import case, counts, tables
from bayesgui.topics.naive_bayes.explain import Explanation
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.views import theme
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.naive_bayes.priors import colours
from bayesgui.views.text import literal
from bayesgui.views.widgets import selection
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import ROW_HEIGHT, TIGHT_ROW, Grid
from bayesgui.views.widgets.inputs import Entry

Row = list[Cell | str]

_MOST_CLASSES = 4  # in the table of factors
_MOST_OFFERED = 30  # categories in a menu; more are typed
_MOST_ROWS = 20  # on show in a table, however tall the page
_SHORT_PAGE = 540
_NOW = "accent", 0.13
_COUNTS_HINT = "Click a cell to select its rows"


class _Lazy(Sequence[Row]):
    def __init__(self, length: int, make: Callable[[int], Row]) -> None:
        self._length, self._make = length, make

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._make(range(self._length)[index])


class ExplainPage(Page[Explanation]):
    def __init__(self, model: PageModel[NaiveSpec, Explanation]) -> None:
        self.message, self.tinted = Entry("Message", "Type a message"), QLabel()
        self.message.setMaxLength(10_000_000)
        self.tinted.setTextFormat(Qt.TextFormat.RichText)
        self.tinted.setWordWrap(True)
        self.tinted.setFont(theme.ui_font(14))
        self._tinted_box = Scroller(self.tinted)
        self.factors = Grid("Factors", most_rows=_MOST_ROWS)
        self.bars, self.lines, self.tags = Bars(0), Curves(), Tags()
        self.plot = Plot("Waterfall of log-odds", self.lines, self.bars, self.tags)
        card = Card("What decides this prediction?")
        for widget in (self.message, self._tinted_box, self.factors):
            card.column.addWidget(widget)
        card.column.addWidget(self.plot, 1)
        self.query, self.counts = Grid("Query", left=2, most_rows=_MOST_ROWS), Grid("Counts")
        self.query_card = Card("The case", self.query)
        self.query_card.prompt("click a value to change it")
        self.count_card = Card("What was learnt", self.counts, hint=_COUNTS_HINT)
        super().__init__(card, self.query_card, (self.count_card, 1))
        self._model = model
        self._listed: Callable[[], Sequence[counts.Line]] = tuple
        self.givens += [self.message]
        self.secrets += [self._tinted_box]
        self.message.entered.connect(self._type_message)
        self.query.edited.connect(lambda place, _, text: self._change(place, text))
        self.query.cell_clicked.connect(self._offer_levels)
        self.counts.cell_clicked.connect(self._select)
        model.live.selection_changed.connect(self._show_selection)

    def draw(self, result: Explanation, stepped: bool) -> None:
        self._draw_message(result)
        self._draw_query(result)
        self._draw_factors(result)
        self._draw_waterfall(result)
        self._draw_counts(result)
        self._show_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_tables()

    def _fit_tables(self) -> None:
        """The tables take half of any height that the page has to spare.

        Each takes up to two rows more, if it can then show all of its own by closing up.
        """
        row = theme.px(ROW_HEIGHT)
        spare = max(self.height() - theme.px(_SHORT_PAGE), 0) // (2 * row)
        factors = 7 if self.message.isHidden() else 5
        for grid, rows in ((self.factors, factors + spare), (self.query, 5 + spare)):
            height, tight = row * (1 + rows), theme.px(TIGHT_ROW) * (1 + len(grid.cells.rows))
            grid.setMaximumHeight((tight if height < tight <= height + 2 * row else height) + 2)

    def _draw_message(self, result: Explanation) -> None:
        for widget in (self.message, self._tinted_box):
            widget.setVisible(result.message is not None)
        if result.message is None:
            return
        self.message.show_value(result.product.case.cells[result.message])
        hues, ranking = colours(result.dataset), result.product.ranking

        def tinted(text: str, strength: float) -> str:
            wash = theme.colour(hues[ranking[int(strength < 0)]], 0.08 + 0.5 * abs(strength))
            style = f"background-color: {wash.name(wash.NameFormat.HexArgb)}" if strength else ""
            return f"<span style='white-space: pre-wrap; {style}'>{html.escape(text)}</span>"

        self.tinted.setText("".join(tinted(*piece) for piece in result.tints))
        short = sum(len(text) for text, _ in result.tints) < 70
        self._tinted_box.setFixedHeight(theme.px(22 if short else 40))

    def _draw_factors(self, result: Explanation) -> None:
        product, names, now = result.product, result.model.classes, result.taken - 1
        shown, first = sorted(product.ranking[:_MOST_CLASSES]), product.ranking[0]
        terms = len(product.terms)

        def row(step: int) -> Row:
            if step == terms:
                scores = [words.from_log(product.running[index, now]) for index in shown]
                texts = ["Product so far" if result.taken < terms else "Product", *scores, ""]
                texts[-1] = words.number(product.posteriors[first, now])
                return [Cell(t, bold=True, tint=_NOW if result.finished else None) for t in texts]
            term = product.terms[step]
            if step > now:
                return [Cell(term.name, colour="muted"), *[""] * (len(shown) + 1)]
            texts = [
                term.name,
                *map(term.text, shown),
                words.number(product.posteriors[first, step]),
            ]
            tint = _NOW if step == now and not result.finished else None
            return [Cell(text, tint=tint) for text in texts]

        headers = [words.clipped(names[index], 16) for index in shown]
        leader = tables.posterior_name(result.fit, product)
        self.factors.set(["factor", *headers, f"{leader} so far"], _Lazy(terms + 1, row))
        self._fit_tables()
        self.factors.reveal(now + 1)
        self.factors.reveal(now + result.finished)
        self.main.figure.setText(f"{leader} = {result.report[leader].text}")

    def _draw_waterfall(self, result: Explanation) -> None:
        fall, dataset = result.waterfall, result.dataset
        first, second = result.product.ranking[:2]
        hues = colours(dataset)
        names, weights = [*fall.names, "Total"], np.append(fall.weights, fall.total)
        y = -np.append(np.arange(len(fall.names), dtype=float), fall.slots)
        start, stop = np.append(fall.edges[:-1], 0), np.append(fall.edges[1:], fall.edges[-1])
        self.bars.set(
            [
                Boxes(start[at], stop[at], y[at] - 0.36, y[at] + 0.36, hues[index], 0.85)
                for index, at in ((first, weights >= 0), (second, weights < 0))
            ]
        )
        up = (-fall.slots - 0.6, 0.6)
        joins = [Curve(stop[[i, i]], y[i : i + 2], "faint", 1) for i in range(len(fall.names))]
        self.lines.set([Curve(np.zeros(2), np.array(up), "muted", 1), *joins])
        self.tags.set(
            [
                Tag(end, at, ("+" if weight > 0 else "") + words.number(weight, 3), side=(1, 0))
                for end, at, weight in zip(np.maximum(start, stop), y, weights, strict=True)
            ]
        )
        rival, leader = (words.clipped(dataset.classes[index], 20) for index in (second, first))
        self.plot.set_axes(
            f"← {rival}      log-odds (nats)      {leader} →",
            Axis(names=dict(zip(y.tolist(), names, strict=True))),
        )
        low, high = padded(*fall.span, 0.04)
        self.plot.frame((low, high + 0.13 * (high - low)), up)

    def _draw_query(self, result: Explanation) -> None:
        columns, found = result.dataset.inputs, result.product.case

        def row(place: int) -> Row:
            column, cell = columns[place], found.cells[place]
            offered = column.kind == "category" and len(column.levels) <= _MOST_OFFERED
            value = Cell(
                words.clipped(cell, 18) or "missing",
                None if offered else cell,
                "muted" if not cell else "accent" if offered else "ink",
                tip="Click to choose a value" if offered else "",
            )
            return [Cell(words.clipped(column.name, 20), tip=column.name), value]

        self.query.set(["column", "value"], _Lazy(len(columns), row))
        self.query_card.title.setText(found.name.capitalize())
        self.query_card.setVisible(len(columns) > (result.message is not None))

    def _draw_counts(self, result: Explanation) -> None:
        fit, terms = result.fit, result.product.terms
        used = {(term.place, term.code) for term in terms if term.code >= 0}
        term, classes = terms[result.taken - 1], range(len(fit.model.classes))
        now = None if result.finished else (term.place, term.code)

        used_first = sorted(
            result.lines, key=lambda line: line.code >= 0 and (line.place, line.code) not in used
        )

        def listed() -> Sequence[counts.Line]:
            """Where the counts cannot all be seen at once, those that the query uses come first."""
            return used_first if self.counts.overflows else result.lines

        def row(index: int) -> Row:
            line = listed()[index]
            key = line.place, line.code
            longest = 30 if self.counts.width() > theme.px(400) else 20
            texts = [line.name(fit, longest), *(line.text(fit, i) for i in classes)]
            tint, tip = _NOW if key == now else None, line.name(fit)
            return [Cell(text, tint=tint, bold=key in used, tip=tip) for text in texts]

        self._listed = listed
        self.counts.set(["", *fit.model.classes], _Lazy(len(result.lines), row))
        current = (i for i, line in enumerate(listed()) if (line.place, line.code) == now)
        self.counts.reveal(next(current, 0))

    def _show_selection(self) -> None:
        self.count_card.hint.setText(selection.described(self._model.live.selection, _COUNTS_HINT))

    def _select(self, row: int, column: int) -> None:
        shown, index = self._model.result, column - 1 if column else None
        self._model.select(counts.rows_behind(shown.fit, self._listed()[row], index))

    def _type_message(self, text: str) -> None:
        if (place := self._model.result.message) is not None:
            self._change(place, text)

    def _change(self, place: int, text: str) -> None:
        fit = self._model.result.fit
        self._model.edit("Change query", lambda spec: case.with_cell(spec, fit, place, text))

    def _offer_levels(self, place: int, column: int) -> None:
        if not column:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for level in (*self._model.result.dataset.inputs[place].levels, ""):
            text = literal(words.clipped(level)) or "(missing)"
            menu.addAction(text, partial(self._change, place, level))
        cell = self.query.visualRect(self.query.model().index(place, column))
        menu.popup(self.query.viewport().mapToGlobal(cell.bottomLeft()))
