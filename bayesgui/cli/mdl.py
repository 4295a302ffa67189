"""bayesgui mdl TABLE [--label COL | --x COL --y COL]"""

from argparse import ArgumentParser, Namespace
from typing import Any

from msgspec.structs import replace

from bayesgui.cli import common, fitting, testing
from bayesgui.errors import InputError
from bayesgui.learners import polynomial, tree
from bayesgui.topics.mdl import TOPIC, message
from bayesgui.topics.mdl.evaluate import EVALUATE
from bayesgui.topics.mdl.polynomial import POLYNOMIAL, PolynomialResult
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.tree import TREE, TreeResult


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, tree.NEEDS, polynomial.NEEDS)
    parser.add_argument_group("a decision tree, with --label and --columns").add_argument(
        "--copies", type=common.bounded(1, tree.MOST_COPIES), metavar="N", help="of each row (1)"
    )
    parser.add_argument_group("a polynomial, with --x and --y").add_argument(
        "--resolution",
        type=common.bounded(1e-300, 1e300, whole=False),
        metavar="X",
        help="the step that y is sent in; by default, the one it was recorded to",
    )
    testing.add_arguments(parser, classes=True)


def run(arguments: Namespace) -> None:
    for_tree, for_curve = (
        any(getattr(arguments, flag) is not None for flag in flags)
        for flags in (("label", "columns", "copies"), ("x", "y", "resolution"))
    )
    if for_tree and for_curve:
        raise InputError(
            "Give either --label, --columns and --copies for a tree, or --x, --y and --resolution "
            "for a polynomial, but not both models' flags."
        )
    table, data = fitting.read(arguments, polynomial.NEEDS if for_curve else tree.NEEDS)
    if not for_tree and not for_curve:
        for_curve = POLYNOMIAL.active(TOPIC.with_table(TOPIC.opening, "", table))
    spec = MdlSpec(data=data, copies=arguments.copies or 1, resolution=arguments.resolution)
    if for_curve:
        with common.showing_progress():
            curve = POLYNOMIAL.solve(replace(spec, mode=POLYNOMIAL.key, tested="polynomial"), table)
        fitting.finish(arguments, "mdl", curve, _polynomial(curve), EVALUATE)
    else:
        with common.showing_progress():
            result = TREE.solve(replace(spec, mode=TREE.key), table)
        fitting.finish(arguments, "mdl", result, _tree(result), EVALUATE)


def _tree(result: TreeResult) -> dict[str, Any]:
    model, length = result.model, result.model.length
    rows = sum(model.root.counts)
    short = message.is_short(rows, result.tree)
    return {
        "rows": rows,
        "model_bits": length.model_bits,
        "data_bits": length.data_bits,
        "total_bits": length.total_bits,
        "raw_bits": result.raw_bits,
        "errors": length.errors,
        "exact": model.exact,
        "tree": model.nested(),
        "message": message.sent(result.encoded, result.tree, model.copies)[1] if short else None,
    }


def _polynomial(result: PolynomialResult) -> dict[str, Any]:
    found = result.comparison
    by_degree = [
        {
            "degree": degree,
            "model_bits": each.model_bits,
            "data_bits": each.data_bits,
            "exact_data_bits": each.exact_bits,
            "rounding_bits": each.rounding_bits,
            "total_bits": each.total_bits,
            "posterior": float(found.posterior[degree]),
            "bic": float(found.bic[degree]),
            "sse": float(found.sse[degree]),
            "held_out_rms": float(result.held_out.errors[degree]),
        }
        for degree, each in enumerate(found.messages)
    ]
    return {
        "rows": found.rows,
        "resolution": found.delta,
        **by_degree[found.best],
        "bic_degree": found.best_by_bic,
        "by_degree": by_degree,
    }
