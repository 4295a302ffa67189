"""Concept learning: the version space of conjunctions, of rectangles and of sets of numbers."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Topic
from bayesgui.topics.version_space import conjunctions, numbers, presets, rectangles, sheets
from bayesgui.topics.version_space.learned import Learned
from bayesgui.topics.version_space.problem import label_of, positive_of
from bayesgui.topics.version_space.spec import VersionSpaceSpec, go_to


def _solve(spec: VersionSpaceSpec, table: Table) -> Learned:
    if spec.mode == "conjunctions":
        return conjunctions.solve(spec, table)
    return rectangles.solve(spec) if spec.mode == "rectangles" else numbers.solve(spec)


def _adopt(spec: VersionSpaceSpec, _: Table) -> VersionSpaceSpec:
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


def _pin(spec: VersionSpaceSpec, table: Table) -> VersionSpaceSpec:
    """Keep the concept, so that flipping a label never changes which value counts as yes."""
    label = label_of(spec, table)
    if label is None or not label.as_category.levels:
        return spec
    return replace(spec, positive=positive_of(spec, label))


TOPIC = Topic(
    opening=presets.OPENING,
    solve=_solve,
    adopt=_adopt,
    presets=presets.PRESETS,
    go_to=go_to,
    pin=_pin,
    uses_table=lambda spec: spec.mode == "conjunctions",
    sheets=sheets.SHEETS,
)
