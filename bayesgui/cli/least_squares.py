"""bayesgui least-squares TABLE --x COL --y COL"""

from argparse import ArgumentParser, Namespace

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.least_squares.noise import NOISES
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.topics.least_squares import curve, points
from bayesgui.topics.least_squares.result import term
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add, usual = parser.add_argument, LeastSquaresSpec()
    add("--x", required=True, metavar="COL", help="the input")
    add("--y", required=True, metavar="COL", help="the column to predict")
    degrees = common.bounded(0, MOST_DEGREE)
    add("--degree", type=degrees, default=usual.degree, metavar="N", help="(%(default)s)")
    add("--noise", choices=NOISES, default=usual.noise, help="laplace minimises absolute error")


def axis_keys(table: Table, arguments: Namespace) -> tuple[str, str]:
    """Of `--x` and `--y`."""
    x, y = table.find(arguments.x), table.find(arguments.y)
    for column in (x, y):
        if column.kind != "number":
            raise InputError(f"{words.quoted(column.name)} is not a column of numbers.")
    if x is y:
        raise InputError(f"--x and --y are both {words.quoted(x.name)}; choose two columns.")
    return x.key, y.key


def run(arguments: Namespace) -> None:
    table = common.read(arguments)
    x, y = axis_keys(table, arguments)
    spec = LeastSquaresSpec(mode="curve", x=x, y=y, degree=arguments.degree, noise=arguments.noise)
    with common.showing_progress():
        result = curve.solve(spec, points.prepare(table, x, y))
    data = {
        "rows": len(result.points.x),
        "degree": spec.degree,
        "noise": spec.noise,
        "coefficients": result.coefficients,
        "standard_errors": result.standard_errors,
        "centre": points.round_centre(result.points),
        "centred_coefficients": result.centred,
        "underdetermined": result.underdetermined,
        "sse": result.sse,
        "loss": result.loss,
        "sigma": result.likeliest_sigma,
        "unbiased_variance": result.unbiased_variance,
        "log_likelihood": result.log_likelihood if result.loss else None,
    }
    common.finish(arguments, "least-squares", table, result, data, _report(result))


def _report(result: curve.CurveResult) -> str:
    errors, (x, y) = result.standard_errors, map(words.quoted, result.points.names)
    rows = [["term", "coefficient", "" if errors is None else "standard error"]]
    for power, value in enumerate(result.coefficients):
        error = "" if errors is None else words.number(errors[power])
        rows.append([term(power), f"{value:.12g}", error])
    absolute = f"absolute error {words.number(result.loss)}, " * (result.spec.noise == "laplace")
    return (
        f"{y} as a polynomial of degree {result.spec.degree} in x = {x}, "
        f"fitted to {words.counted(len(result.points.x), 'row')}\n"
        f"{absolute}squared error {words.number(result.sse)}, "
        f"ML sigma {words.number(result.likeliest_sigma)}\n\n" + common.aligned(rows)
    )
