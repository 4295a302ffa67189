"""bayesgui naive-bayes TABLE [--label COL]"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any, get_args

from msgspec.structs import replace

from bayesgui import words
from bayesgui.cli import common, fitting, testing
from bayesgui.data.table import Table
from bayesgui.datasets import telling
from bayesgui.datasets.dataset import dataset_of
from bayesgui.datasets.selection import Selection
from bayesgui.learners.naive_bayes import (
    LEAST_M,
    MOST_LEAST_COUNT,
    MOST_M,
    MOST_WEIGHT,
    NEEDS,
    TextModel,
    check_weights,
)
from bayesgui.protocol.topic import checked
from bayesgui.topics.naive_bayes import EVALUATE, REGIONS
from bayesgui.topics.naive_bayes.ranking import RankingResult, rank_inputs
from bayesgui.topics.naive_bayes.result import summarise
from bayesgui.topics.naive_bayes.spec import NaiveSpec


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
    add("--stop-words", action="store_true", help="leave out English words such as the and of")
    least = common.bounded(1, MOST_LEAST_COUNT)
    add("--least-count", type=least, default=1, metavar="N", help="texts that must use a word (1)")
    add("--rank", action="store_true", help="rank the columns and words by information")
    add("--positive", metavar="VALUE", help="the class of the curves, precision and threshold")
    testing.add_arguments(parser, classes=True)


def run(arguments: Namespace) -> None:
    table, selection = fitting.read(arguments, NEEDS)
    with common.showing_progress():
        solve = rank_inputs if arguments.rank else summarise
        result = solve(_spec(arguments, table, selection), table)
    data: dict[str, Any] = {
        "classes": result.model.classes,
        "columns": [column.name for column in result.dataset.inputs],
        "priors": result.model.priors,
        "correct": result.fit.correct,
        "rows": len(result.dataset.rows),
    }
    if isinstance(result, RankingResult):
        data["information"] = result.ranking.plain()
    fitting.finish(arguments, "naive-bayes", result, data, EVALUATE)


def _spec(arguments: Namespace, table: Table, selection: Selection) -> NaiveSpec:
    dataset = dataset_of(table, selection, NEEDS)
    spec = NaiveSpec(
        mode="ranking" if arguments.rank else "explain",
        data=selection,
        text=arguments.text,
        stop_words=arguments.stop_words,
        least_count=arguments.least_count,
        testing=testing.chosen(arguments, dataset, dataset.classes),
        **arguments.smoothing,
        **arguments.priors,
    )
    if spec.weights:
        check_weights("--priors", spec.weights, dataset.classes)
    measured = sum(column.kind == "number" for column in dataset.inputs)
    if arguments.save and measured > 1 and not arguments.rank:
        across, up = telling.axes_of(table, selection, NEEDS)
        spec = replace(spec, mode=REGIONS.key, across=across, up=up)
    return checked(spec)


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
