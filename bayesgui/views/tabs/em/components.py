"""The table of components. It wraps into blocks of columns, so it never scrolls sideways."""

from collections.abc import Iterator, Sequence
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em import components
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.result import with_mean
from bayesgui.views import theme
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.text import face
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import TIGHT_ROW, Grid

_MOST_ACROSS = 3
_MEASURED_ROWS = 40  # as many as the grid measures
_PADDING, _SYMBOL, _SCROLL_BAR = 9, 18, 10  # pixels, as the grid lays them out


class ComponentsGrid(Grid):
    def __init__(self, model: Model) -> None:
        self._blocks: _Blocks | None = None
        super().__init__("Components", most_rows=_MEASURED_ROWS)
        self._model = model
        self.edited.connect(self._type_mean)

    def draw(self, result: FitResult) -> None:
        """Show as many columns in each block as there is room for."""
        room = self.width() - theme.px(_SCROLL_BAR)
        most = min(_MOST_ACROSS, 1 + len(result.summary.columns))
        for across in range(most, 0, -1):
            blocks = _Blocks(result, across)
            if sum(blocks.widths(theme.TEXT_PIXELS - 2)) <= room:
                break
        blocks.leave_room(room)
        self._blocks = blocks
        self.horizontalHeader().setVisible(not blocks.wrapped)
        self.set([""] * (across + 1) if blocks.wrapped else ["", *blocks.titles], blocks)

    @property
    def block_height(self) -> int:
        """The least that shows a row for each component, under its headings."""
        return theme.px(TIGHT_ROW) * self._block_lines + 2

    def minimumSizeHint(self) -> QSize:
        """Three components, which a lesson may point to, keep their room from the plot above."""
        return QSize(80, min(self.block_height, theme.px(TIGHT_ROW) * 4 + 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._blocks is not None and event.size().width() != event.oldSize().width():
            self.draw(self._blocks.result)

    @property
    def _block_lines(self) -> int:
        return 1 + (len(self._blocks.labels) if self._blocks else 0)

    def _scrolling_pitch(self) -> int:
        """Rows close up to show as many components as they can."""
        pitch = max(self.height() // self._block_lines, theme.px(TIGHT_ROW))
        return min(pitch, super()._scrolling_pitch())

    def _type_mean(self, row: int, column: int, text: str) -> None:
        assert self._blocks is not None
        (component, first), result = self._blocks.place(row), self._model.result
        self._model.edit(
            "Type centre", lambda _: with_mean(result, component, first + column - 2, text)
        )


class _Blocks(Sequence[list[Cell]]):
    """The weight and then the summary's columns, `across` at a time. Rows are made on demand.

    If there are several blocks, each begins with a row of headings.
    """

    def __init__(self, result: FitResult, across: int) -> None:
        self.result, self._across, mixture = result, across, result.run.mixture
        self.titles = ["weight", *(column.name for column in result.summary.columns)]
        self.wrapped = len(self.titles) > across
        self._k, self.labels = len(mixture.weights), components.labels(mixture)
        self._codes = components.codes(mixture).tolist()
        self._first = len(self.labels) + self.wrapped  # rows; later blocks have none for noise
        self._rooms, self._face = [0.0] * across, face(theme.TEXT_PIXELS)  # of the headings
        self._made: dict[tuple[int, int], list[Cell]] = {}

    def place(self, row: int) -> tuple[int, int]:
        """Return a row's component, or -1 for headings, and the first of its block's titles."""
        if row < self._first:
            return row - self.wrapped, 0
        block, line = divmod(row - self._first, self._k + 1)
        return line - 1, (block + 1) * self._across

    def widths(self, pixels: int) -> list[float]:
        """Return the width that each column's values need in type of this size."""
        width, places = face(theme.px(pixels), False, True).width, self._measured()
        columns = zip(*(self._values(*place) for place in places), strict=True)
        needs = [round(max(width(cell.text) for cell in each)) + _PADDING for each in columns]
        return [needs[0] + theme.px(_SYMBOL) + 1, *needs[1:]]

    def leave_room(self, room: int) -> None:
        """Let the headings have what the values leave, so that they widen no column too far."""
        if self.wrapped:
            for pixels in range(theme.TEXT_PIXELS, theme.TEXT_PIXELS - 3, -1):
                widths = self.widths(pixels)
                if sum(widths) <= room:
                    break
            spare = max(room - sum(widths), 0) / self._across
            self._rooms = [width + spare - _PADDING - 1 for width in widths[1:]]
            self._face = face(theme.px(pixels), False, True)

    def __len__(self) -> int:
        return self._first + (len(self.titles) - 1) // self._across * (self._k + 1)

    def __getitem__(self, row: Any) -> Any:
        if row >= len(self):
            raise IndexError(row)
        component, first = self.place(row)
        if component >= 0:
            return self._values(component, first)
        titles = [*self.titles[first : first + self._across], *[""] * self._across]
        headings = (
            Cell(self._face.elided(title, room), colour="muted", tip=title)
            for title, room in zip(titles, self._rooms, strict=False)
        )
        return [Cell(""), *headings]

    def _measured(self) -> Iterator[tuple[int, int]]:
        places = map(self.place, range(min(len(self), _MEASURED_ROWS)))
        return (place for place in places if place[0] >= 0)

    def _values(self, component: int, first: int) -> list[Cell]:
        if (component, first) not in self._made:
            self._made[component, first] = self._row_of_values(component, first)
        return self._made[component, first]

    def _row_of_values(self, component: int, first: int) -> list[Cell]:
        code = self._codes[component]
        name = Cell(words.clipped(self.labels[component], 12), symbol=(code, palette.colour(code)))
        return [name, *(self._cell(component, first + i) for i in range(self._across))]

    def _cell(self, component: int, title: int) -> Cell:
        result, summary, at = self.result, self.result.summary, (component, title - 1)
        if title == 0:
            weight, tip = result.run.mixture.all_weights[component], ""
            if result.certainty:
                tip = f"The likeliest for {words.counted(result.certainty.sizes[component], 'row')}"
            return Cell(
                words.fixed(weight, 4) if weight > 0.001 else words.number(weight, 2), tip=tip
            )
        if component == self._k or title >= len(self.titles):
            return Cell("")
        column, mean, sigma = summary.columns[title - 1], summary.means[at], summary.sigmas[at]
        written = column.measured(mean, sigma)
        tip = f"Mean {written}, standard deviation {words.number(sigma)}. Click to type a mean."
        text = components.briefly(column, mean, sigma)
        return Cell(text, typed=written.replace(",", ""), tip=tip)
