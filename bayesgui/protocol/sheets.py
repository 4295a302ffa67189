"""Tables that leave the app, which are of the finished run unless they say otherwise."""

from dataclasses import replace

import numpy as np

from bayesgui.data import edits
from bayesgui.data.table import Table, coded
from bayesgui.protocol.topic import AnyResult


def marked(table: Table, result: AnyResult) -> Table:
    """Add a column that names the step, if the result is of a run that is not finished."""
    if result.timeline is None or result.timeline.finished:
        return table
    step = coded("unfinished run, at", np.zeros(table.rows), [result.timeline.caption])
    return replace(edits.beside(table, table.name, [step]), notes=table.notes)
