"""bayesgui em TABLE -k N"""

from argparse import ArgumentParser, Namespace

from bayesgui import words
from bayesgui.cli import common
from bayesgui.maths.em.mixture import FAMILIES
from bayesgui.topics.em import fit
from bayesgui.topics.em.result import EmResult, solve
from bayesgui.topics.em.spec import MOST_COMPONENTS, MOST_ITERATIONS, EmSpec


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add, usual = parser.add_argument, EmSpec()
    add(
        "-k", type=common.bounded(1, MOST_COMPONENTS), required=True, metavar="N", help="components"
    )
    add("--columns", metavar="A,B", help="by default, every usable one")
    add("--covariance", choices=FAMILIES, default=usual.covariance)
    add(
        "--restarts",
        type=common.bounded(1, 1000),
        default=fit.RESTARTS,
        metavar="N",
        help="starts to try (%(default)s)",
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
    table = common.read(arguments)
    spec = EmSpec(
        columns=common.column_keys(table, arguments.columns),
        k=arguments.k,
        covariance=arguments.covariance,
        seed=arguments.seed,
        tolerance=arguments.tol,
        most_iterations=arguments.max_iter,
    )
    with common.showing_progress():
        result = solve(fit.best_fit(spec, table, arguments.restarts), table)
    mixture = result.run.mixture
    data = {
        "rows": len(result.fitted.rows),
        "columns": [column.name for column in result.fitted.columns],
        "k": result.spec.k,
        "covariance": result.spec.covariance,
        "iterations": result.run.iteration,
        "converged": result.run.reason == "converged",
        "log_likelihood": result.run.log_likelihood,
        "bic": result.bic,
        "weights": mixture.weights,
        "means": mixture.means,
        "covariances": mixture.covariances() if arguments.json else None,
    }
    common.finish(arguments, "em", table, result, data, _report(result))


def _report(result: EmResult) -> str:
    mixture, spec = result.run.mixture, result.spec
    rows = [
        ["component", *map(str, range(1, spec.k + 1))],
        ["weight", *map(words.number, mixture.weights)],
    ]
    for column, means, sigmas in zip(
        result.fitted.columns, mixture.means.T, mixture.shapes.sigmas().T, strict=True
    ):
        cells = (
            f"{words.measured(mean, sd)} ± {words.number(sd)}"
            for mean, sd in zip(means, sigmas, strict=True)
        )
        rows.append([words.clipped(column.name), *cells])
    return (
        f"{words.counted(spec.k, 'component')} with {spec.covariance} covariance, "
        f"fitted to {len(result.fitted.rows):,} rows\n"
        f"log-likelihood {words.fixed(result.run.log_likelihood, 2)}, "
        f"BIC {words.fixed(result.bic, 2)}\n\n" + common.aligned(rows)
    )
