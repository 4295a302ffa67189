"""bayesgui cross-entropy TABLE [--label COL] [--positive VALUE]"""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import get_args

from bayesgui.cli import common, fitting
from bayesgui.datasets.dataset import dataset_of
from bayesgui.errors import InputError
from bayesgui.learners import logistic
from bayesgui.notices import Notice
from bayesgui.topics.cross_entropy import probability_map
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

_WAY_OUT = Notice("--prior 1 gives a finite MAP fit.", "fit")


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, logistic.NEEDS)
    add = parser.add_argument_group("the model").add_argument
    add(
        "--prior",
        type=common.bounded(*logistic.SIGMAS, whole=False),
        metavar="SIGMA",
        help="fit by MAP, with this Gaussian prior on each slope per standard deviation",
    )
    add("--per-unit", action="store_true", help="SIGMA is per unit of each input")
    help = "which value of a category has no term: the first by name (the default), or in the file"
    add("--reference", choices=get_args(logistic.Reference), default="alphabetical", help=help)


def run(arguments: Namespace) -> None:
    if arguments.per_unit and arguments.prior is None:
        raise InputError("--per-unit needs --prior SIGMA.")
    table, selection = fitting.read(arguments, logistic.NEEDS)
    spec = CrossEntropySpec(
        mode="map",
        data=selection,
        prior=arguments.prior is not None,
        sigma=arguments.prior or 1.0,
        per_unit=arguments.per_unit,
        reference=arguments.reference,
    )
    with common.showing_progress():
        if arguments.positive is None:
            logistic.require_two_classes(dataset_of(table, selection, logistic.NEEDS), "--positive")
        result = probability_map.solve(spec, table)
        fit = result.fit
        data = {
            "rows": fit.design.rows,
            "columns": [term.name for term in fit.model.terms],
            "label": result.dataset.label.name,
            "positive": result.dataset.positive,
            "fit": spec.options.method,
            "coefficients": result.model.coefficients if result.model else None,
            "loss_nats": fit.loss,
            "loss_bits": fit.loss / math.log(2),
            "separable": fit.separable() if arguments.json else None,  # it may take a second fit
            "converged": fit.converged,
        }
    if fit.separation:
        result = replace(result, notices=(*result.notices, _WAY_OUT))
    fitting.finish(arguments, "cross-entropy", result, data)
