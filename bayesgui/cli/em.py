"""bayesgui em TABLE -k N|auto"""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.table import Table
from bayesgui.maths.em.mixture import FAMILIES
from bayesgui.topics.em import fit, sweep
from bayesgui.topics.em.result import EmResult, solve
from bayesgui.topics.em.spec import MOST_COMPONENTS, MOST_ITERATIONS, EmSpec


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add, usual = parser.add_argument, EmSpec()
    components = common.bounded(1, MOST_COMPONENTS)
    add(
        "-k",
        type=lambda text: text if text == "auto" else components(text),
        required=True,
        metavar="N|auto",
        help="components; auto takes the lowest BIC",
    )
    add(
        "--max-k", type=components, default=usual.most_k, metavar="N", help="for auto (%(default)s)"
    )
    add("--columns", metavar="A,B", help="by default, every usable one")
    add("--covariance", choices=FAMILIES, help="by default full, or all four for auto")
    add("--complete-rows", action="store_true", help="leave out rows with missing cells")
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
        most_k=arguments.max_k,
        incomplete=not arguments.complete_rows,
        seed=arguments.seed,
        tolerance=arguments.tol,
        most_iterations=arguments.max_iter,
    )
    with common.showing_progress():
        result = solve(_fitted(spec, table, arguments), table)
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
    if arguments.k == "auto":
        data["candidates"] = [
            {key: getattr(c, key) for key in ("k", "covariance", "bic", "collapsed", "finished")}
            for c in result.comparison.scored
        ]
    common.finish(arguments, "em", table, result, data, _report(result) + _compared(result))


def _fitted(spec: EmSpec, table: Table, arguments: Namespace) -> EmSpec:
    if arguments.k != "auto":
        spec = replace(spec, k=arguments.k, covariance=arguments.covariance or spec.covariance)
        return fit.best_fit(spec, table, arguments.restarts)
    families = [arguments.covariance] if arguments.covariance else list(FAMILIES)
    return replace(sweep.choose(spec, table, families, arguments.restarts), side="bic")


def _compared(result: EmResult) -> str:
    """The BIC of every model that was tried."""
    scored = result.comparison.scored
    if not scored:
        return ""
    cells = {
        (c.k, c.covariance): "<" * (not c.finished) + words.fixed(c.bic or 0, 2) + "*" * c.collapsed
        for c in scored
    }
    families = list(dict.fromkeys(c.covariance for c in scored))
    rows = [
        [f"k = {k}", *(cells.get((k, family), "") for family in families)]
        for k in dict.fromkeys(c.k for c in scored)
    ]
    key = "\n* collapsed, so not chosen" * any(c.collapsed for c in scored)
    key += "\n< stopped early, too far behind to win" * any(not c.finished for c in scored)
    return f"\n\n{common.aligned([['BIC', *families], *rows])}{key}"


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
