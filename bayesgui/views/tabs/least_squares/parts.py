"""What the tab's pages share."""

from dataclasses import replace

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.protocol.report import Listing
from bayesgui.topics.least_squares.result import Residuals
from bayesgui.views.plots.curves import Curve
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

OTHER = palette.colour(1)  # the user's line, or the fit that is compared with


def residual_curves(residuals: Residuals, colour: str) -> list[Curve]:
    return [
        Curve(*residuals.bells, colour, 1.0, 0.55, fill=0.12, base=residuals.bases),
        Curve(*residuals.stems, colour, 1.4, 0.8),
        Curve(*residuals.heights, colour, 2.4),
    ]


def show_numbers(grid: Grid, listing: Listing, headings: dict[str, str], typed: int = 0) -> None:
    """Show those of the columns that the listing has: four digits, with twelve on hover.

    The first column names the rows. The first `typed` cells of the second can be edited.
    """
    table = listing.make()
    shown = {name: heading for name, heading in headings.items() if name in table.by_key}
    first, second, *_ = shown

    def dress(row: int, name: str, cell: Cell) -> Cell:
        if name == first:
            return cell
        text, exact = cell.text or "undefined", f"{table.column(name).values[row]:.12g}"
        return Cell(text, exact) if name == second and row < typed else Cell(text, tip=exact)

    brief = replace(listing, make=lambda: table, formats=dict.fromkeys(shown, words.number))
    grid.show_listing(brief, shown, dress)
