"""Minimum description length: the shortest message wins."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Result, Topic
from bayesgui.topics.least_squares import points
from bayesgui.topics.mdl import examples, message, polynomial, presets, sheets, tree
from bayesgui.topics.mdl.spec import MdlSpec, Mode


def solve(spec: MdlSpec, table: Table) -> Result[MdlSpec]:
    if spec.mode == "tree":
        return tree.solve(spec, table)
    return message.solve(spec, table) if spec.mode == "message" else polynomial.solve(spec, table)


def in_mode(spec: MdlSpec, table: Table, mode: Mode) -> MdlSpec:
    """Keeps the table if it suits the mode, and else turns to a sample that does."""
    spec = replace(spec, mode=mode, step=0, degree=None)
    if mode == "experiment":
        return replace(spec, table="")
    if mode == "polynomial":
        return spec if _has_points(table) else replace(_afresh(spec), table=presets.TWENTY.table)
    if examples.label_key(table, spec.label):
        return spec
    return replace(_afresh(spec), table=presets.TENNIS.table, questions=presets.TENNIS.questions)


def _on_table_chosen(spec: MdlSpec, table: Table) -> MdlSpec:
    label = examples.label_key(table, "")
    if spec.mode == "experiment":
        curve = table.label is None or table.label.key != label
    else:
        curve = spec.mode == "polynomial" or not label
    mode: Mode = "polynomial" if curve and _has_points(table) else "tree"
    if mode == "tree" and spec.mode == "message" and table.rows <= message.MOST_ROWS:
        mode = "message"
    return replace(_afresh(spec), mode=mode)


def _afresh(spec: MdlSpec) -> MdlSpec:
    """Without the choices that belong to one table."""
    return MdlSpec(
        table=spec.table, mode=spec.mode, size=spec.size, noise=spec.noise, seed=spec.seed
    )


def _has_points(table: Table) -> bool:
    return all(points.chosen_keys(table, "", ""))


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    on_table_chosen=_on_table_chosen,
    presets=presets.PRESETS,
    sheets=sheets.SHEETS,
)
