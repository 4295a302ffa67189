"""bayesgui em TABLE -k N|auto"""

from argparse import ArgumentParser, Namespace

from msgspec.structs import asdict, replace

from bayesgui.cli import common, fitting
from bayesgui.learners.mixture import (
    MOST_ITERATIONS,
    MOST_RESTARTS,
    NEEDS,
    Options,
)
from bayesgui.maths.em.families import FAMILIES, SPELLINGS
from bayesgui.maths.em.search import MOST_COMPONENTS, USUAL_MOST_K
from bayesgui.topics.em import fit, sweep
from bayesgui.topics.em.result import solve
from bayesgui.topics.em.spec import EmSpec


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, NEEDS)
    add, usual = parser.add_argument, Options()
    components = common.bounded(1, MOST_COMPONENTS)
    add(
        "-k",
        type=lambda text: text if text == "auto" else components(text),
        required=True,
        metavar="N|auto",
        help="components; auto takes the lowest BIC",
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
    table, selection = fitting.read(arguments, NEEDS)
    spec = EmSpec(
        data=selection,
        noise=arguments.noise,
        most_k=arguments.max_k,
        incomplete=not arguments.complete_rows,
        seed=arguments.seed,
        tolerance=arguments.tol,
        most_iterations=arguments.max_iter,
    )
    k = None if arguments.k == "auto" else arguments.k
    covariance = SPELLINGS.get(arguments.covariance)
    with common.showing_progress():
        if k is None:
            spec = replace(sweep.choose(spec, table, covariance, arguments.restarts), side="bic")
        else:
            spec = replace(spec, k=k, covariance=covariance or "full")
            spec = fit.best_fit(spec, table, arguments.restarts)
        result = solve(spec, table)
    model, mixture, sure = result.model, result.model.mixture, result.certainty
    assert sure is not None
    data = {
        "rows": model.rows,
        "columns": [column.name for column in result.dataset.inputs],
        "k": spec.k,
        "covariance": spec.covariance,
        "model": mixture.family.model,
        "parameters": mixture.free_parameters,
        "iterations": model.iterations,
        "converged": model.converged,
        "log_likelihood": model.log_likelihood,
        "bic": model.bic,
        "icl": result.icl,
        "entropy": sure.entropy,
        "sizes": sure.sizes[: spec.k],
        "noise_weight": mixture.noise,
        "weights": mixture.weights,
        "means": mixture.means,
        "covariances": mixture.covariances() if arguments.json else None,
    }
    if k is None:
        data["candidates"] = [
            asdict(c) | {"model": FAMILIES[c.covariance].model} for c in result.comparison.scored
        ]
    fitting.finish(arguments, "em", result, data)
