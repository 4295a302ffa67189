"""Saying which rows a click on a cell has selected."""

from bayesgui import words
from bayesgui.arrays import Ints


def described(rows: Ints, otherwise: str, where: str = "Selected") -> str:
    if not len(rows):
        return otherwise
    which = words.listed((f"{row + 1}" for row in rows[:6]), 6, len(rows))
    return f"{where}: {'rows' if len(rows) > 1 else 'row'} {which}"
