"""bayesgui least-squares TABLE [--y COL] [--x COL [--degree N] | --columns A,B]"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any, get_args

from msgspec.structs import replace

from bayesgui import words
from bayesgui.cli import common, fitting, testing
from bayesgui.datasets import defaults
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import column_notices
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners import polynomial, regression
from bayesgui.learners.terms import Reference
from bayesgui.maths.least_squares.noise import NOISES
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.notices import Notice
from bayesgui.topics.least_squares.curve import CURVE, CurveResult
from bayesgui.topics.least_squares.evaluate import EVALUATE
from bayesgui.topics.least_squares.opening import response_to_several
from bayesgui.topics.least_squares.points import round_centre
from bayesgui.topics.least_squares.regression import REGRESSION, RegressionResult
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, polynomial.NEEDS, regression.NEEDS)
    add, usual = parser.add_argument_group("the model").add_argument, polynomial.Options()
    degrees = common.bounded(0, MOST_DEGREE)
    add("--degree", type=degrees, default=usual.degree, metavar="N", help="(%(default)s)")
    add("--noise", choices=NOISES, default=usual.noise, help="laplace minimises absolute error")
    add("--intercept", action=BooleanOptionalAction, default=True, help="whether to fit a constant")
    help = "which value of a category has no term: the first by name (the default), or in the file"
    add("--reference", choices=get_args(Reference), default="alphabetical", help=help)
    testing.add_arguments(parser, classes=False)


def run(arguments: Namespace) -> None:
    if arguments.x and arguments.columns is not None:
        raise InputError("Name the inputs with --x or with --columns, but not with both.")
    several = arguments.columns is not None or len(arguments.x or ()) > 1
    table, selection = fitting.read(arguments, regression.NEEDS if several else polynomial.NEEDS)
    if selection.label in (selection.inputs or ()):
        name = words.quoted(table.column(selection.label).name)
        raise InputError(f"{name} is --y, so it cannot be an input too.")
    plain = (arguments.degree, arguments.noise) == (1, "gaussian")
    if plain and selection.inputs is None and (y := response_to_several(table, selection.label)):
        several, selection = True, Selection(y.key)
    if several and not plain:
        if [table.column(key).kind for key in selection.inputs or ()] != ["number"]:
            raise InputError(
                "--degree and --noise laplace take one column of numbers. With several inputs, add "
                'a power as a column, such as --derive "x2=x^2".'
            )
        several = False
    spec = LeastSquaresSpec(
        data=selection,
        mode="curve",
        degree=arguments.degree,
        noise=arguments.noise,
        intercept=arguments.intercept,
        reference=arguments.reference,
    )
    result: CurveResult | RegressionResult
    with common.showing_progress():
        if several:
            result = REGRESSION.solve(replace(spec, mode="regression", tested="regression"), table)
        else:
            result = CURVE.solve(spec, table)
    if not several and selection.inputs is None:
        fitting.tell(_passed_over(result.dataset))
    data = _plain(result) if arguments.json else {}
    fitting.finish(arguments, "least-squares", result, data, EVALUATE)


def _passed_over(dataset: Dataset) -> list[Notice]:
    """Name the inputs that a curve had no place for, since nobody chose its x."""
    usable = defaults.inputs_of(dataset.table, Selection(dataset.label.key), regression.NEEDS)[0]
    others = [column for column in usable if column.key not in dataset.keys]
    return column_notices({"a curve has one input; --columns takes several": others})


def _plain(result: CurveResult | RegressionResult) -> dict[str, Any]:
    model, anova = result.model, result.model.anova
    data = {
        "y": result.dataset.label.name,
        "columns": model.term_names,
        "rows": anova.rows,
        "intercept": anova.intercept,
        "noise": result.spec.noise,
        **model.estimates.plain(),
        "r_squared": anova.r_squared,
        "adjusted_r_squared": anova.adjusted_r_squared,
        "degrees_of_freedom": anova.freedom,
        "sse": anova.sse,
        "sigma": model.sigma,
        "log_likelihood": result.log_likelihood if model.sigma else None,
    }
    if isinstance(result, RegressionResult):
        return data | {
            "loss": anova.sse,
            "unbiased_variance": anova.variance,
            "f_statistic": anova.f_statistic,
            "f_p_value": anova.f_p_value,
        }
    curve, centre = result.model, round_centre(result.points)
    return data | {
        "loss": curve.loss,
        "unbiased_variance": curve.unbiased_variance,
        "x": result.points.names[0],
        "degree": result.spec.degree,
        "centre": centre,
        "centred_coefficients": curve.coefficients(centre),
        "underdetermined": curve.underdetermined,
    }
