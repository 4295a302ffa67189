"""The three rules' names and colours, in the maths' order."""

import math

from bayesgui import words
from bayesgui.protocol import palette

NAMES = ("MAP", "Bayes optimal", "Gibbs")
CLASSES = (4, 2, 6)  # for colours and shapes, clear of the first labels'
COLOURS = tuple(map(palette.colour, CLASSES))


def ratio(value: float) -> str:
    return f"{words.number(value, 3)}×" if math.isfinite(value) else words.number(value)
