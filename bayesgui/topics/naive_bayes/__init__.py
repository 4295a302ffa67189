"""The naive Bayes classifier."""

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Sheet, Topic
from bayesgui.topics import inputs
from bayesgui.topics.naive_bayes import data, presets, sheets
from bayesgui.topics.naive_bayes.evaluate import Evaluated, evaluate
from bayesgui.topics.naive_bayes.explain import explain
from bayesgui.topics.naive_bayes.regions import map_regions, plottable
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import NaiveResult, train


def solve(spec: NaiveSpec, table: Table) -> NaiveResult:
    modes = {"regions": map_regions, "explain": explain, "evaluate": evaluate}
    return modes[spec.mode](spec, train(spec, table))


def _on_table_chosen(spec: NaiveSpec, table: Table) -> NaiveSpec:
    """Smoothing goes back to the default, so that an example's lack of it cannot carry over."""
    label = inputs.label_column(table, "")
    columns = data.wanted(table, label.key if label else "", None)[0]
    no_axis = bool(columns) and not any(map(plottable, columns))
    mode = "evaluate" if no_axis and spec.mode == "regions" else spec.mode
    return NaiveSpec(table=spec.table, mode=mode, folds=spec.folds, seed=spec.seed, full=spec.full)


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    on_table_chosen=_on_table_chosen,
    presets=presets.PRESETS,
    sheets=(
        Sheet("predictions", sheets.predictions),
        Sheet("held-out predictions", sheets.held_out, lambda r: isinstance(r, Evaluated)),
        Sheet("counts", sheets.learnt),
    ),
    apply=sheets.apply,
)
