"""Minimum description length: the shortest message wins."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import Selection
from bayesgui.learners import polynomial as curve_learner
from bayesgui.learners import tree as tree_learner
from bayesgui.protocol.topic import Topic
from bayesgui.topics.mdl import presets
from bayesgui.topics.mdl.evaluate import EVALUATE, tests_polynomial
from bayesgui.topics.mdl.message import MESSAGE, MOST_ROWS
from bayesgui.topics.mdl.polynomial import EXPERIMENT, POLYNOMIAL
from bayesgui.topics.mdl.spec import MdlSpec, ModeKey
from bayesgui.topics.mdl.tree import TREE


class _Mdl(Topic[MdlSpec]):
    def with_mode(self, spec: MdlSpec, key: str, table: Table) -> MdlSpec:
        """Turn to another mode, noting the kind of model that is left: it is the one to test."""
        if not EVALUATE.active(spec):
            curve = EXPERIMENT.active(spec) or POLYNOMIAL.active(spec)
            spec = replace(spec, tested="polynomial" if curve else "tree")
        return super().with_mode(spec, key, table)


def _on_mode_chosen(spec: MdlSpec, table: Table) -> MdlSpec:
    """Keep the table if it suits the mode, and else turn to a sample that does."""
    spec = replace(spec, step=0)
    if not tests_polynomial(spec):
        spec = replace(spec, degree=None, resolution=None)
    if EXPERIMENT.active(spec):
        return replace(spec, table="", data=Selection())
    if POLYNOMIAL.active(spec) or tests_polynomial(spec):
        suits = defaults.suits(table, curve_learner.NEEDS)
        return spec if suits else replace(_afresh(spec), table=presets.TWENTY.table)
    if defaults.label_of(table, spec.data, tree_learner.NEEDS):
        return spec
    return replace(_afresh(spec), table=presets.TENNIS.table, questions=presets.TENNIS.questions)


def _on_table_chosen(spec: MdlSpec, table: Table) -> MdlSpec:
    """Keep the kind of model if the table suits it. The experiment goes by the table's label."""
    label = defaults.label_of(table, spec.data, tree_learner.NEEDS)
    if EXPERIMENT.active(spec):
        curve = label is None or label is not table.label
    else:
        curve = label is None or POLYNOMIAL.active(spec) or tests_polynomial(spec)
    mode: ModeKey = "message" if MESSAGE.active(spec) and table.rows <= MOST_ROWS else "tree"
    if curve and defaults.suits(table, curve_learner.NEEDS):
        mode = "polynomial"
    if EVALUATE.active(spec):
        return replace(_afresh(spec), tested="polynomial" if mode == "polynomial" else "tree")
    return replace(_afresh(spec), mode=mode)


def _on_label_chosen(spec: MdlSpec, _: Table) -> MdlSpec:
    return replace(spec, resolution=None, questions=None, node=(), step=0)


def _afresh(spec: MdlSpec) -> MdlSpec:
    """Return the spec without the choices that belong to one table."""
    return MdlSpec(
        table=spec.table,
        mode=spec.mode,
        tested=spec.tested,
        testing=spec.for_another_table().testing,
        size=spec.size,
        noise=spec.noise,
        seed=spec.seed,
    )


TOPIC = _Mdl(
    opening=presets.OPENING,
    modes=(EXPERIMENT, POLYNOMIAL, TREE, MESSAGE, EVALUATE),
    presets=presets.PRESETS,
    on_table_chosen=_on_table_chosen,
    on_mode_chosen=_on_mode_chosen,
    on_label_chosen=_on_label_chosen,
)
