"""bayesgui cross-entropy TABLE [--label COL] [--positive VALUE]"""

import math
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any, get_args

from bayesgui.cli import common, fitting, testing
from bayesgui.errors import InputError
from bayesgui.learners import logistic
from bayesgui.learners.terms import Reference
from bayesgui.notices import Notice
from bayesgui.topics.cross_entropy import facing, probability_map
from bayesgui.topics.cross_entropy.evaluate import EVALUATE
from bayesgui.topics.cross_entropy.fit import LogOddsResult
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
    add("--reference", choices=get_args(Reference), default="alphabetical", help=help)
    testing.add_arguments(parser, classes=True)


def run(arguments: Namespace) -> None:
    if arguments.per_unit and arguments.prior is None:
        raise InputError("--per-unit needs --prior SIGMA.")
    table, selection = fitting.read(arguments, logistic.NEEDS)
    spec = CrossEntropySpec(
        mode="map",
        data=selection,
        pooled=arguments.positive is not None,
        prior=arguments.prior is not None,
        sigma=arguments.prior or 1.0,
        per_unit=arguments.per_unit,
        reference=arguments.reference,
    )
    spec = facing(spec, table) if arguments.save else spec
    with common.showing_progress():
        result = probability_map.solve(spec, table)
        if (
            arguments.costs or arguments.threshold is not None
        ):  # they change the answers, not the fit
            result = probability_map.solve(testing.applied(arguments, spec, result), table)
        data = _plain(result) if arguments.json else {}
    if result.fit.separation:
        result = replace(result, notices=(*result.notices, _WAY_OUT))
    fitting.finish(arguments, "cross-entropy", result, data, EVALUATE)


def _plain(result: LogOddsResult) -> dict[str, Any]:
    fit, estimates = result.fit, result.fit.model.estimates
    numbers = estimates.plain() | {
        "odds_ratios": estimates.odds_ratios,
        "odds_ratio_intervals": estimates.odds_ratio_intervals if estimates.has_errors else None,
    }
    return {
        "rows": fit.design.rows,
        "columns": fit.model.term_names,
        "label": result.dataset.label.name,
        "classes": fit.model.classes,
        "positive": None if estimates.classes else result.dataset.positive,
        "fit": result.spec.options.method,
        **(numbers if result.model else dict.fromkeys(numbers)),
        "diverging": fit.model.diverging,
        "loss_nats": fit.loss,
        "loss_bits": fit.loss / math.log(2),
        "separable": fit.separable(),
        "converged": fit.converged,
    }
