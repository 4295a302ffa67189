"""What stands in for a page's cards: the problem as it is set, or a lesson's board."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.data import edits
from bayesgui.datasets.dataset import Dataset
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.report import Fact, Listing
from bayesgui.protocol.topic import AnyResult
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.board import Board
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.grid import Grid

_MOST_ROWS = 200
_LONGEST_FACT = 400
_SHORT_TEXT = 20  # characters; a column of longer texts takes up to twice the width


class Excerpt(Struct, frozen=True):
    """The top of a table, as text."""

    title: str
    cells: Sequence[Sequence[str]]  # the headings first
    total: int  # of the whole table's rows

    def show_in(self, grid: Grid) -> None:
        grid.set(self.cells[0], self.cells[1:], self.total)


class Asides:
    """`main` is the page's main card, which takes the data's rows if it has no plot of them."""

    def __init__(self, main: Card) -> None:
        self._givens, self._within = Givens(), Givens()
        self._rows, self._board = Grid("The data", left=99, most_rows=2), Board()
        self._givens_card, self._board_card = Card("Given", self._givens), Card("", self._board)
        for part in (self._rows, self._within):
            main.column.addWidget(part, 1)
            part.hide()
        self._board_card.column.setContentsMargins(*map(theme.px, (18, 14, 14, 10)))
        for card in (self._givens_card, self._board_card):
            card.setParent(main.parentWidget())

    def withdraw(self) -> None:
        for part in (self._rows, self._within):
            part.hide()

    def show(
        self, result: AnyResult, pose: Pose, empty: bool, lists_rows: bool, but: Collection[str]
    ) -> Card | None:
        """Fill a main card that is `empty`, and return the card for its side, if there is one."""
        report, dataset = result.stated, result.dataset
        tables = [
            _excerpt(each)
            for each in report.tables
            if each.part == "problem" and each.name not in but
        ]
        if dataset and empty:
            _rows_of(dataset).show_in(self._rows)
            self._rows.show()
        elif empty:
            self._within.show_givens(report.essentials, tables)
            self._within.show()
        if pose.board:
            self._board.show_markdown(placeholders.filled(pose.board, report))
            return self._board_card
        if not pose.hidden or (empty and not dataset):
            return None
        rows = [_rows_of(dataset)] if dataset and lists_rows and not empty else []
        self._givens.show_givens(report.essentials, [*rows, *tables])
        return self._givens_card


class Givens(Scroller):
    def __init__(self) -> None:
        super().__init__(QWidget())
        self._shown: object = None

    def show_givens(self, facts: Sequence[Fact], tables: Sequence[Excerpt]) -> None:
        lines = [(fact.name, fact.text) for fact in facts]
        if (lines, tables) == self._shown:
            return
        self._shown, body = (lines, tables), QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(2)
        column.addLayout(stated_facts(facts))
        for table in tables:
            column.addSpacing(theme.px(2))
            column.addWidget(Label(table.title, "title", True))
            column.addWidget(stated_table(table.title, table.cells, table.total))
        column.addStretch()
        self.setWidget(body)
        body.setAutoFillBackground(False)


def stated_facts(facts: Sequence[Fact]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(theme.px(4))
    grid.setHorizontalSpacing(theme.px(12))
    for across, texts in enumerate(([f.name for f in facts], [f.text for f in facts])):
        longest = max(map(len, texts), default=0)
        grid.setColumnStretch(across, min(max(longest, _SHORT_TEXT), 2 * _SHORT_TEXT))
    for down, fact in enumerate(facts):
        text = words.clipped(fact.text, _LONGEST_FACT)
        for across, label in enumerate((Label(fact.name, "muted", True), Label(text, wrap=True))):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setMinimumWidth(theme.px(60))
            grid.addWidget(label, down, across)
    return grid


def stated_table(title: str, cells: Sequence[Sequence[str]], total: int = 0) -> Grid:
    """Return a grid as tall as all of its rows, of which the first holds the headings."""
    headings, *rows = cells
    table = Grid(title, most_rows=len(rows))
    table.set(headings, rows, total)
    table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return table


def _excerpt(listing: Listing) -> Excerpt:
    table = listing.make()
    return Excerpt(listing.title, listing.texts(table, _MOST_ROWS), table.rows)


def _rows_of(dataset: Dataset) -> Excerpt:
    """Return the first rows in use, as the model reads them. One that counts as several is one."""
    table = dataset.table
    every = np.unique(dataset.rows) if table.weight else dataset.rows
    rows = every[:_MOST_ROWS]
    columns = (*dataset.inputs, *filter(None, (dataset.target, table.weight)))
    used = edits.numbered(edits.taken(replace(table, columns=columns), rows), rows)
    listing = Listing("the data", lambda: used, formats={c.name: words.exact for c in used.columns})
    return Excerpt(listing.title, listing.texts(used, _MOST_ROWS), len(every))
