"""A small table of text from a result, whose cells may be clicked or edited."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, count

from PySide6.QtCore import (
    QModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from bayesgui import words
from bayesgui.data.writing import spreadsheet_text
from bayesgui.protocol.report import Listing
from bayesgui.views import theme
from bayesgui.views.ancestors import enclosing
from bayesgui.views.text import face
from bayesgui.views.widgets.cells import Cell, CellModel, as_cell, paint_cell

ROW_HEIGHT, TIGHT_ROW = 23, 18
_MEASURED_ROWS = 40
_MOST_LISTED = 1000
_MOST_COPIED = 100_000
_WIDEST, _CUT = 220, 100  # pixels of a long text, and of one that is cut to save scrolling
_LEGIBLE = 50  # pixels of a heading, which are worth smaller type in the cells
_CONTROLS = frozenset(("×", "↑", "↓", ""))  # the texts of cells that act as buttons


class TypingGate:
    """A widget that decides when what is typed into a grid within it takes effect."""

    def take_typed(self, take: Callable[[], bool]) -> None:
        """Call `take`, now or later. It says whether the grid still has that cell."""
        raise NotImplementedError


class Grid(QTableView):
    """The first `left` columns are aligned left. It asks for room for up to `most_rows` rows.

    Rows close up, as far as `TIGHT_ROW`, where that saves scrolling.
    """

    edited = Signal(int, int, str)
    cell_clicked = Signal(int, int)

    def __init__(self, name: str, left: int = 1, most_rows: int = 6) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._left, self._most_rows, self._by_keyboard = left, most_rows, False
        self._pixels, self._printed, self._revealed = theme.TEXT_PIXELS, False, 0
        self._asked_pitch = self._pitch = theme.px(ROW_HEIGHT)  # from one row to the next
        self.cells, self._total = CellModel(self, left, self.typed), 0
        self.setModel(self.cells)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(
            QTableView.EditTrigger.EditKeyPressed | QTableView.EditTrigger.AnyKeyPressed
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self._pitch)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(1)
        header.setSectionsClickable(False)
        header.setFixedHeight(self._pitch)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ at the end
        self.clicked.connect(self._click)

    def set(
        self, headers: Sequence[str], rows: Sequence[Sequence[Cell | str]], total: int = 0
    ) -> None:
        """`rows` is read lazily, so a long one may make its rows on demand.

        If they are only the top of a table, `total` is how many that has.
        """
        before, self._total = self.cells.rows, max(total, len(rows))
        if self.cells.set(headers, rows):
            self.updateGeometry()
        else:
            self._repaint_changes(before)
        self._fit()

    def show_listing(
        self,
        listing: Listing,
        columns: Mapping[str, str] | None = None,
        dress: Callable[[int, str, Cell], Cell] = lambda row, column, cell: cell,
        controls: Callable[[int], Sequence[Cell]] = lambda row: (),
    ) -> None:
        """Show a short table of the report.

        `columns` picks some by name, each with its heading here. `dress` gives a cell its colour
        or makes it editable, and `controls` adds cells to click at a row's end.
        """
        table = listing.make()
        names, *rows = listing.texts(table, _MOST_LISTED)
        headings = {name: name for name in names} if columns is None else columns
        places = {name: names.index(name) for name in headings}
        cells = [
            [*(dress(i, name, Cell(row[at])) for name, at in places.items()), *controls(i)]
            for i, row in enumerate(rows)
        ]
        self.set([*headings.values(), *[""] * len(controls(0) if rows else ())], cells, table.rows)

    def drop_controls(self) -> None:
        """Leave out the cells to click at the rows' ends and the marks of what can be typed.

        In place of scroll bars, a last line says how many rows and columns do not fit.
        """
        self._printed = True
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        headers, rows = self.cells.headers, self.cells.rows
        if len(rows) > _MOST_LISTED:
            self._fit()
            return
        kept = len(headers)
        while kept > 1 and not headers[kept - 1]:
            if not all(as_cell(cell).text in _CONTROLS for row in rows for cell in row[kept - 1 :]):
                break
            kept -= 1
        cells = [[replace(as_cell(cell), typed=None) for cell in row[:kept]] for row in rows]
        self.set(headers[:kept], cells, self._total)

    def typed(self, row: int, column: int, text: str) -> None:
        shape = list(self.cells.headers), len(self.cells.rows)

        def take() -> bool:
            if same := shape == (list(self.cells.headers), len(self.cells.rows)):
                self.edited.emit(row, column, text)
            return same

        if gate := enclosing(self, TypingGate):
            gate.take_typed(take)
        else:
            take()

    def texts(self, most: int) -> list[list[str]]:
        """The headings, and up to `most` rows."""
        rows = (self.cells.rows[i] for i in range(min(len(self.cells.rows), most)))
        return [list(self.cells.headers), *([as_cell(cell).text for cell in row] for row in rows)]

    def copy(self) -> None:
        """For a spreadsheet, which wants its numbers plain."""
        rows = ([words.plain(text) for text in row] for row in self.texts(_MOST_COPIED))
        QApplication.clipboard().setText(spreadsheet_text(rows))

    def reveal(self, row: int) -> None:
        """Bring a row into view, on screen or in print."""
        self._revealed = row
        self.scrollTo(self.cells.index(row, 0))

    def tighten(self, tight: bool) -> None:
        """Ask for no more room than tight rows need, or for the usual again."""
        pitch = theme.px(TIGHT_ROW if tight else ROW_HEIGHT)
        if pitch != self._asked_pitch:
            self._asked_pitch = pitch
            self.updateGeometry()
            self._fit()

    def height_of(self, rows: int) -> int:
        """Return the height that it would ask for, to show this many rows."""
        return self._asked_pitch * (rows + self._headed) + 2

    @property
    def overflows(self) -> bool:
        return self._pitch * (len(self.cells.rows) + self._headed) > self.height()

    @property
    def left_out(self) -> str:
        """What a printed grid has no room for, or nothing."""
        parts = []
        if rest := self._total - len(self._whole_rows()):
            parts.append(words.counted(rest, "row"))
        if self._hidden_columns:
            parts.append(words.counted(self._hidden_columns, "column"))
        return " and ".join(parts)

    def sizeHint(self) -> QSize:
        return QSize(200, self.height_of(min(len(self.cells.rows), self._most_rows)))

    def minimumSizeHint(self) -> QSize:
        return QSize(80, min(self.sizeHint().height(), self.height_of(2)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the cells in one pass; Qt would ask the model seven questions about each."""
        region, spans, height = event.region(), self._spans(), self._pitch
        current = self.currentIndex()
        focused = (current.row(), current.column()) if self.hasFocus() else None
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("card"))
            for row, top in self._rows_in_view():
                for column, cell in enumerate(self.cells.rows[row][: len(spans)]):
                    area = QRect(spans[column][0], top, spans[column][1], height)
                    if region.intersects(area):
                        left, focus = column < self._left, (row, column) == focused
                        paint_cell(painter, as_cell(cell), area, self._pixels, left, focus)
            if self._printed and (rest := self.left_out):
                area = QRect(0, len(self._whole_rows()) * height, self.viewport().width(), height)
                note = Cell(f"Not shown: {rest}", colour="muted")
                paint_cell(painter, note, area, self._pixels, left=True, focused=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._by_keyboard |= self.hasFocus()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.hasFocus():
            self._click(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        """Tab and Shift+Tab go on to the nearest cell that can be typed, or stay on this one."""
        hints, here = QStyledItemDelegate.EndEditHint, self.currentIndex()
        way = {hints.EditNextItem: 1, hints.EditPreviousItem: -1}.get(hint)
        super().closeEditor(editor, hints.NoHint if way else hint)
        if way:
            self._by_keyboard = True
            self._type_on(here.row(), here.column(), way)
        elif not self._by_keyboard:
            self.clearFocus()  # back to stepping with the arrow keys

    def keyboardSearch(self, search: str) -> None:
        """Typing edits a cell, and never jumps to another."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._by_keyboard = False
        super().mousePressEvent(event)

    def _spans(self) -> list[tuple[int, int]]:
        """Return each column's left edge in the viewport, and its width."""
        columns = range(len(self.cells.headers))
        return [(self.columnViewportPosition(i), self.columnWidth(i)) for i in columns]

    def _rows_in_view(self) -> Iterator[tuple[int, int]]:
        """Yield each with its top edge in the viewport."""
        if self._printed:
            return zip(self._whole_rows(), count(0, self._pitch))
        first, bottom = max(self.rowAt(0), 0), self.viewport().height()
        tops = range(self.rowViewportPosition(first), bottom, self._pitch)
        return zip(range(first, len(self.cells.rows)), tops, strict=False)

    def _whole_rows(self) -> range:
        """Return those to print: all, or as many as leave a line to say what is left out."""
        rows = len(self.cells.rows)
        lines = self.viewport().visibleRegion().boundingRect().height() // self._pitch
        if rows + bool(self._hidden_columns or self._total > rows) <= lines:
            return range(rows)
        stop = min(max(lines - 1, self._revealed + 1), rows)
        return range(max(stop - (lines - 1), 0), stop)

    @property
    def _headed(self) -> bool:
        return not self.horizontalHeader().isHidden()

    @property
    def _hidden_columns(self) -> int:
        return self.horizontalHeader().hiddenSectionCount()

    def _repaint_changes(self, before: Sequence[Sequence[Cell | str]]) -> None:
        spans, viewport = self._spans(), self.viewport()
        for row, top in self._rows_in_view():
            pairs = zip(spans, before[row], self.cells.rows[row], strict=False)
            if changed := [span for span, old, new in pairs if old != new]:
                left, right = changed[0][0], sum(changed[-1])
                viewport.update(left, top, right - left, self._pitch)

    def _click(self, index: QModelIndex) -> None:
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.setCurrentIndex(index)
            self.edit(index)
        elif index.isValid():
            self.cell_clicked.emit(index.row(), index.column())

    def _type_on(self, row: int, column: int, way: int) -> None:
        cells, width = self.cells, len(self.cells.headers)
        place = row * width + column
        for later in range(place + way, len(cells.rows) * width if way > 0 else -1, way):
            index = cells.index(*divmod(later, width))
            if index.flags() & Qt.ItemFlag.ItemIsEditable:
                self.setCurrentIndex(index)
                self.edit(index)
                return

    def _scrolling_pitch(self) -> int:
        """Return the pitch for when the rows cannot all be seen."""
        return self._asked_pitch

    def _fit(self) -> None:
        pitch = min(
            self.height() // (len(self.cells.rows) + self._headed or 1), theme.px(ROW_HEIGHT)
        )
        if self._printed:
            pitch = self._asked_pitch
        elif pitch < theme.px(TIGHT_ROW):
            pitch = self._scrolling_pitch()
        if pitch != self._pitch:
            self._pitch = pitch
            self.verticalHeader().setDefaultSectionSize(pitch)
            self.horizontalHeader().setFixedHeight(pitch)
            self.updateGeometries()
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Cells get what they need, in smaller type if they must; long texts share the rest."""
        cells = self.cells
        if not cells.headers:
            return
        rows = [
            list(map(as_cell, cells.rows[i])) for i in range(min(len(cells.rows), _MEASURED_ROWS))
        ]
        tall = not self._printed and self.overflows
        room = self.width() - tall * self.verticalScrollBar().sizeHint().width()
        symbol, widest = theme.px(18), theme.px(_WIDEST)
        columns = [[row[i] for row in rows] for i in range(len(cells.headers))]
        headings = [round(face(theme.px(theme.TEXT_PIXELS)).width(t)) + 10 for t in cells.headers]
        legible = [min(each, theme.px(_LEGIBLE)) for each in headings]
        for pixels in range(theme.TEXT_PIXELS, theme.TEXT_PIXELS - 3, -1):
            width = face(theme.px(pixels), False, True).width
            widths = ([width(c.text) + symbol * bool(c.symbol) for c in each] for each in columns)
            longest = [round(max(each, default=0)) + 9 for each in widths]
            needs = [min(each, widest + 9) for each in longest]
            spare = room - sum(needs)
            if room >= sum(map(max, needs, legible)):
                break
        if pixels != self._pixels:
            self._pixels = pixels
            self.viewport().update()
        if self._printed:
            needs = needs[: max(sum(edge <= room for edge in accumulate(needs)), 1)]
            spare = max(room - sum(needs), 0)
            for index in range(len(columns)):
                self.setColumnHidden(index, index >= len(needs))
        elif spare < 0 and (name := max(needs[: self._left], default=0)) + spare >= theme.px(_CUT):
            needs[needs.index(name)] += spare
            spare = 0
        # Left to Qt, each scroll bar would call for the other.
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if spare < 0 else policy.ScrollBarAlwaysOff
        )
        wants = [
            max(heading, whole) - need
            for heading, whole, need in zip(headings, longest, needs, strict=False)
        ]
        # The least wants are met whole, and the others get equal shares of what is left.
        rising = sorted(wants)
        share = max((spare - sum(rising[:n])) / (len(rising) - n) for n in range(len(rising)))
        extra = max(spare - sum(wants), 0) / len(needs)
        for index, (need, want) in enumerate(zip(needs, wants, strict=True)):
            more = min(want, share) + extra if spare >= 0 else min(want, 40)
            self.setColumnWidth(index, int(need + more))
