"""What a table's rows of data look like, and so which lines are something else."""

from collections import Counter
from collections.abc import Sequence

from bayesgui.data.reading import numerals

Row = Sequence[str]  # stripped cells

BLANKS = numerals.missing_words(None, among_numbers=True)
_BODY_ROWS = 60


class Pattern:
    """Learnt from the later rows, which no title is among.

    With `exact_width`, as between runs of spaces, a row of another length cannot be data.
    """

    def __init__(self, rows: Sequence[Row], exact_width: bool) -> None:
        rows = [row for row in rows if any(row)]
        plain = [row for row in rows if not row[0].startswith("#")] or rows
        self.body = body = plain[len(plain) > 1 :][-_BODY_ROWS:][-max(len(plain) // 4, 8) :]
        self._exact_width = exact_width
        self.width = max(Counter(map(len, body)).items(), key=lambda item: item[::-1])[0]
        cells = [[row[i] for row in body if len(row) > i] for i in range(self.width)]
        self.columns = [[cell for cell in column if cell not in BLANKS] for column in cells]
        self.used = [i for i, column in enumerate(cells) if any(column)] or [0]
        self.numeric = [
            i
            for i, column in enumerate(self.columns)
            if sum(map(numerals.is_number, column)) > len(column) / 2
        ]

    def numbers_in(self, row: Row) -> tuple[int, int]:
        """Count the numeric columns that hold a number in this row, and those with other text."""
        cells = [row[i] for i in self.numeric if i < len(row) and row[i] not in BLANKS]
        numbers = sum(map(numerals.is_number, cells))
        return numbers, len(cells) - numbers

    def is_data(self, row: Row) -> bool:
        numbers, others = self.numbers_in(row)
        return numbers > 0 and not others and not self.is_remark(row)

    def is_comment(self, row: Row) -> bool:
        """Say whether the row is a comment.

        A full row that begins #ff0000 or # 1 fan is not, nor is a spreadsheet's error.
        """
        if not row[0].startswith("#") or row[0] in BLANKS:
            return False
        if self.width == 1 and row[0][1:2] in (" ", "#"):
            return True
        return len(row) != self.width or self._sparse(row) or self.numbers_in(row)[1] > 0

    def is_remark(self, row: Row) -> bool:
        """Say whether the row is a title, comment or footnote. If it `has_gaps` it may be data."""
        if self.is_comment(row) and row[0] != "#":
            return True
        numbers = self.numbers_in(row)[0]
        if self._exact_width:
            return len(row) != self.width and (len(row) != self.width - 1 or numbers > 0)
        return self._sparse(row) and (len(row) != self.width or not numbers)

    def has_gaps(self, row: Row) -> bool:
        """Say whether the row is of full length, with nothing where the numbers go."""
        return len(row) == self.width and self.numbers_in(row) == (0, 0)

    def is_like_data(self, row: Row) -> bool:
        """Say whether the row's first filled cell is no wordier than the cells below it."""
        place, text = next((place, cell) for place, cell in enumerate(row) if cell)
        others = self.columns[place] if place < self.width else []
        longest = max((len(cell.split()) for cell in others if cell != text), default=0)
        return others.count(text) > 1 or len(text.split()) <= longest

    def is_thin(self, row: Row) -> bool:
        return len(self.used) > 1 and 2 * sum(map(bool, row)) <= len(self.used)

    def _sparse(self, row: Row) -> bool:
        """Say whether the row is thin and starts at the left.

        A header over all but the row names does not.
        """
        return self.is_thin(row) and any(row[: self.used[0] + 1])
