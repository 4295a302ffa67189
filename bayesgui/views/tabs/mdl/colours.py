"""Model bits and data bits look the same for polynomials and for trees."""

from bayesgui.protocol import palette

MODEL, DATA = palette.colour(4), palette.colour(6)
ROUNDING = "muted"
