"""bayesgui mdl TABLE (--label COL | --x COL --y COL)"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from bayesgui import words
from bayesgui.cli import common
from bayesgui.cli.least_squares import axis_keys
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.protocol.topic import Result
from bayesgui.topics.mdl import drawing, message, polynomial, tree
from bayesgui.topics.mdl.spec import MOST_COPIES, MdlSpec
from bayesgui.topics.mdl.working import HANDOUT, bits

_Answer = tuple[Result[MdlSpec], dict[str, Any], str]


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add = parser.add_argument_group("a decision tree").add_argument
    add("--label", metavar="COL", help="the column to predict")
    add("--columns", metavar="A,B", help="by default, every usable one")
    add("--copies", type=common.bounded(1, MOST_COPIES), metavar="N", help="of each row (1)")
    add = parser.add_argument_group("a polynomial").add_argument
    add("--x", metavar="COL", help="the input")
    add("--y", metavar="COL", help="the column to predict")
    add(
        "--resolution",
        type=common.bounded(1e-300, 1e300, whole=False),
        metavar="X",
        help="the step that y is sent in; by default, the one it was recorded to",
    )


def run(arguments: Namespace) -> None:
    names = ("label", "columns", "copies", "x", "y", "resolution")
    given = {name for name in names if getattr(arguments, name) is not None}
    for_tree = "label" in given and given <= set(names[:3])
    if not for_tree and given - {"resolution"} != {"x", "y"}:
        raise InputError(
            "Give either --label for a tree, or --x and --y for a polynomial, with only that "
            "model's flags."
        )
    table = common.read(arguments)
    with common.showing_progress():
        result, data, report = (_tree if for_tree else _polynomial)(arguments, table)
    notices = tuple(notice for notice in result.notices if notice is not HANDOUT)
    common.finish(arguments, "mdl", table, replace(result, notices=notices), data, report)


def _tree(arguments: Namespace, table: Table) -> _Answer:
    spec = MdlSpec(
        mode="tree",
        label=table.find(arguments.label).key,
        columns=common.column_keys(table, arguments.columns),
        copies=arguments.copies or 1,
    )
    result = tree.solve(spec, table)
    bill, examples = result.bill, result.examples
    rows = spec.copies * len(examples.rows)
    small = message.fits(rows, result.tree)
    data = {
        "rows": rows,
        "model_bits": bill.model_bits,
        "data_bits": bill.data_bits,
        "total_bits": bill.total_bits,
        "raw_bits": result.raw_bits,
        "errors": bill.errors,
        "exact": result.exact,
        "tree": drawing.nested(examples, result.tree),
        "message": message.sent(examples, result.tree, spec.copies)[1] if small else None,
    }
    items = [[name, bits(cost)] for name, cost in zip(tree.ITEMS, bill.items, strict=True)]
    totals = [["Total", bits(bill.total_bits)], ["Raw labels", bits(result.raw_bits)]]
    costs = common.aligned([["", "bits"], *items, *totals])
    return result, data, f"{result.working.title}\n\n{drawing.outline(result.boxes)}\n\n{costs}"


def _polynomial(arguments: Namespace, table: Table) -> _Answer:
    x, y = axis_keys(table, arguments)
    spec = MdlSpec(mode="polynomial", x=x, y=y, resolution=arguments.resolution)
    result = polynomial.solve(spec, table)
    contest = result.contest
    by_degree = [
        {
            "degree": degree,
            "model_bits": each.model_bits,
            "data_bits": each.data_bits,
            "total_bits": each.total_bits,
            "posterior": float(contest.posterior[degree]),
            "bic": float(contest.bic[degree]),
            "sse": float(contest.sse[degree]),
            "held_out_rms": float(contest.held_out[degree]),
        }
        for degree, each in enumerate(contest.messages)
    ]
    data = {
        "rows": len(contest.points.x),
        "resolution": contest.delta,
        **by_degree[contest.winner],
        "bic_degree": contest.bic_winner,
        "by_degree": by_degree,
    }
    lines = [["degree", "model bits", "data bits", "total", "posterior", "BIC", "held-out RMS"]]
    lines += [
        [
            str(row["degree"]),
            *(bits(row[f"{part}_bits"]) for part in ("model", "data", "total")),
            words.percent(row["posterior"]),
            *(words.number(row[key]) for key in ("bic", "held_out_rms")),
        ]
        for row in by_degree
    ]
    heading = f"{result.working.title}, with y sent in steps of {contest.delta:.6g}"
    return result, data, f"{heading}\n\n{common.aligned(lines)}"
