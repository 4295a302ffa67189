"""How a regression did in a trial, beside the baseline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.errors import InputError
from bayesgui.evaluation.trials import Trial
from bayesgui.learners.model import Values
from bayesgui.maths.evaluation.errors import Errors, errors, means_of_other_folds
from bayesgui.notices import Notice
from bayesgui.protocol.report import Fact, Listing, tabulated

_FORMATS = dict.fromkeys(("RMSE", "MAE", "R²"), words.number)


@dataclass(frozen=True, eq=False)
class ValueScores:
    """Arrays have an entry for each of the trial's rows that has a prediction."""

    trial: Trial
    rows: Ints
    truth: Floats
    predicted: Floats
    score: Errors
    baseline: Errors  # of the mean of the rows that were learnt from
    training: Errors | None

    @cached_property
    def residuals(self) -> Floats:
        return self.truth - self.predicted

    @cached_property
    def histogram(self) -> tuple[Floats, Floats]:
        """The residuals are counted between edges that lie evenly about zero."""
        reach, bins = float(np.abs(self.residuals).max()) or 1.0, min(len(self.rows) ** 0.5, 40)
        counts, edges = np.histogram(self.residuals / reach, int(bins) | 1, (-1, 1))
        return counts.astype(float), edges * reach

    def givens(self) -> list[Fact]:
        return []

    def answers(self) -> list[Fact]:
        return [
            Fact("Held-out RMSE", self.score.rmse),
            Fact("Held-out MAE", self.score.mae),
            Fact("Held-out R²", self.score.r_squared),
        ]

    def tables(self) -> list[Listing]:
        return [
            Listing("each row, held out", lambda: self._listed(whole=False), "step"),
            Listing("scores", self._scores, formats=_FORMATS),
            Listing("held-out predictions", self._listed, None, exported=True),
        ]

    def plain(self) -> dict[str, Any]:
        """Return the scores as `--json` and the estimators give them."""
        baseline = {f"baseline_{name}": value for name, value in vars(self.baseline).items()}
        return {"rows": len(self.rows), **vars(self.score), **baseline}

    def notices(self) -> list[Notice]:
        lacking = len(self.trial.rows) - len(self.rows)
        text = f"There is no prediction for {words.counted(lacking, 'row')}, which the scores omit."
        return [Notice(text, warning=True)] if lacking else []

    def _scores(self) -> Table:
        named = {self.trial.method: self.score, "Always the mean": self.baseline}
        named |= {"On its own training rows": self.training} if self.training else {}
        return tabulated(
            "scores",
            ("method", list(named)),
            ("RMSE", [each.rmse for each in named.values()]),
            ("MAE", [each.mae for each in named.values()]),
            ("R²", [each.r_squared for each in named.values()]),
        )

    def _listed(self, whole: bool = True) -> Table:
        trial = self.trial
        table = trial.listed(trial.predictions, whole)
        return edits.beside(table, table.name, [numbers("residual", trial.truth - _values(trial))])


def score_values(trial: Trial, training: Trial | None = None) -> ValueScores:
    """Score a trial on its rows that have a prediction."""
    known = np.isfinite(_values(trial))
    if not known.any():
        raise InputError("No held-out row has a prediction, so there is nothing to score.")
    truth, predicted = trial.truth[known], _values(trial)[known]
    guess: Floats | float = trial.schema.usual[0]
    if trial.folds:
        guess = means_of_other_folds(trial.truth, trial.folds.of_rows)[known]
    return ValueScores(
        trial,
        trial.rows[known],
        truth,
        predicted,
        errors(truth, predicted),
        errors(truth, guess),
        errors(training.truth, _values(training)) if training else None,
    )


def _values(trial: Trial) -> Floats:
    assert isinstance(trial.predictions, Values)
    return trial.predictions.values
