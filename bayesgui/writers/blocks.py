"""The pieces that a written report is made of, whatever its format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.protocol.report import Fact, Listing


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # from 1


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Formula:
    parts: Sequence[str]


@dataclass(frozen=True)
class Facts:
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Rows:
    caption: str
    cells: Sequence[Sequence[str]]  # the headings first
    numeric: Sequence[bool]  # by column

    def widths(self) -> list[int]:
        return [max(map(len, column)) for column in zip(*self.cells, strict=True)]

    def pieces(self, room: int) -> Iterator["Rows"]:
        """Split a table that is over `room` characters wide, repeating its first column."""
        widths = [min(width, room // 2) + 3 for width in self.widths()]
        groups = [[0]]
        for place in range(1, len(widths)):
            if len(groups[-1]) > 1 and sum(widths[i] for i in groups[-1]) + widths[place] > room:
                groups.append([0])
            groups[-1].append(place)
        for number, group in enumerate(groups):
            cells = [[row[i] for i in group] for row in self.cells]
            caption = f"{self.caption}, continued" if number else self.caption
            yield Rows(caption, cells, [self.numeric[i] for i in group])


Block = Heading | Paragraph | Formula | Facts | Rows


def rows_of(listing: Listing, table: Table, most: int, total: int | None = None) -> Iterator[Rows]:
    """Yield the listing's table, unless it is empty, with a caption that says what is cut."""
    total = table.rows if total is None else total
    if table.rows:
        cut = f" (the first {most:,} of {words.counted(total, 'row')})" if total > most else ""
        numeric = [column.kind == "number" for column in table.columns]
        yield Rows(listing.title + cut, listing.texts(table, most), numeric)
