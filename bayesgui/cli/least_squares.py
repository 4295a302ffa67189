"""bayesgui least-squares TABLE [--x COL] [--y COL]"""

from argparse import ArgumentParser, Namespace

from bayesgui.cli import common, fitting
from bayesgui.learners.polynomial import NEEDS, Options
from bayesgui.maths.least_squares.noise import NOISES
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.topics.least_squares.curve import CURVE
from bayesgui.topics.least_squares.points import round_centre
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, NEEDS)
    add, usual = parser.add_argument, Options()
    degrees = common.bounded(0, MOST_DEGREE)
    add("--degree", type=degrees, default=usual.degree, metavar="N", help="(%(default)s)")
    add("--noise", choices=NOISES, default=usual.noise, help="laplace minimises absolute error")


def run(arguments: Namespace) -> None:
    table, selection = fitting.read(arguments, NEEDS)
    spec = LeastSquaresSpec(
        data=selection, mode="curve", degree=arguments.degree, noise=arguments.noise
    )
    with common.showing_progress():
        result = CURVE.solve(spec, table)
    model, centre = result.model, round_centre(result.points)
    data = {
        "x": result.points.names[0],
        "y": result.points.names[1],
        "rows": len(result.points.x),
        "degree": spec.degree,
        "noise": spec.noise,
        "coefficients": model.coefficients(),
        "standard_errors": model.standard_errors,
        "centre": centre,
        "centred_coefficients": model.coefficients(centre),
        "underdetermined": model.underdetermined,
        "sse": model.sse,
        "loss": model.loss,
        "sigma": model.sigma,
        "unbiased_variance": model.unbiased_variance,
        "log_likelihood": result.log_likelihood if model.loss else None,
    }
    fitting.finish(arguments, "least-squares", result, data)
