"""Cross entropy: learning a probability."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Result, Sheet, Topic
from bayesgui.topics.cross_entropy import constant, curve, descent, fit, plane, presets, sheets
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec, Mode

_SOLVERS = {
    "curve": curve.solve,
    "map": plane.solve,
    "constant": constant.solve,
    "descent": descent.solve,
}


def solve(spec: CrossEntropySpec, table: Table) -> Result[CrossEntropySpec]:
    result: Result[CrossEntropySpec] = _SOLVERS[spec.mode](spec, table)
    return result


def _on_table_chosen(spec: CrossEntropySpec, table: Table) -> CrossEntropySpec:
    """Start afresh, in the mode that uses all of the table's inputs."""
    fresh = CrossEntropySpec(table=spec.table, unit=spec.unit, squared=spec.squared)
    columns = fit.usable(fresh, table)
    mode: Mode = "map" if columns else "constant"
    if columns and columns[0].kind == "number":
        if spec.mode == "descent":
            mode = "descent"
        elif len(columns) == 1:
            mode = "curve"
    return replace(fresh, mode=mode)


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    on_table_chosen=_on_table_chosen,
    presets=presets.PRESETS,
    sheets=(
        Sheet("predictions", sheets.predictions, sheets.has_fit),
        Sheet("coefficients", sheets.coefficients, sheets.has_fit),
        Sheet("paths", sheets.paths, lambda result: isinstance(result, descent.DescentResult)),
    ),
    apply=sheets.apply,
)
