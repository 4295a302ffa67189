"""How a classifier did in a trial, beside the baseline and any others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Table
from bayesgui.evaluation import costs as pricing
from bayesgui.evaluation.trials import Trial
from bayesgui.learners.costs import Costs
from bayesgui.learners.model import Probabilities
from bayesgui.maths import decisions
from bayesgui.maths.evaluation import curves
from bayesgui.maths.evaluation.confusion import Confusion, confusion
from bayesgui.maths.evaluation.curves import Calibration, Roc
from bayesgui.notices import Notice
from bayesgui.protocol.report import Fact, Listing, out_of, tabulated

_MOST_TABULATED = 30  # classes in a written confusion matrix
_SHARES = ("accuracy", "precision", "recall", "mean prediction", "observed")
_FORMATS = {
    **dict.fromkeys(_SHARES, words.percent),
    **dict.fromkeys(("kappa", "F1", "AUC"), lambda value: words.fixed(value, 3)),
    **dict.fromkeys(("log loss", "cost"), words.number),
}


@dataclass(frozen=True, eq=False)
class Score:
    """A line of the table of scores. `focus` is the class that it takes as positive."""

    name: str
    confusion: Confusion
    focus: int
    log_loss: float  # nats per row
    roc: Roc | None
    cost: float  # per row

    @property
    def area(self) -> float:
        return self.roc.area if self.roc else math.nan

    def measures(self) -> dict[str, float]:
        counts, focus = self.confusion, self.focus
        return {
            "right": counts.correct,
            "accuracy": counts.accuracy,
            "kappa": counts.kappa,
            "precision": float(counts.precision[focus]),
            "recall": float(counts.recall[focus]),
            "F1": float(counts.f1[focus]),
            "AUC": self.area,
            "log loss": self.log_loss,
            "cost": self.cost,
        }

    def plain(self) -> dict[str, float]:
        renamed = {"right": "correct", "log loss": "log_loss"}
        return {renamed.get(name, name.lower()): value for name, value in self.measures().items()}


@dataclass(frozen=True, eq=False)
class Judged:
    """A trial whose rows are decided under costs, with one class, by name, taken as positive."""

    trial: Trial
    costs: Costs
    wanted: str

    @cached_property
    def answers(self) -> Probabilities:
        found = self.trial.predictions
        assert isinstance(found, Probabilities)
        return found.decided(self.costs)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.answers.classes

    @cached_property
    def focus(self) -> int:
        """This is the class that is wanted or, if the model has no such class, its rarest."""
        if self.wanted in self.classes:
            return self.classes.index(self.wanted)
        return int(self.answers.baseline(self.trial.schema).probabilities.argmin())

    @property
    def labels(self) -> Ints:
        """Each row's true class, as its place in `classes`."""
        measured = self.trial.measured
        if "labels" not in measured:
            measured["labels"] = self.answers.places(self.trial.label).take(self.trial.truth)
        labels: Ints = measured["labels"]
        return labels

    @property
    def losses(self) -> Floats:
        """These are minus the logs of the true classes' probabilities."""
        logs: Floats = np.take_along_axis(self.answers.log_probabilities, self.labels[None], 0)[0]
        return 0 - logs  # never minus zero

    @cached_property
    def confusion(self) -> Confusion:
        return confusion(self.labels, self.answers.chosen, len(self.classes))

    @property
    def curves(self) -> tuple[Roc | None, Calibration]:
        measured, focus, answers = self.trial.measured, self.focus, self.answers
        if focus not in measured:
            known = answers.chosen >= 0 if self.confusion.undefined else slice(None)
            positive = self.labels[known] == focus
            measured[focus] = (
                curves.roc(curves.log_odds(answers.log_probabilities, focus)[known], positive),
                curves.calibration(answers.probabilities[focus][known], positive),
            )
        found: tuple[Roc | None, Calibration] = measured[focus]
        return found

    def score(self, name: str, ranked: bool = True) -> Score:
        """Measure the answers and, if they are to be `ranked`, the probabilities too."""
        measured = self.trial.measured
        if ranked and "log loss" not in measured:
            measured["log loss"] = float(self.losses.mean())
        loss, roc = (measured["log loss"], self.curves[0]) if ranked else (math.nan, None)
        cost = self.confusion.cost(pricing.in_full(self.costs, self.classes))
        return Score(name, self.confusion, self.focus, loss, roc, cost)

    def baseline(self) -> tuple[str, Score]:
        """Return the one class that is best to answer always, and how that does."""
        guess, actual = self.answers.baseline(self.trial.schema), self.confusion.actual
        always, counts = int(guess.chosen[0]), np.zeros_like(self.confusion.counts)
        counts[:, always] = actual
        loss = -actual[actual > 0] @ guess.log_probabilities[actual > 0, 0] / actual.sum()
        positive = np.flatnonzero(actual) == self.focus
        chance, found = curves.roc(np.zeros(len(positive)), positive), Confusion(counts)
        cost = found.cost(pricing.in_full(self.costs, self.classes))
        name = f"Always “{words.clipped(self.classes[always], 20)}”"
        return self.classes[always], Score(name, found, self.focus, float(loss), chance, cost)


@dataclass(frozen=True, eq=False)
class ClassScores:
    judged: Judged
    score: Score
    always: str  # the baseline's answer
    baseline: Score
    rivals: tuple[Score, ...]
    training: Score | None

    @property
    def trial(self) -> Trial:
        return self.judged.trial

    @property
    def costed(self) -> bool:
        return self.judged.answers.costs is not None

    @property
    def threshold(self) -> float:
        """Of two classes, the one in focus is the answer above this probability."""
        judged = self.judged
        if len(judged.classes) != 2:
            return math.nan
        return decisions.threshold(pricing.in_full(judged.costs, judged.classes), judged.focus)

    @property
    def matrix(self) -> Ints:
        """The (true, predicted) counts have a last column if any row has no prediction."""
        counts = self.score.confusion
        return counts.counts if counts.undefined else counts.counts[:, :-1]

    def rows_in(self, true: int, predicted: int) -> Ints:
        """Return the table's rows in a cell of the confusion matrix."""
        judged = self.judged
        wanted = predicted if predicted < len(judged.classes) else -1
        return np.unique(
            self.trial.rows[(judged.labels == true) & (judged.answers.chosen == wanted)]
        )

    def givens(self) -> list[Fact]:
        judged = self.judged
        facts = pricing.givens(judged.costs, judged.classes)
        if self.costed and not math.isnan(self.threshold):
            facts.append(Fact("Threshold", self.threshold))
        return [Fact("Curves for", judged.classes[judged.focus]), *facts]

    def answers(self) -> list[Fact]:
        score, counts = self.score, self.score.confusion
        return [
            Fact("Held-out rows right", *out_of(counts.correct, counts.rows)),
            Fact("Log loss", score.log_loss),
            Fact("Area under the ROC curve", score.area),
            Fact("Kappa", counts.kappa),
            *([Fact("Cost per row", score.cost)] if self.costed else []),
        ]

    def tables(self) -> list[Listing]:
        trial, answers = self.trial, self.judged.answers
        few = len(answers.classes) <= _MOST_TABULATED
        return [
            Listing("each row, held out", lambda: trial.listed(answers, whole=False), "step"),
            Listing("scores", self._scores, formats=_FORMATS),
            Listing("confusion matrix", self._confusion, "answer" if few else None),
            Listing("each class", self._each_class, formats=_FORMATS),
            Listing("calibration", self._calibration, formats=_FORMATS),
            Listing("held-out predictions", lambda: trial.listed(answers), None, exported=True),
        ]

    def plain(self) -> dict[str, Any]:
        """Return the scores as `--json` and the estimators give them."""
        judged, counts = self.judged, self.score.confusion
        by_class = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        baseline = self.baseline.plain()
        found = {
            "rows": counts.rows,
            "classes": judged.classes,
            "positive": judged.classes[judged.focus],
            **self.score.plain(),
            "ties": int(np.count_nonzero(judged.answers.ties)),
            "confusion": counts.counts[:, :-1],
            "by_class": by_class,
            "baseline": self.always,
            **{f"baseline_{key}": baseline[key] for key in ("accuracy", "log_loss", "cost")},
        }
        compared = {each.name: each.plain() for each in (self.score, *self.rivals)}
        return found | ({"compared": compared} if self.rivals else {})

    def notices(self) -> list[Notice]:
        judged, undefined = self.judged, self.score.confusion.undefined
        found = self._unlearnt()
        if undefined:
            found.append(
                f"There is no prediction for {words.counted(undefined, 'row')}. That counts as "
                "wrong, leaves the log loss undefined, and is left off the curves."
            )
        elif math.isinf(self.score.log_loss):
            lost = np.isinf(losses := judged.losses)
            rest = (
                "" if lost.all() else f" On the others it is {words.number(losses[~lost].mean())}."
            )
            found.append(
                f"The true class had probability zero for {words.counted(int(lost.sum()), 'row')}, "
                f"so the log loss is infinite.{rest}"
            )
        notices = [Notice(text, "fit", warning=True) for text in found]
        if certain := [each.name for each in self.rivals if math.isinf(each.log_loss)]:
            text = "gave some true class probability zero, which makes a log loss infinite."
            notices.append(Notice(f"{words.listed(certain)} {text}"))
        if ties := int(np.count_nonzero(judged.answers.ties)):
            rows = words.counted(ties, "held-out row")
            notices.append(Notice(f"Classes tie in {rows}, and the first of them is the answer."))
        return notices

    def _unlearnt(self) -> list[str]:
        """Name the classes whose rows are all in one fold."""
        judged, folds, sizes = self.judged, self.trial.folds, self.score.confusion.actual
        if folds is None:
            return []
        if "unlearnt" not in self.trial.measured:
            self.trial.measured["unlearnt"] = folds.confined(judged.labels, len(sizes)).nonzero()[0]
        alone = self.trial.measured["unlearnt"]
        if not len(alone):
            return []
        names = words.listed((words.quoted(judged.classes[index]) for index in alone), 3)
        holder = "row is" if sizes[alone].max() == 1 else "fold has"
        return [f"Only one {holder} {names}; while it is held out, its class cannot be predicted."]

    def _scores(self) -> Table:
        scores = [self.score, *self.rivals, self.baseline, *filter(None, [self.training])]
        each = [score.measures() for score in scores]
        names = [name for name in each[0] if name != "cost" or self.costed]
        columns = ((name, [measures[name] for measures in each]) for name in names)
        return tabulated("scores", ("method", [score.name for score in scores]), *columns)

    def _confusion(self) -> Table:
        classes = self.judged.classes
        columns = zip((*classes, "undefined"), self.matrix.T, strict=False)
        return tabulated("confusion matrix", ("true \\ predicted", classes), *columns)

    def _each_class(self) -> Table:
        counts = self.score.confusion
        columns = ("precision", counts.precision), ("recall", counts.recall), ("F1", counts.f1)
        return tabulated(
            "each class", ("class", self.judged.classes), ("rows", counts.actual), *columns
        )

    def _calibration(self) -> Table:
        bins = self.judged.curves[1]
        columns = ("mean prediction", bins.predicted), ("observed", bins.observed)
        return tabulated("calibration", *columns, ("rows", bins.rows))


def score_classes(
    trial: Trial,
    costs: Costs,
    positive: str,
    name: str = "",
    rivals: Sequence[tuple[str, Trial]] = (),
    training: Trial | None = None,
) -> ClassScores:
    """Score a trial, and those of named `rivals` on the same rows."""
    judged = Judged(trial, costs, positive)
    positive = judged.classes[judged.focus]
    return ClassScores(
        judged,
        judged.score(name if rivals else trial.method),
        *judged.baseline(),
        tuple(Judged(other, costs, positive).score(title) for title, other in rivals),
        Judged(training, costs, positive).score(training.method, False) if training else None,
    )
