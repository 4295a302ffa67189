"""The Bayes optimal rule, beside MAP and Gibbs."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import END, Topic
from bayesgui.topics import version_space
from bayesgui.topics.bayes_optimal import presets, space, vote
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec


def _on_table_chosen(spec: BayesOptimalSpec, table: Table) -> BayesOptimalSpec:
    source = version_space.TOPIC.on_table_chosen(spec.source, table)
    return replace(spec, mode="space", source=source, step=END)


def _on_mode_chosen(spec: BayesOptimalSpec, _: Table) -> BayesOptimalSpec:
    """Start a vote afresh. The tab fills the other mode, from the Version space tab."""
    fresh = replace(spec, step=0, preset="")
    return replace(fresh, table="", data=Selection()) if vote.MODE.active(spec) else fresh


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(vote.MODE, space.MODE),
    presets=presets.PRESETS,
    on_table_chosen=_on_table_chosen,
    on_mode_chosen=_on_mode_chosen,
)
