"""bayesgui naive-bayes TABLE [--label COL]"""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from typing import Any, get_args

from msgspec.structs import replace

from bayesgui import words
from bayesgui.cli import common, fitting
from bayesgui.data.limits import MOST_ROWS
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners.naive_bayes import (
    LEAST_M,
    MOST_M,
    MOST_WEIGHT,
    NEEDS,
    TextModel,
    check_weights,
)
from bayesgui.protocol.topic import checked
from bayesgui.topics.naive_bayes.evaluate import Evaluation, evaluate
from bayesgui.topics.naive_bayes.result import summarise
from bayesgui.topics.naive_bayes.spec import MOST_FOLDS, NaiveSpec


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, NEEDS)
    add, usual = parser.add_argument, NaiveSpec()
    add(
        "--smoothing",
        type=_smoothing,
        default={},
        metavar="none|laplace|weka|m=NUMBER",
        help="(laplace)",
    )
    add("--text", choices=get_args(TextModel), default=usual.text, help="(%(default)s)")
    add("--priors", type=_priors, default={}, metavar="data|uniform|CLASS=P,...", help="(data)")
    add("--folds", type=_folds, metavar="N|loo", help="cross-validate; loo is leave-one-out")
    together = "hold out together the rows that share an id (the default)"
    add("--grouped", action=BooleanOptionalAction, default=usual.grouped, help=together)
    add("--seed", type=common.bounded(0, 2**32 - 1), default=usual.seed, metavar="N")
    add("--positive", metavar="VALUE", help="the class of the ROC curve and the calibration")


def run(arguments: Namespace) -> None:
    table, selection = fitting.read(arguments, NEEDS)
    with common.showing_progress():
        spec = _spec(arguments, table, selection)
        evaluation = evaluate(spec, table) if arguments.folds else None
        result = evaluation or summarise(spec, table)
    data: dict[str, Any] = {
        "classes": result.model.classes,
        "columns": [column.name for column in result.dataset.inputs],
        "priors": result.model.priors,
        "correct": result.fit.correct,
        "rows": len(result.dataset.rows),
    }
    if evaluation:
        data["cross_validation"] = _validation(evaluation)
    fitting.finish(arguments, "naive-bayes", result, data)


def _spec(arguments: Namespace, table: Table, selection: Selection) -> NaiveSpec:
    spec = NaiveSpec(
        mode="evaluate" if arguments.folds else "explain",
        data=selection,
        text=arguments.text,
        grouped=arguments.grouped,
        seed=arguments.seed,
        **arguments.smoothing,
        **arguments.priors,
    )
    spec, dataset = checked(spec), dataset_of(table, selection, NEEDS)
    if spec.weights:
        check_weights("--priors", spec.weights, dataset.classes)
    if not arguments.folds:
        return spec
    if arguments.folds >= len(dataset.rows):
        return replace(spec, leave_one_out=True)
    if arguments.folds > MOST_FOLDS:
        raise InputError(f"--folds can be at most {MOST_FOLDS}, or loo for leave-one-out.")
    return replace(spec, folds=arguments.folds)


def _validation(result: Evaluation) -> dict[str, Any]:
    score = result.validation.score
    return {
        "folds": result.folds,
        "correct": score.correct,
        "accuracy": score.accuracy,
        "log_loss": score.log_loss,
        "baseline_accuracy": result.baseline.accuracy,
        "baseline_log_loss": result.baseline.log_loss,
        "confusion": result.validation.confusion[:, : len(result.model.classes)],
    }


def _smoothing(text: str) -> dict[str, Any]:
    if text in ("none", "laplace", "weka"):
        return {"smoothing": text}
    if not text.startswith("m="):
        raise ArgumentTypeError(f"{words.quoted(text)} is not none, laplace, weka or m=NUMBER")
    m = common.bounded(0, MOST_M, whole=False)(text[2:])
    if 0 < m < LEAST_M:
        raise ArgumentTypeError(f"m must be 0, or at least {LEAST_M}")
    return {"smoothing": "m", "m": m} if m else {"smoothing": "none"}


def _priors(text: str) -> dict[str, Any]:
    if text in ("data", "uniform"):
        return {"priors": text}
    pairs = [part.rpartition("=") for part in text.split(",")]
    if not all(name for name, _, _ in pairs):
        raise ArgumentTypeError(f"{words.quoted(text)} is not data, uniform or CLASS=P,CLASS=P")
    weight = common.bounded(0, MOST_WEIGHT, whole=False)
    return {"priors": "typed", "weights": tuple((name.strip(), weight(p)) for name, _, p in pairs)}


def _folds(text: str) -> int:
    return MOST_ROWS if text == "loo" else int(common.bounded(2, MOST_ROWS)(text))
