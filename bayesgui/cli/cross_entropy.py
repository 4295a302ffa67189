"""bayesgui cross-entropy TABLE --label COL --positive VALUE"""

import math
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.table import Column
from bayesgui.errors import InputError
from bayesgui.topics.cross_entropy import fit, labels, plane, working
from bayesgui.topics.cross_entropy.spec import SIGMAS, CrossEntropySpec


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add = parser.add_argument
    add("--label", required=True, metavar="COL", help="the column to predict")
    add("--positive", required=True, metavar="VALUE", help="the label's value that counts as 1")
    add("--columns", metavar="A,B", help="by default, every numeric one")
    add(
        "--prior",
        type=common.bounded(*SIGMAS, whole=False),
        metavar="SIGMA",
        help="fit by MAP, with this Gaussian prior on each slope per standard deviation",
    )
    add("--per-unit", action="store_true", help="SIGMA is per unit of each input")


def run(arguments: Namespace) -> None:
    if arguments.per_unit and arguments.prior is None:
        raise InputError("--per-unit needs --prior SIGMA.")
    table = common.read(arguments)
    label = labels.label(CrossEntropySpec(label=table.find(arguments.label).key), table)
    spec = CrossEntropySpec(
        mode="map",
        label=label.key,
        positive=_level(label, arguments.positive),
        columns=common.column_keys(table, arguments.columns),
        prior=arguments.prior is not None,
        sigma=arguments.prior or 1.0,
        per_unit=arguments.per_unit,
    )
    with common.showing_progress():
        result = plane.solve(spec, table)
    model = result.model
    data = {
        "rows": model.data.rows,
        "columns": [each.name for each in model.inputs],
        "fit": working.fit_name(spec),
        "coefficients": model.coefficients,
        "loss_nats": model.fit.loss,
        "loss_bits": model.fit.loss / math.log(2),
        "separable": model.separable,
        "converged": model.fit.converged and not model.fit.separation,
    }
    result = replace(result, notices=working.notices(spec, model))
    common.finish(arguments, "cross-entropy", table, result, data, _report(spec, model))


def _level(label: Column, typed: str) -> str:
    """1.0 and 1 are the same value."""
    if typed in label.levels:
        return typed
    with suppress(ValueError):
        if (number := words.exact(float(typed))) in label.levels:
            return number
    known = words.listed(map(words.quoted, label.levels), 8)
    raise InputError(
        f"{words.quoted(label.name)} has no value {words.quoted(typed)}; its values are {known}."
    )


def _report(spec: CrossEntropySpec, model: fit.Model) -> str:
    seen, coefficients = model.labelled, model.coefficients
    subject = f"P({seen.label.name} = {seen.positive}) on {model.data.rows:,} rows"
    loss = f"{words.number(model.fit.loss, 7)} nats ({working.amount(spec, model.fit.loss)})"
    if coefficients is None:
        return (
            f"no finite ML fit of {subject}; --prior 1 gives a MAP fit\n"
            f"the cross entropy falls towards {loss}"
        )
    names = ["constant", *(words.clipped(each.name) for each in model.inputs)]
    rows = [[name, words.number(value, 7)] for name, value in zip(names, coefficients, strict=True)]
    return f"{working.fit_name(spec)} fit of {subject}\ncross entropy {loss}\n\n" + common.aligned(
        [["term", "coefficient"], *rows]
    )
