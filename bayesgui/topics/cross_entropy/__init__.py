"""Cross entropy: learning a probability."""

from typing import Any

from msgspec.structs import replace

from bayesgui.data import levels
from bayesgui.data.table import Table
from bayesgui.datasets import defaults, telling
from bayesgui.learners import logistic
from bayesgui.protocol.topic import Mode, Topic
from bayesgui.topics.cross_entropy import (
    constant,
    curve,
    descent,
    fit,
    presets,
    probability_map,
    regions,
)
from bayesgui.topics.cross_entropy.evaluate import EVALUATE
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

CURVE = Mode("curve", "One input", curve.solve, fit.ONE_INPUT)
# Its results are regions for over two classes; else curves for one term, and maps for more.
MAP: Mode[CrossEntropySpec, Any] = Mode(
    "map", "Several inputs", probability_map.solve, fit.several_inputs, regions.hold_axes
)
CONSTANT = Mode("constant", "Constant", constant.solve, constant.NEEDS)
DESCENT = Mode("descent", "Descent", descent.solve, fit.ONE_INPUT)


def _on_table_chosen(spec: CrossEntropySpec, table: Table) -> CrossEntropySpec:
    """Start afresh, in the mode that uses all the inputs, or stay in a descent or a test."""
    fresh = CrossEntropySpec(
        table=spec.table, testing=spec.testing, unit=spec.unit, squared=spec.squared
    )
    kinds = [column.kind for column in defaults.inputs_of(table, fresh.data, logistic.NEEDS)[0]]
    if DESCENT.active(spec) and "number" in kinds:
        return replace(fresh, mode=DESCENT.key)
    if EVALUATE.active(spec) and kinds:
        return replace(fresh, mode=EVALUATE.key)
    label = defaults.label_of(table, fresh.data, logistic.NEEDS)
    if kinds == ["number"] and label and levels.count(label, 2):
        return replace(fresh, mode=CURVE.key)
    if len(kinds) > 1 and "number" not in kinds:  # a map of two 0/1 terms is a few dots
        fresh = replace(fresh, show="coefficients")
    return facing(replace(fresh, mode=MAP.key if kinds else CONSTANT.key), table)


def facing(spec: CrossEntropySpec, table: Table) -> CrossEntropySpec:
    """Turn a map of two classes to the numbers that part them best."""
    label = defaults.label_of(table, spec.data, logistic.NEEDS)
    kinds = [column.kind for column in defaults.inputs_of(table, spec.data, logistic.NEEDS)[0]]
    if kinds.count("number") > 2 and label and levels.count(label, 2):
        across, up = telling.axes_of(table, spec.data, logistic.NEEDS)
        return replace(spec, across=across, up=up)
    return spec


def _restarted(spec: CrossEntropySpec, _: Table) -> CrossEntropySpec:
    """Drop the user's curve and the descent's steps, which mean nothing in another problem."""
    return replace(spec, guess=None, step=0)


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(CURVE, MAP, CONSTANT, DESCENT, EVALUATE),
    presets=presets.PRESETS,
    on_table_chosen=_on_table_chosen,
    on_label_chosen=facing,
    on_mode_chosen=_restarted,
    on_data_selected=_restarted,
)
