"""bayesgui naive-bayes TABLE --label COL"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.cli import common, outputs
from bayesgui.cli.queries import read_queries
from bayesgui.data.limits import MOST_ROWS
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.protocol.topic import checked
from bayesgui.topics.naive_bayes import sheets, solve
from bayesgui.topics.naive_bayes.evaluate import Evaluated
from bayesgui.topics.naive_bayes.spec import LEAST_M, MOST_FOLDS, MOST_M, NaiveSpec
from bayesgui.topics.naive_bayes.training import Trained, smoothing_name, train

_MOST_TABULATED = 30  # classes in a printed confusion matrix


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add, usual = parser.add_argument, NaiveSpec()
    add("--label", required=True, metavar="COL", help="the column to predict")
    add("--columns", metavar="A,B", help="by default, every usable one")
    add(
        "--smoothing",
        type=_smoothing,
        default={},
        metavar="none|laplace|weka|m=NUMBER",
        help="(laplace)",
    )
    add("--text", choices=("multinomial", "bernoulli"), default=usual.text, help="(%(default)s)")
    add("--priors", type=_priors, default={}, metavar="data|uniform|CLASS=P,...", help="(data)")
    add("--predict", type=Path, metavar="TABLE", help="classify the rows of another table")
    add("--folds", type=_folds, metavar="N|loo", help="cross-validate; loo is leave-one-out")
    add("--seed", type=common.bounded(0, 2**32 - 1), default=usual.seed, metavar="N")


def run(arguments: Namespace) -> None:
    table = common.read(arguments)
    with common.showing_progress():
        result = solve(_spec(arguments, table), table)
    trained, spec = result.trained, result.spec
    classes, rows = trained.data.classes, len(trained.data.rows)
    data: dict[str, Any] = {
        "classes": classes,
        "columns": [column.name for column in trained.data.columns],
        "priors": trained.priors,
        "correct": trained.correct,
        "rows": rows,
    }
    report = [
        f"Naive Bayes with {smoothing_name(spec)}, from "
        f"{words.counted(len(trained.data.columns), 'column')}\n"
        f"{trained.correct:,} of the {rows:,} training rows right "
        f"({words.percent(trained.correct / rows)})",
        common.aligned(
            [
                ["class", "rows", "prior"],
                *(
                    [words.clipped(name), f"{size:,.0f}", words.number(prior)]
                    for name, size, prior in zip(
                        classes, trained.data.split.sizes[0], trained.priors, strict=True
                    )
                ),
            ]
        ),
    ]
    if isinstance(result, Evaluated):
        data["cross_validation"] = _validation(result)
        report += _validation_report(result)
    else:  # the rest are about the one row that the window would explain
        result = replace(result, notices=trained.notices)
    if arguments.predict:
        with common.showing_progress():
            other = read_queries(arguments.predict, common.shared_options(arguments), trained.data)
            shares, chosen, notes = sheets.predict(trained, other)
        outputs.tell([*other.notes, *notes])
        labels = [classes[index] if index >= 0 else None for index in chosen.tolist()]
        data |= {"probabilities": shares.T, "labels": labels}
        report += [] if arguments.json else [_predictions(trained, shares, labels)]
    common.finish(arguments, "naive-bayes", table, result, data, "\n\n".join(report))


def _spec(arguments: Namespace, table: Table) -> NaiveSpec:
    spec = NaiveSpec(
        mode="evaluate" if arguments.folds else "explain",
        label=table.find(arguments.label).key,
        columns=common.column_keys(table, arguments.columns),
        text=arguments.text,
        seed=arguments.seed,
        **arguments.smoothing,
        **arguments.priors,
    )
    with common.showing_progress():
        data = train(checked(spec), table).data
    if spec.weights and sorted(name for name, _ in spec.weights) != sorted(data.classes):
        names = words.listed(map(words.quoted, data.classes), 8)
        raise InputError(f"--priors must give each class once; the classes are {names}.")
    if not arguments.folds:
        return spec
    if arguments.folds >= len(data.rows):
        return msgspec.structs.replace(spec, leave_one_out=True)
    if arguments.folds > MOST_FOLDS:
        raise InputError(f"--folds can be at most {MOST_FOLDS}, or loo for leave-one-out.")
    return msgspec.structs.replace(spec, folds=arguments.folds)


def _validation(result: Evaluated) -> dict[str, Any]:
    score = result.tested.score
    return {
        "folds": result.folds,
        "correct": score.correct,
        "accuracy": score.accuracy,
        "log_loss": score.log_loss,
        "baseline_accuracy": result.baseline.accuracy,
        "baseline_log_loss": result.baseline.log_loss,
        "confusion": result.tested.confusion[:, : len(result.trained.data.classes)],
    }


def _validation_report(result: Evaluated) -> list[str]:
    data, confusion = result.trained.data, result.tested.confusion
    scores = {
        result.method: result.tested.score,
        f"Always {data.named(result.commonest)}": result.baseline,
    }
    rows = [
        [name, f"{score.correct:,}", words.percent(score.accuracy), words.number(score.log_loss)]
        for name, score in scores.items()
    ]
    report = [common.aligned([["", "right", "accuracy", "log loss"], *rows])]
    if len(confusion) <= _MOST_TABULATED:
        names = [words.clipped(name, 16) for name in (*data.classes, "undefined")]
        rows = [[names[i], *(f"{n:,}" for n in counts)] for i, counts in enumerate(confusion)]
        report.append(common.aligned([["true \\ predicted", *names[: confusion.shape[1]]], *rows]))
    return report


def _predictions(trained: Trained, shares: Floats, labels: list[str | None]) -> str:
    heading = ["row", "predicted", *(f"P({words.clipped(name)})" for name in trained.data.classes)]
    rows = (
        [str(place), words.clipped(label or "undefined"), *map(words.number, row)]
        for place, (label, row) in enumerate(zip(labels, shares.T.tolist(), strict=True), 1)
    )
    return common.aligned([heading, *rows], left=2)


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
    weight = common.bounded(0, 10**12, whole=False)
    return {"priors": "typed", "weights": tuple((name.strip(), weight(p)) for name, _, p in pairs)}


def _folds(text: str) -> int:
    return MOST_ROWS if text == "loo" else int(common.bounded(2, MOST_ROWS)(text))
