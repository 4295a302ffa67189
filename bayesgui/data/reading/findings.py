"""What is known of a file before a column is read, and what reading that column finds out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from bayesgui import words
from bayesgui.arrays import Bools, Ints
from bayesgui.data.options import Options
from bayesgui.data.reading import numerals

_PROBE = 400
_MOSTLY = 0.8


@dataclass
class Findings:
    name: str  # the column's, quoted
    chosen: Options  # by the user
    found: Options  # in the rest of the file
    notes: list[str] = field(default_factory=list)
    shown: dict[str, str] = field(default_factory=dict)  # options that its cells settle
    assumed: dict[str, str] = field(default_factory=dict)  # and those that they leave open

    @property
    def missing(self) -> Collection[str] | None:
        return self.found.missing if self.chosen.missing is None else self.chosen.missing

    @property
    def blanks(self) -> frozenset[str]:
        """The words for no value among numbers or dates."""
        return numerals.missing_words(self.missing, among_numbers=True)


@dataclass(frozen=True)
class Texts:
    """A column as its distinct texts, and each row's place among them."""

    distinct: Sequence[str]
    codes: Ints

    @cached_property
    def shapes(self) -> tuple[list[str], Ints]:
        """Return the texts' shapes, and each text's place among them."""
        places, found = pd.factorize(np.array(numerals.shapes(self.distinct), object))
        return found.tolist(), places

    def probe(self, blanks: Collection[str]) -> list[str]:
        """Return enough of the texts to show what the column is not."""
        sample = self.distinct[:: len(self.distinct) // _PROBE + 1]
        return [text for text in sample if text not in blanks]

    def among(self, texts: Collection[str]) -> Bools:
        return np.fromiter(map(texts.__contains__, self.distinct), bool, len(self.distinct))

    def rows(self, marked: Bools) -> int:
        """Count the rows of the marked texts."""
        return int(np.count_nonzero(marked[self.codes])) if marked.any() else 0

    def share(self, read: Bools, odd: Bools) -> float:
        return 1 - self.rows(odd) / self.rows(read | odd) if odd.any() else 1.0

    def mostly(self, read: Bools, odd: Bools) -> bool:
        """Say whether the odd texts are few enough to be slips, or words for no value."""
        share, kinds = self.share(read, odd), odd.sum()
        return bool(share >= _MOSTLY or (share > 0.5 and kinds <= 2 and read.sum() > 2 * kinds))

    def examples(self, marked: Bools) -> str:
        rows = np.flatnonzero(marked[self.codes])
        return examples([self.distinct[code] for code in self.codes[rows[:3]]], rows)


def examples(cells: Sequence[object], rows: Ints) -> str:
    """List the first cells of `rows`, and count the others."""
    pairs = zip(cells, rows, strict=False)
    shown = (f"{words.quoted(str(cell))} in row {row + 1:,}" for cell, row in pairs)
    return words.listed(shown, 3, len(rows))


def but_for(name: str, noun: str, count: int, listed: str) -> str:
    return f"{name} is {noun} but for {words.counted(count, 'cell')}, taken as missing: {listed}."
