"""Description lengths as tables to export."""

import numpy as np

from bayesgui.data.table import Table, categories, numbers
from bayesgui.protocol.topic import Result, Sheet
from bayesgui.topics.mdl.polynomial import PolynomialResult
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.tree import ITEMS, TreeResult


def _degrees(result: Result[MdlSpec], _: Table) -> Table:
    assert isinstance(result, PolynomialResult)
    contest = result.contest
    named = {
        "degree": np.arange(len(contest.messages)),
        "model bits": [message.model_bits for message in contest.messages],
        "data bits": contest.data_bits,
        "total bits": contest.total_bits,
        "posterior": contest.posterior,
        "BIC": contest.bic,
        "training RMS error": contest.training,
        "held-out RMS error": np.where(np.isfinite(contest.held_out), contest.held_out, np.nan),
    }
    return Table("Degrees", tuple(numbers(name, np.array(each)) for name, each in named.items()))


def _bill(result: Result[MdlSpec], table: Table) -> Table:
    assert isinstance(result, TreeResult)
    items = categories("item", [*ITEMS, "Total", "Raw labels"])
    bits = numbers("bits", [*result.bill.items, result.bill.total_bits, result.raw_bits])
    return Table(f"{table.name} bill", (items, bits))


def _nodes(result: Result[MdlSpec], table: Table) -> Table:
    assert isinstance(result, TreeResult)
    boxes = result.boxes
    columns = (
        numbers("depth", [len(box.path) for box in boxes]),
        categories("branch", [box.answer or None for box in boxes]),
        categories("question or class", [box.text for box in boxes]),
        categories("rows", [box.detail for box in boxes], kind="text"),
    )
    return Table(f"{table.name} tree", columns)


SHEETS = (
    Sheet("degrees", _degrees, lambda result: isinstance(result, PolynomialResult)),
    Sheet("bill", _bill, lambda result: isinstance(result, TreeResult)),
    Sheet("tree", _nodes, lambda result: isinstance(result, TreeResult)),
)
