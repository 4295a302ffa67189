"""bayesgui em TABLE -k N|auto, or --known COL"""

from argparse import ArgumentParser, Namespace
from typing import Any

from msgspec.structs import asdict, replace

from bayesgui.cli import common, fitting
from bayesgui.data.writing import write_csv
from bayesgui.errors import InputError
from bayesgui.learners import semi_supervised
from bayesgui.learners.mixture import (
    MOST_ITERATIONS,
    MOST_RESTARTS,
    NEEDS,
    Options,
    check_measured,
    measured,
)
from bayesgui.maths.em.families import FAMILIES, SPELLINGS
from bayesgui.maths.em.search import MOST_COMPONENTS, USUAL_MOST_K
from bayesgui.protocol.topic import END
from bayesgui.topics.em import LABELS, TOPIC, fit, sweep
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.result import solve
from bayesgui.topics.em.spec import EmSpec


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, NEEDS)
    add, usual = parser.add_argument, Options()
    components = common.bounded(1, MOST_COMPONENTS)
    which = parser.add_mutually_exclusive_group(required=True).add_argument
    which(
        "-k",
        type=lambda text: text if text == "auto" else components(text),
        metavar="N|auto",
        help="components; auto takes the lowest BIC",
    )
    which(
        "--known", metavar="COL", help="a label that some rows have: its classes are the components"
    )
    add(
        "--shown",
        type=common.bounded(0, END),
        metavar="N",
        help="with --known, show EM only this many labels and test it on the rest",
    )
    add(
        "--max-k",
        type=components,
        metavar="N",
        help=f"for auto; by default {USUAL_MOST_K}, and more while the largest wins",
    )
    add(
        "--covariance",
        choices=SPELLINGS,
        metavar="FAMILY",
        help="full, tied, diag, spherical or any of mclust's 14 names; by default full, or all for "
        "auto",
    )
    add("--noise", action="store_true", help="add a uniform component for stray rows")
    add("--complete-rows", action="store_true", help="leave out rows with missing cells")
    add(
        "--restarts",
        type=common.bounded(1, MOST_RESTARTS),
        default=usual.restarts,
        metavar="N",
        help="first starts for each k (%(default)s)",
    )
    add(
        "--max-iter",
        type=common.bounded(1, MOST_ITERATIONS),
        default=usual.most_iterations,
        metavar="N",
        help="(%(default)s)",
    )
    add(
        "--tol",
        type=common.bounded(0, 1, whole=False),
        default=usual.tolerance,
        metavar="X",
        help="least gain per row (%(default)s)",
    )
    add("--seed", type=common.bounded(0, 2**32 - 1), default=usual.seed, metavar="N")


def run(arguments: Namespace) -> None:
    _check_flags(arguments)
    arguments.label = arguments.known
    table, selection = fitting.read(arguments, semi_supervised.NEEDS if arguments.known else NEEDS)
    spec = EmSpec(
        data=selection,
        noise=arguments.noise,
        most_k=arguments.max_k,
        incomplete=not arguments.complete_rows,
        seed=arguments.seed,
        tolerance=arguments.tol,
        most_iterations=arguments.max_iter,
    )
    covariance = SPELLINGS.get(arguments.covariance)
    with common.showing_progress():
        if not arguments.known:
            data = fit.observed(spec, fit.dataset_for(spec, table))
            check_measured(data, covariance, spec.noise)
        if arguments.known:
            spec = replace(spec, mode=LABELS.key, labels_shown=arguments.shown, side="accuracy")
            spec = TOPIC.at_end(spec, table)
        elif arguments.k == "auto":
            spec = replace(sweep.choose(spec, table, covariance, arguments.restarts), side="bic")
        else:
            spec = replace(spec, k=arguments.k, covariance=covariance or "full")
            spec = fit.best_fit(spec, table, arguments.restarts)
            if arguments.save:
                spec = sweep.facing(
                    spec, fit.dataset_for(spec, table), solve(spec, table).run.mixture
                )
        result = solve(spec, table)
        if arguments.known and arguments.output and not arguments.predict:
            # A prediction would not know the labels, which the fitted rows keep.
            write_csv(result.exported("memberships"), arguments.output)
            arguments.output = None
    fitting.finish(arguments, "em", result, _plain(result) if arguments.json else {})


def _check_flags(arguments: Namespace) -> None:
    if arguments.shown is not None and not arguments.known:
        raise InputError("--shown needs --known, which names the column of labels.")
    for flag in ("covariance", "noise", "max_k", "complete_rows") if arguments.known else ():
        if getattr(arguments, flag):
            raise InputError(f"--known fits naive Bayes, which has no --{flag.replace('_', '-')}.")


def _plain(result: FitResult) -> dict[str, Any]:
    model, mixture, sure = result.model, result.model.mixture, result.certainty
    assert sure is not None
    measurements = [column.name for column in measured(result.dataset.inputs)]
    data = {
        "rows": model.rows,
        "columns": [*measurements, *(column.name for column in result.names.columns)],
        "k": result.k,
        "covariance": mixture.family.name if measurements else None,
        "model": mixture.family.model if measurements else None,
        "parameters": mixture.free_parameters,
        "iterations": model.iterations,
        "converged": model.converged,
        "log_likelihood": model.log_likelihood,
        "bic": model.bic,
        "icl": result.icl,
        "entropy": sure.entropy,
        "sizes": sure.sizes[: result.k],
        "noise_weight": mixture.noise,
        "weights": mixture.weights,
        "means": mixture.means,
        "covariances": mixture.covariances(),
    }
    if result.names.columns:
        data["profiles"] = model.profiles()
    if result.cross_table:
        data["adjusted_rand"] = result.cross_table.rand
    if result.labels:
        right = {name.lower().replace(" ", "_"): count for name, count in result.right.items()}
        data |= {"classes": model.classes, "withheld": len(result.labels.withheld), "right": right}
    if scored := result.comparison.scored:
        data["candidates"] = [asdict(c) | {"model": FAMILIES[c.covariance].model} for c in scored]
    return data
