"""The Bayes optimal rule, beside MAP and Gibbs."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import END, Topic
from bayesgui.topics import version_space
from bayesgui.topics.bayes_optimal import presets, sheets, space, vote
from bayesgui.topics.bayes_optimal.sheets import Solved
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec


def _solve(spec: BayesOptimalSpec, table: Table) -> Solved:
    return vote.solve(spec) if spec.mode == "vote" else space.solve(spec, table)


def _on_table_chosen(spec: BayesOptimalSpec, table: Table) -> BayesOptimalSpec:
    source = version_space.TOPIC.on_table_chosen(spec.source, table)
    return replace(spec, mode="space", source=source, step=END)


def _before_table_edit(spec: BayesOptimalSpec, shown: Solved | None) -> BayesOptimalSpec:
    source = shown.source if isinstance(shown, space.SpaceResult) else None
    return replace(spec, source=version_space.TOPIC.before_table_edit(spec.source, source))


TOPIC: Topic[BayesOptimalSpec, Solved] = Topic(
    opening=presets.OPENING,
    solve=_solve,
    on_table_chosen=_on_table_chosen,
    presets=presets.PRESETS,
    before_table_edit=_before_table_edit,
    sheets=sheets.SHEETS,
)
