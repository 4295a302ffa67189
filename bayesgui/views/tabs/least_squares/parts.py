"""What the tab's pages share."""

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.least_squares.result import FitResult, Residuals, term
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.views.plots.curves import Curve
from bayesgui.views.widgets.grid import Cell, Grid

Model = PageModel[LeastSquaresSpec, FitResult]

OTHER = palette.colour(1)  # the user's line, or the fit that is compared with


def residual_curves(residuals: Residuals, colour: str) -> list[Curve]:
    return [
        Curve(*residuals.bells, colour, 1.0, 0.55, fill=0.12, base=residuals.bases),
        Curve(*residuals.stems, colour, 1.4, 0.8),
        Curve(*residuals.heights, colour, 2.4),
    ]


def number_cell(value: float, editable: bool = False) -> Cell:
    """Four digits, with every digit on hover."""
    exact = f"{value:.12g}"
    return Cell(words.number(value), exact if editable else None, tip="" if editable else exact)


def show_coefficients(grid: Grid, x: str, columns: dict[str, Floats | None]) -> None:
    """`x` names the terms. A column that is None is left out."""
    given = {name: values for name, values in columns.items() if values is not None}
    rows = enumerate(zip(*given.values(), strict=True))
    grid.set(["term", *given], [[term(power, x), *map(number_cell, row)] for power, row in rows])
