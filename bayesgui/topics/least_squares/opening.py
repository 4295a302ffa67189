"""The mode and the y with which a table opens."""

from msgspec.structs import replace

from bayesgui.data import levels
from bayesgui.data.samples import PREFIX
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import Selection
from bayesgui.learners import polynomial, regression
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def opened(spec: LeastSquaresSpec, table: Table) -> LeastSquaresSpec:
    """Turn to the fit that uses what the table has. The user's own line is for the samples."""
    if spec.mode != "prior" and (y := response_to_several(table)):
        mode = spec.mode if spec.mode == "evaluate" else "regression"
        return replace(spec, mode=mode, tested="regression", data=Selection(y.key))
    kinds = [c.kind for c in defaults.inputs_of(table, Selection(), regression.NEEDS)[0]]
    lone = spec.mode == "regression" and kinds == ["number"]
    if lone or (spec.mode == "line" and not spec.table.startswith(PREFIX)):
        return replace(
            spec, mode="curve", tested="curve", degree=1, noise="gaussian", intercept=True
        )
    return spec


def response_to_several(table: Table) -> Column | None:
    """Return y if the table is one measurement and what may explain it, and is no curve.

    Among three measurements or more, that is the last unless the table says which.
    """
    y = defaults.label_of(table, Selection(), regression.NEEDS)
    if not defaults.suits(table, polynomial.NEEDS):
        return y if defaults.suits(table, regression.NEEDS) else None
    numeric = [c for c in table.columns if c.kind == "number" and c.role in ("input", "label")]
    measured = [c for c in numeric if levels.recurring(c) is None and not c.formula]
    if len(measured) < 3 or any(column.dated for column in numeric):
        return None
    if y and (y is table.label or defaults.names_y(y)):
        return y
    return None if table.label else measured[-1]
