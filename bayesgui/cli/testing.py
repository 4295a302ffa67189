"""The flags that test a classifier or a regression, and what they print."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.limits import MOST_ROWS
from bayesgui.datasets.dataset import Dataset
from bayesgui.errors import InputError
from bayesgui.evaluation import costs, mode
from bayesgui.evaluation.classification import ClassScores
from bayesgui.evaluation.mode import E
from bayesgui.evaluation.regression import ValueScores
from bayesgui.evaluation.spec import MOST_FOLDS, Testing
from bayesgui.learners.costs import MOST_COST, Costs
from bayesgui.learners.model import classes_of
from bayesgui.protocol.topic import AnyResult, checked
from bayesgui.writers.blocks import Block, Facts, rows_of

_MOST_ROWS = 100  # of a printed table


def add_arguments(parser: ArgumentParser, classes: bool) -> None:
    """Add --folds and its fellows and, for a model that may have `classes`, the costs."""
    add = parser.add_argument_group("testing the model").add_argument
    add("--folds", type=_folds, metavar="N|loo", help="cross-validate; loo is leave-one-out")
    add("--seed", type=common.bounded(0, 2**32 - 1), default=0, metavar="N", help="of the folds")
    add("--group", metavar="COL", help="hold out together the rows that share this column's value")
    together = "hold out together the rows that share an id (the default)"
    add("--grouped", action=BooleanOptionalAction, default=True, help=together)
    parser.set_defaults(compare=False, costs=None, threshold=None)
    if classes:
        others = "test the other classifiers too, on the same folds or the --predict file"
        add("--compare", action="store_true", help=others)
        add = parser.add_argument_group("deciding").add_mutually_exclusive_group().add_argument
        add(
            "--costs",
            type=_costs,
            metavar="TRUE[:PREDICTED]=COST,...",
            help="answer by least expected cost; the mistakes not named cost 1",
        )
        add(
            "--threshold",
            type=common.bounded(0, 1, whole=False),
            metavar="P",
            help="answer with the positive class above this probability",
        )


def applied(arguments: Namespace, spec: E, result: AnyResult) -> E:
    """Return the spec with what the flags ask of the result's model."""
    dataset = result.dataset
    assert dataset is not None
    classes = classes_of(result.model) or (
        () if dataset.needs.label == "number" else dataset.classes
    )
    return checked(replace(spec, testing=chosen(arguments, dataset, classes)))


def chosen(arguments: Namespace, dataset: Dataset, classes: Sequence[str]) -> Testing:
    """Return what the flags ask for, of a model with these classes or with none."""
    folds, rows = arguments.folds, len(dataset.rows)
    if arguments.group and not (folds and arguments.grouped):
        raise InputError("--group needs --folds, and cannot go with --no-grouped.")
    if arguments.compare and not (folds or arguments.predict):
        raise InputError("--compare needs --folds, or a labelled file for --predict.")
    if not classes and (arguments.compare or arguments.costs or arguments.threshold is not None):
        raise InputError("--compare, --costs and --threshold are for a model of classes.")
    if folds and MOST_FOLDS < folds < rows:
        raise InputError(f"--folds can be at most {MOST_FOLDS}, or loo for leave-one-out.")
    group = dataset.table.find(arguments.group).key if arguments.group else None
    every_row = bool(folds) and folds >= rows
    return Testing(
        method="leave-one-out" if every_row else "folds",
        folds=folds if folds and not every_row else Testing().folds,
        seed=arguments.seed,
        group=group if arguments.grouped else "",
        compare=arguments.compare,
        costs=_priced(arguments, classes, dataset.positive),
    )


def answer(scores: ClassScores | ValueScores, as_json: bool) -> tuple[dict[str, Any], list[Block]]:
    """Return the scores for --json, or else for reading."""
    if as_json:
        return mode.plain(scores), []
    report = mode.report_of(scores)
    tables = (listing for listing in report.tables if listing.part == "answer")
    rows = (block for each in tables for block in rows_of(each, each.make(), _MOST_ROWS))
    return {}, [Facts(report.givens), Facts(report.answers), *rows]


def _priced(arguments: Namespace, classes: Sequence[str], positive: str) -> Costs:
    if arguments.threshold is not None:
        place = classes.index(positive) if positive in classes else len(classes) - 1
        return costs.at_threshold(classes, place, arguments.threshold)
    entries = ((*_sides(name, classes), cost) for name, cost in arguments.costs or ())
    return costs.by_name(entries, classes) if arguments.costs else ()


def _sides(name: str, classes: Sequence[str]) -> tuple[str, str | None]:
    """Part TRUE:PREDICTED at the colon that gives a class, since a class may hold one."""
    if name in classes or ":" not in name:
        return name, None
    cuts = [at for at, mark in enumerate(name) if mark == ":"]
    cut = next((at for at in cuts if name[:at].strip() in classes), cuts[0])
    return name[:cut].strip(), name[cut + 1 :].strip()


def _costs(text: str) -> list[tuple[str, float]]:
    pairs = [part.rpartition("=") for part in text.split(",")]
    if not all(name for name, _, _ in pairs):
        raise ArgumentTypeError(f"{words.quoted(text)} is not CLASS=COST or TRUE:PREDICTED=COST")
    cost = common.bounded(-MOST_COST, MOST_COST, whole=False)
    return [(name.strip(), cost(typed)) for name, _, typed in pairs]


def _folds(text: str) -> int:
    return MOST_ROWS if text == "loo" else int(common.bounded(2, MOST_ROWS)(text))
