"""The pieces that a written report is made of, whatever its format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.protocol.report import Fact, Listing

Paper = Literal["a4", "letter"]

_WIDE = 1.7  # a picture of this shape goes under a slide's text, and a narrower one beside it


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # from 1 to 4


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

    def folded(self, room: int, least: int) -> "Rows":
        """Set a narrow table in lengths side by side, each of at least `least` rows."""
        head, *body = self.cells
        count = min(room // (sum(self.widths()) + 3 * len(head) + 3), len(body) // least)
        if count < 2:
            return self
        tall, blank = -(-len(body) // count), [""] * len(head)
        starts = range(0, len(body), tall)
        lines = [[head] * len(starts)]
        lines += [
            [body[at + n] if at + n < len(body) else blank for at in starts] for n in range(tall)
        ]
        cells = [[cell for row in line for cell in ("", *row)][1:] for line in lines]
        return Rows(self.caption, cells, ([False, *self.numeric] * len(starts))[1:])

    def pieces(self, room: float, widths: Sequence[float] = ()) -> Iterator["Rows"]:
        """Split a table that is wider than `room`, repeating its first column.

        Both are in characters, unless the columns' `widths` are given in some other unit.
        """
        widths = widths or [min(width, room // 2) + 3 for width in self.widths()]
        groups = [[0]]
        for place in range(1, len(widths)):
            if len(groups[-1]) > 1 and sum(widths[i] for i in groups[-1]) + widths[place] > room:
                groups.append([0])
            groups[-1].append(place)
        for number, group in enumerate(groups):
            cells = [[row[i] for i in group] for row in self.cells]
            caption = f"{self.caption}, continued" if number else self.caption
            yield Rows(caption, cells, [self.numeric[i] for i in group])


@dataclass(frozen=True)
class Note:
    markdown: str  # with $LaTeX$, as a lesson's author wrote it


class Drawing(Protocol):
    def encoded(self, ending: str) -> bytes:
        """Return the drawing as a file whose name ends in ".png" or ".pdf"."""


@dataclass(frozen=True, eq=False)
class Picture:
    description: str
    shape: float  # its width over its height
    drawing: Drawing
    share: float = 1.0  # of a page's width


@dataclass(frozen=True)
class Room:
    """A blank to fill in or choices to tick, and then at least so many lines to work on."""

    lines: int
    prompt: str = ""
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class NewPage:
    section: str = ""  # for the foot of the pages that follow


@dataclass(frozen=True)
class Slide:
    """A page of its own, in the shape of a screen. One with only a title opens a section."""

    title: str
    blocks: Sequence["Text | Together"] = ()
    picture: Picture | None = None
    section: str = ""

    @property
    def beside(self) -> bool:
        return self.picture is not None and self.picture.shape < _WIDE


@dataclass(frozen=True)
class Together:
    """Blocks that go on one page, if one will hold them."""

    blocks: Sequence["Block"]


Text = Heading | Paragraph | Formula | Note
Block = Text | Facts | Rows | Picture | Room | NewPage | Slide | Together


def picture_files(blocks: Iterable[Block], folder: str, ending: str) -> dict[Picture, str]:
    """Return the relative path of each picture's file."""
    pictures = dict.fromkeys(found for block in blocks for found in _pictures(block))
    return {each: f"{folder}/figure-{n:03}{ending}" for n, each in enumerate(pictures, 1)}


def _pictures(block: Block | None) -> Iterator[Picture]:
    match block:
        case Picture():
            yield block
        case Slide(picture=picture):
            yield from _pictures(picture)
        case Together(blocks):
            yield from (found for each in blocks for found in _pictures(each))


def texts(block: Block) -> Iterator[str]:
    """Yield all of the block's text that may be a user's."""
    match block:
        case Heading(text) | Paragraph(text) | Note(text) | Picture(text):
            yield text
        case Facts(facts):
            yield from (f"{fact.name} {fact.text}" for fact in facts)
        case Rows(caption, cells):
            yield from (caption, *map(" ".join, cells))
        case Room(_, prompt, choices):
            yield from (prompt, *choices)
        case Together(blocks):
            yield from (text for each in blocks for text in texts(each))
        case Slide(title, blocks, _, section):
            yield from (title, section, *(text for each in blocks for text in texts(each)))


def rows_of(listing: Listing, table: Table, most: int, total: int | None = None) -> Iterator[Rows]:
    """Yield the listing's table, unless it is empty, with a caption that says what is cut."""
    total = table.rows if total is None else total
    if table.rows:
        cut = f" (the first {most:,} of {words.counted(total, 'row')})" if total > most else ""
        numeric = [column.kind == "number" for column in table.columns]
        yield Rows(listing.title + cut, listing.texts(table, most), numeric)
