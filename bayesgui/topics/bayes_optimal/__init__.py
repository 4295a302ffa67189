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


def _adopt(spec: BayesOptimalSpec, table: Table) -> BayesOptimalSpec:
    source = version_space.TOPIC.adopt(spec.source, table)
    return replace(spec, mode="space", source=source, step=END)


def _pin(spec: BayesOptimalSpec, table: Table) -> BayesOptimalSpec:
    return replace(spec, source=version_space.TOPIC.pin(spec.source, table))


TOPIC: Topic[BayesOptimalSpec, Solved] = Topic(
    opening=presets.OPENING,
    solve=_solve,
    adopt=_adopt,
    presets=presets.PRESETS,
    pin=_pin,
    sheets=sheets.SHEETS,
)
