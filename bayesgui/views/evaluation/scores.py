"""The table of scores: the model's in bold, then its rivals' and the baseline's."""

from bayesgui import words
from bayesgui.protocol.report import Listing
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_SHORT = {"On its own training rows": "Training rows"}
_MEANINGS = {
    "accuracy": "The share of rows that are predicted right",
    "kappa": "Cohen’s kappa: 0 for agreeing by chance, 1 for agreeing always",
    "precision": "Of the rows called positive, the share that are",
    "recall": "Of the positive rows, the share that are called so",
    "F1": "The harmonic mean of precision and recall",
    "AUC": "The chance that a positive row has higher log-odds than a negative one",
    "log loss": "The mean of −ln P(true class), in nats",
    "cost": "The mean cost of a row’s answer",
    "RMSE": "The root of the mean squared error",
    "MAE": "The mean absolute error",
    "R²": "1 for no error, 0 for that of these rows’ own mean",
}


class Scores(Grid):
    def __init__(self) -> None:
        super().__init__("Scores")

    def show_scores(self, listing: Listing) -> None:
        def dress(row: int, column: str, cell: Cell) -> Cell:
            if column == "method":
                text = _SHORT.get(cell.text, cell.text.replace(" cross-validation", ", held out"))
                return Cell(words.clipped(text, 20), bold=row == 0, tip=cell.text)
            return Cell(cell.text or "–", bold=row == 0, tip=_MEANINGS[column])

        names = [column.name for column in listing.make().columns]
        self.show_listing(listing, {"method": ""} | {n: n for n in names if n in _MEANINGS}, dress)
