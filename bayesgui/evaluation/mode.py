"""“Is it any good?”, the mode that every classifier's and regression's topic shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from bayesgui import words
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.datasets.pairs import second_of
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError
from bayesgui.evaluation import trials
from bayesgui.evaluation.classification import ClassScores, score_classes
from bayesgui.evaluation.folds import deal
from bayesgui.evaluation.learner import Fit, Learner
from bayesgui.evaluation.regression import ValueScores, score_values
from bayesgui.evaluation.spec import KEY, TITLE, EvaluatedSpec, Testing
from bayesgui.evaluation.trials import Trial
from bayesgui.learners.model import FittedModel
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Report, Working
from bayesgui.protocol.topic import Mode, Result

QUESTION = "How does it do on rows it has not seen?"

E = TypeVar("E", bound=EvaluatedSpec)
T = TypeVar("T", ClassScores, ValueScores)

_NOTHING = Report("", (), ())


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation(Result[EvaluatedSpec], Generic[T]):
    """`model` is the one fitted to every row."""

    dataset: Dataset
    model: FittedModel
    learner: Learner
    scores: T
    # What a topic adds to the report about its own model: tables and a derivation.
    about: Callable[[], Report] = field(default=lambda: _NOTHING)

    @property
    def on_own_table(self) -> bool:
        """The rows that were scored are the table's on show, and not a second file's."""
        return self.scores.trial.table is self.dataset.table

    def describe(self) -> Report:
        about: Report = self.about()
        own: Report = report_of(self.scores)
        givens, tables = [*self.learner.givens, *own.givens], [*about.tables, *own.tables]
        return Report(own.question, givens, own.answers, tables, about.derivation)


def evaluation_mode(
    needs: Needs | Callable[[E], Needs], learner_of: Callable[[E], Learner]
) -> Mode[E, Any]:
    """Return the mode for a topic whose spec gives these needs and this learner."""

    def solve(spec: E, table: Table) -> Evaluation[Any]:
        dataset = dataset_of(table, spec.data, needs(spec) if callable(needs) else needs)
        return evaluate(spec, dataset, learner_of(spec))

    return Mode(KEY, TITLE, solve, needs)


def evaluate(spec: EvaluatedSpec, dataset: Dataset, learner: Learner) -> Evaluation[Any]:
    """Test a learner as the spec says. New costs, or another class in focus, refit nothing."""
    testing, (fit, training) = spec.testing, _fitted(dataset, learner)
    trial = _trial(dataset, learner, replace(testing, compare=False, focus="", costs=()))
    scores, notices = score(spec, dataset, fit.model, trial, training)
    return Evaluation[Any](
        spec=spec,
        working=_on_classes(scores) if isinstance(scores, ClassScores) else _on_values(scores),
        notices=tuple(
            dict.fromkeys([*notices_of(scores), *notices, *fit.notices, *dataset.notices])
        ),
        dataset=dataset,
        model=fit.model,
        learner=learner,
        scores=scores,
    )


def score(
    spec: EvaluatedSpec,
    dataset: Dataset,
    model: FittedModel,
    trial: Trial,
    training: Trial | None = None,
) -> tuple[ClassScores | ValueScores, list[Notice]]:
    """Score the model's trial under the spec's costs, beside any rivals, with notices on those."""
    if dataset.needs.label == "number":
        return score_values(trial, training), []
    testing, positive = spec.testing, spec.testing.focus or dataset.positive
    if not testing.compare:
        return score_classes(trial, testing.costs, positive, training=training), []
    name, rivals, notices = _rivals(dataset, spec.data, type(model), trial)
    return score_classes(trial, testing.costs, positive, name, rivals, training), notices


def report_of(scores: ClassScores | ValueScores) -> Report:
    """Return the report of a trial alone, which says nothing of the model."""
    trial = scores.trial
    givens = [Fact("Test", trial.method)]
    if trial.folds and trial.folds.group:
        givens.append(Fact("Grouped by", trial.folds.group))
    if trial.folds and trial.folds.seed is not None:
        givens.append(Fact("Seed", str(trial.folds.seed), incidental=True))
    return Report(QUESTION, [*givens, *scores.givens()], scores.answers(), scores.tables())


def notices_of(scores: ClassScores | ValueScores) -> list[Notice]:
    trial = scores.trial
    return [*scores.notices(), *trial.notices, *(trial.folds.notices if trial.folds else ())]


def plain(scores: ClassScores | ValueScores) -> dict[str, Any]:
    """Return a trial's scores as `--json` and the estimators give them."""
    folds = scores.trial.folds
    return ({"folds": folds.count} if folds else {}) | scores.plain()


@remembered()
def _fitted(dataset: Dataset, learner: Learner) -> tuple[Fit, Trial]:
    fit = learner.fit(dataset, learner.options)
    return fit, trials.on_own_rows(dataset, fit)


@remembered()
def _trial(dataset: Dataset, learner: Learner, testing: Testing) -> Trial:
    fit = _fitted(dataset, learner)[0]
    if testing.method != "file":
        return trials.cross_validate(dataset, learner, fit, deal(dataset, testing))
    if second := second_of(dataset.table):
        return trials.on_table(fit.model, second)
    raise InputError("There is no second file yet. Open one that has the same columns and labels.")


@remembered()
def _rivals(
    dataset: Dataset, selection: Selection, kind: type[FittedModel], trial: Trial
) -> tuple[str, list[tuple[str, Trial]], list[Notice]]:
    from bayesgui.evaluation.rivals import compare

    return compare(dataset, selection, kind, trial)


def _opening(trial: Trial) -> str:
    if trial.folds is None:
        return f"Each row of {words.quoted(trial.table.name)} was predicted from the first table"
    others = words.counted(trial.folds.count - 1, trial.folds.unit)
    return f"Each row was predicted from the other {others} alone"


def _on_classes(scores: ClassScores) -> Working:
    score, counts, always = scores.score, scores.score.confusion, words.quoted(scores.always)
    text = (
        f"{_opening(scores.trial)}, and {counts.correct:,} of {counts.rows:,} were right: "
        f"{words.percent(counts.accuracy)}. Always answering {always} gets "
        f"{words.percent(scores.baseline.confusion.accuracy)}"
    )
    accuracy = (
        rf"\text{{accuracy}} = \tfrac{{{counts.correct}}}{{{counts.rows}}} "
        rf"= {latex.number(counts.accuracy)},\;"
    )
    if not scores.costed:
        loss = r"\text{log loss} = -\tfrac{1}{n} \textstyle\sum_i \ln P(v_i \mid x_i) "
        formula = accuracy, f"{loss}= {latex.number(score.log_loss)}"
        return Working(scores.trial.method, f"{text}.", formula)
    text += (
        f", at a cost of {words.number(scores.baseline.cost)} a row against the model's "
        f"{words.number(score.cost)}."
    )
    rule = r"\hat v = \arg\min_a \textstyle\sum_v C(v, a)\, P(v \mid x),\;"
    cost = r"\text{cost} = \tfrac{1}{n} \textstyle\sum_i C(v_i, \hat v_i) "
    return Working(scores.trial.method, text, (rule, f"{cost}= {latex.number(score.cost)}"))


def _on_values(scores: ValueScores) -> Working:
    text = (
        f"{_opening(scores.trial)}, with a root mean squared error of "
        f"{words.number(scores.score.rmse)}. Always answering the mean gets "
        f"{words.number(scores.baseline.rmse)}."
    )
    rmse = r"\text{RMSE} = \sqrt{\tfrac{1}{n} \textstyle\sum_i (y_i - \hat y_i)^2} "
    formula = (
        rf"{rmse}= {latex.number(scores.score.rmse)},\;",
        f"R^2 = {latex.number(scores.score.r_squared)}",
    )
    return Working(scores.trial.method, text, formula)
