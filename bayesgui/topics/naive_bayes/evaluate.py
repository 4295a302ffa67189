"""Cross-validation: how the classifier does on rows that it has not seen."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import progress, words
from bayesgui.arrays import Ints
from bayesgui.caches import remembered
from bayesgui.maths.naive_bayes import validation
from bayesgui.maths.naive_bayes.model import fit, likeliest
from bayesgui.maths.naive_bayes.validation import Calibration, HeldOut, Roc
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import NaiveResult, Trained


@dataclass(frozen=True)
class Score:
    correct: int
    rows: int
    log_loss: float  # nats per row

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows


@dataclass(frozen=True, eq=False)
class Tested:
    held_out: HeldOut
    folds: Ints | None  # each row's; None for leave-one-out
    chosen: Ints
    confusion: Ints  # (true, predicted), with a last column for the undefined if there are any
    score: Score


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluated(NaiveResult):
    method: str
    folds: int
    tested: Tested
    commonest: int
    baseline: Score
    positive: int
    roc: Roc | None
    calibration: Calibration


def evaluate(spec: NaiveSpec, trained: Trained) -> Evaluated:
    data = trained.data
    sizes, rows = data.split.sizes[0], len(data.rows)
    folds = rows if spec.leave_one_out else min(spec.folds, rows)
    tested = _tested(trained, folds, spec.seed if folds < rows else 0)
    commonest, score = int(sizes.argmax()), tested.score
    baseline = Score(int(sizes.max()), rows, float(-(sizes @ np.log(sizes / rows)) / rows))
    rarest = len(sizes) - 1 - int(sizes[::-1].argmin())
    positive = data.classes.index(spec.positive) if spec.positive in data.classes else rarest
    method = f"{folds}-fold cross-validation" if folds < rows else "Leave-one-out"
    others = f"the other {words.counted(folds - 1, 'fold' if folds < rows else 'row')}"
    roc, calibration = _curves(trained, tested, positive)
    return Evaluated(
        spec=spec,
        working=Working(
            method,
            f"Each row was predicted from {others} alone, and {score.correct:,} of {rows:,} were "
            f"right: {words.percent(score.accuracy)}. Always answering {data.named(commonest)} "
            f"gets {words.percent(baseline.accuracy)}.",
            (
                rf"\text{{accuracy}} = \tfrac{{{score.correct}}}{{{rows}}} "
                rf"= {latex.number(score.accuracy)},\;",
                r"\text{log loss} = -\tfrac{1}{n} \textstyle\sum_i \ln P(v_i \mid x_i) "
                f"= {latex.number(score.log_loss)}",
            ),
        ),
        notices=(*_notices(trained, tested), *trained.notices),
        trained=trained,
        method=method,
        folds=folds,
        tested=tested,
        commonest=commonest,
        baseline=baseline,
        positive=positive,
        roc=roc,
        calibration=calibration,
    )


def rows_in(result: Evaluated, true: int, predicted: int) -> Ints:
    """The rows in a cell of the confusion matrix."""
    split = result.trained.data.split
    chosen = predicted if predicted < split.classes else -1
    return np.flatnonzero((split.labels == true) & (result.tested.chosen == chosen))


@remembered()
def _tested(trained: Trained, folds: int, seed: int) -> Tested:
    progress.report("Cross-validating")
    data = trained.data
    split, rows = data.split, len(data.rows)
    if folds == rows:
        held = validation.leave_one_out(data.features, split, trained.model.factors, trained.prior)
    else:
        data.check_size(folds)
        split = validation.stratified(split, folds, np.random.default_rng(seed))
        factors = fit(data.features, split, trained.smoothing, trained.bernoulli)
        held = validation.k_fold(data.features, split, factors, trained.prior)
    chosen = likeliest(held.probabilities)
    confusion = validation.confusion(split.labels, chosen, split.classes)
    score = Score(int(confusion.trace()), rows, float(held.losses[data.rows].mean()))
    shown = confusion if confusion[:, -1].any() else confusion[:, :-1]
    return Tested(held, split.folds, chosen, shown, score)


@remembered()
def _curves(trained: Trained, tested: Tested, index: int) -> tuple[Roc | None, Calibration]:
    split = trained.data.split
    judged = (split.labels < split.classes) & (tested.chosen >= 0)
    chances, positive = tested.held_out.probabilities[index][judged], split.labels[judged] == index
    return validation.roc(chances, positive), validation.calibration(chances, positive)


def _notices(trained: Trained, tested: Tested) -> list[Notice]:
    data, found = trained.data, []
    if len(lone := np.flatnonzero(data.split.sizes[0] == 1)):
        names = words.listed(map(data.named, lone.tolist()), 3)
        found.append(
            f"Only one row is {names}; while it is held out, its class cannot be predicted."
        )
    if undefined := len(data.rows) - int(tested.confusion[:, : len(data.classes)].sum()):
        found.append(
            f"Every class scored zero for {words.counted(undefined, 'row')}. That counts as wrong, "
            "leaves the log loss undefined, and is left off the curves. Try smoothing."
        )
    elif math.isinf(tested.score.log_loss):
        impossible = np.count_nonzero(np.isinf(tested.held_out.losses[data.rows]))
        found.append(
            f"The true class had probability zero for {words.counted(int(impossible), 'row')}, so "
            "the log loss is infinite."
        )
    return [Notice(text, warning=True) for text in found]
