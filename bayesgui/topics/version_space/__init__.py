"""Concept learning: the version space of conjunctions, of rectangles and of sets of numbers."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Topic
from bayesgui.topics.version_space import conjunctions, numbers, presets, rectangles, sheets
from bayesgui.topics.version_space.learned import Learned
from bayesgui.topics.version_space.spec import VersionSpaceSpec, go_to


def _solve(spec: VersionSpaceSpec, table: Table) -> Learned:
    if spec.mode == "conjunctions":
        return conjunctions.solve(spec, table)
    return rectangles.solve(spec) if spec.mode == "rectangles" else numbers.solve(spec)


def _on_table_chosen(spec: VersionSpaceSpec, _: Table) -> VersionSpaceSpec:
    return replace(
        spec,
        mode="conjunctions",
        noise=0.0,
        label="",
        positive="",
        columns=None,
        query=(),
        picked=None,
    )


def _before_table_edit(spec: VersionSpaceSpec, shown: Learned | None) -> VersionSpaceSpec:
    """Keep the concept, so that flipping a label never changes which value counts as yes."""
    if not isinstance(shown, conjunctions.ConjunctionResult):
        return spec
    return replace(spec, positive=shown.problem.positive)


TOPIC = Topic(
    opening=presets.OPENING,
    solve=_solve,
    on_table_chosen=_on_table_chosen,
    presets=presets.PRESETS,
    go_to=go_to,
    before_table_edit=_before_table_edit,
    uses_table=lambda spec: spec.mode == "conjunctions",
    sheets=sheets.SHEETS,
)
