"""Cross-validation: how the classifier does on rows that it has not seen."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.errors import InputError
from bayesgui.learners.model import Probabilities
from bayesgui.maths.naive_bayes import classifier, validation
from bayesgui.maths.naive_bayes.validation import Calibration, Roc
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.topics.naive_bayes.fitting import Fit, fit_of
from bayesgui.topics.naive_bayes.result import NaiveResult, out_of
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.working import rule

_MOST_TABULATED = 30  # classes in a written confusion matrix
_MOST_IDS = 1000  # that are left out one at a time
_MOST_POOLED = 10_000_000  # classes × folds², as each fold's Gaussians pool all the others


@dataclass(frozen=True)
class Score:
    correct: int
    rows: int
    log_loss: float  # nats per row

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Arrays have an entry for each of the dataset's rows."""

    held_out: Probabilities
    losses: Floats
    folds: Ints | None  # None where each row is a fold
    confusion: Ints  # (true, predicted), with a last column for the undefined if there are any
    score: Score
    unlearnt: Ints  # the classes whose rows are all in one fold


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation(NaiveResult):
    method: str
    folds: int
    validation: CrossValidation
    training: Score
    commonest: int
    baseline: Score
    positive: int
    roc: Roc | None
    calibration: Calibration

    def describe(self) -> Report:
        score, classes = self.validation.score, self.model.classes
        givens = [*self.settings(), Fact("Test", self.method)]
        if not self.spec.leave_one_out and self.validation.folds is not None:
            givens.append(Fact("Seed", str(self.spec.seed)))
        givens.append(Fact("Curves for", classes[self.positive]))
        answers = [
            Fact("Held-out rows right", *out_of(score.correct, score.rows)),
            Fact("Log loss", score.log_loss),
            Fact("Area under the ROC curve", self.roc.area if self.roc else math.nan),
        ]
        rates = dict.fromkeys(("mean prediction", "observed"), words.percent)
        few = len(classes) <= _MOST_TABULATED
        tables = [
            Listing("each row, held out", self._each_row, "step"),
            self.classes(),
            Listing(
                "scores",
                self._scores,
                formats={"accuracy": words.percent, "log loss": words.number},
            ),
            Listing("confusion matrix", self._confusion, "answer" if few else None),
            Listing("calibration", self._calibration, formats=rates),
            *self.exports(Listing("held-out predictions", self._held_out, None, exported=True)),
        ]
        question, places = (
            "How does it do on rows it has not seen?",
            range(len(self.dataset.inputs)),
        )
        return Report(question, givens, answers, tables, lambda: rule(self.fit, places))

    def rows_in(self, true: int, predicted: int) -> Ints:
        """Return the table's rows in a cell of the confusion matrix."""
        dataset, chosen = self.dataset, self.validation.held_out.chosen
        wanted = predicted if predicted < len(dataset.classes) else -1
        rows: Ints = dataset.rows[(dataset.labels == true) & (chosen == wanted)]
        return np.unique(rows) if dataset.table.weight else rows

    def _scores(self) -> Table:
        always = f"Always “{words.clipped(self.model.classes[self.commonest], 20)}”"
        scores = self.validation.score, self.baseline, self.training
        return tabulated(
            "scores",
            ("method", [self.method, always, "On its own training rows"]),
            ("right", [score.correct for score in scores]),
            ("accuracy", [score.accuracy for score in scores]),
            ("log loss", [score.log_loss for score in scores]),
        )

    def _confusion(self) -> Table:
        classes = self.model.classes
        columns = zip((*classes, "undefined"), self.validation.confusion.T, strict=False)
        return tabulated("confusion matrix", ("true \\ predicted", classes), *columns)

    def _calibration(self) -> Table:
        bins = self.calibration
        columns = ("mean prediction", bins.predicted), ("observed", bins.observed)
        return tabulated("calibration", *columns, ("rows", bins.rows))

    def _each_row(self) -> Table:
        labels = replace(self.dataset.table, columns=(self.dataset.label,))
        return edits.numbered(self._held_out(labels), self.dataset.rows)

    def _held_out(self, table: Table | None = None) -> Table:
        """Put its prediction beside each row. One that counts as three is there three times."""
        table, folds = table or self.dataset.table, self.validation.folds
        uncounted = tuple(column for column in table.columns if column.role != "weight")
        table = edits.taken(replace(table, columns=uncounted), self.dataset.rows)
        if folds is not None:
            table = edits.beside(table, table.name, [numbers("fold", folds + 1)])
        return self.validation.held_out.beside(table, self.model.schema, "held-out predictions")


def evaluate(spec: NaiveSpec, table: Table) -> Evaluation:
    fit = fit_of(spec, table)
    dataset, sizes = fit.dataset, fit.model.sizes
    rows, ids = len(dataset.rows), _ids(dataset) if spec.grouped else None
    units = rows if ids is None else int(ids.max()) + 1
    folds = units if spec.leave_one_out else min(spec.folds, units)
    most = min(_MOST_IDS, math.isqrt(_MOST_POOLED // len(sizes)))
    if ids is not None and folds > most:
        raise InputError(
            f"Rows that share {_id_name(dataset)} must be left out together, which takes a model "
            f"for each of {units:,} groups, and the limit is {most:,}. Use k-fold instead."
        )
    tested = _cross_validate(fit, folds, spec.seed if folds < units else 0, spec.grouped)
    commonest, score = int(sizes.argmax()), tested.score
    baseline = Score(int(sizes.max()), rows, float(-(sizes @ np.log(sizes / rows)) / rows))
    classes = dataset.classes  # a class that reads as yes may have no rows
    positive = (
        classes.index(dataset.positive) if dataset.positive in classes else int(sizes.argmin())
    )
    if folds < units:
        method, unit = f"{folds}-fold cross-validation", "fold"
    else:
        method, unit = ("Leave-one-out", "row") if ids is None else ("Leave one id out", "id")
    roc, calibration = _curves(dataset, tested, positive)
    return Evaluation(
        spec=spec,
        working=Working(
            method,
            f"Each row was predicted from the other {words.counted(folds - 1, unit)} alone, and "
            f"{score.correct:,} of {rows:,} were right: {words.percent(score.accuracy)}. Always "
            f"answering {fit.named(commonest)} gets {words.percent(baseline.accuracy)}.",
            (
                rf"\text{{accuracy}} = \tfrac{{{score.correct}}}{{{rows}}} "
                rf"= {latex.number(score.accuracy)},\;",
                r"\text{log loss} = -\tfrac{1}{n} \textstyle\sum_i \ln P(v_i \mid x_i) "
                f"= {latex.number(score.log_loss)}",
            ),
        ),
        notices=(
            *_warnings(fit, tested),
            *(_grouping(dataset, units) if spec.grouped else ()),
            *fit.notices,
        ),
        dataset=dataset,
        model=fit.model,
        fit=fit,
        method=method,
        folds=folds,
        validation=tested,
        training=Score(fit.correct, rows, math.nan),
        commonest=commonest,
        baseline=baseline,
        positive=positive,
        roc=roc,
        calibration=calibration,
    )


@remembered()
def _ids(dataset: Dataset) -> Ints | None:
    """Number the rows' ids from 0, if there are several to hold out. A missing one is its own."""
    if dataset.group is None:
        return None
    values, missing = dataset.values(dataset.group), dataset.group.missing[dataset.rows]
    distinct, known = np.unique(values[~missing], return_inverse=True)
    ids: Ints = len(distinct) + missing.cumsum() - 1
    ids[~missing] = known
    return ids if 0 < ids.max() < len(ids) - 1 else None


def _id_name(dataset: Dataset) -> str:
    return words.quoted(dataset.group.name if dataset.group else "")


def _grouping(dataset: Dataset, units: int) -> list[Notice]:
    if dataset.group is None:
        return []
    if units == len(dataset.rows):
        text = f"Every row has the same {_id_name(dataset)}, so the test says nothing of a new one."
        return [Notice(text, "data")] if np.ptp(dataset.values(dataset.group)) == 0 else []
    text = (
        f"Rows that share {_id_name(dataset)} are held out together, in {units:,} groups, so "
        "that none is predicted from another of its group."
    )
    return [Notice(text, "data")]


@remembered()
def _cross_validate(fit: Fit, folds: int, seed: int, grouped: bool) -> CrossValidation:
    progress.report("Cross-validating")
    encoded, model, ids = fit.encoded, fit.model, _ids(fit.dataset) if grouped else None
    split, used, labels = encoded.split, encoded.used, fit.dataset.labels
    if folds == len(labels):
        held = validation.leave_one_out(encoded.features, split, model.factors, model.prior)
        unlearnt = model.sizes == 1
    else:
        encoded.check_size(folds)
        rng, options = np.random.default_rng(seed), model.options
        if ids is None:
            split = validation.stratified(split, folds, rng)
        else:
            split = validation.grouped(split, used, ids, folds, rng)
        bernoulli = options.text == "bernoulli"
        factors = classifier.fit(encoded.features, split, options.pseudocounts, bernoulli)
        held = validation.k_fold(encoded.features, split, factors, model.prior)
        unlearnt = split.sizes.min(axis=0) == 0
    held_out, losses = Probabilities(model.classes, held.probabilities[:, used]), held.losses[used]
    confusion = validation.confusion(labels, held_out.chosen, split.classes)
    return CrossValidation(
        held_out,
        losses,
        None if split.folds is None else split.folds[used],
        confusion if confusion[:, -1].any() else confusion[:, :-1],
        Score(int(confusion.trace()), len(labels), float(losses.mean())),
        np.flatnonzero(unlearnt),
    )


@remembered()
def _curves(
    dataset: Dataset, tested: CrossValidation, index: int
) -> tuple[Roc | None, Calibration]:
    judged = tested.held_out.chosen >= 0
    predicted = tested.held_out.probabilities[index][judged]
    positive = dataset.labels[judged] == index
    return validation.roc(predicted, positive), validation.calibration(predicted, positive)


def _warnings(fit: Fit, tested: CrossValidation) -> list[Notice]:
    sizes, found = fit.model.sizes, []
    if len(tested.unlearnt):
        names = words.listed(map(fit.named, tested.unlearnt.tolist()), 3)
        holder = "row is" if sizes[tested.unlearnt].max() == 1 else "fold has"
        found.append(
            f"Only one {holder} {names}; while it is held out, its class cannot be predicted."
        )
    if undefined := tested.score.rows - int(tested.confusion[:, : len(sizes)].sum()):
        found.append(
            f"Every class scored zero for {words.counted(undefined, 'row')}. That counts as wrong, "
            "leaves the log loss undefined, and is left off the curves. Try smoothing."
        )
    elif math.isinf(tested.score.log_loss):
        impossible = words.counted(int(np.count_nonzero(np.isinf(tested.losses))), "row")
        found.append(
            f"The true class had probability zero for {impossible}, so the log loss is infinite."
        )
    return [Notice(text, "fit", warning=True) for text in found]
