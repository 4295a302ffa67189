"""The naive Bayes classifier."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.datasets import defaults, telling
from bayesgui.evaluation.spec import KEY, TITLE
from bayesgui.learners.naive_bayes import NEEDS
from bayesgui.protocol.topic import Mode, Topic
from bayesgui.topics.naive_bayes import presets
from bayesgui.topics.naive_bayes.evaluate import evaluate
from bayesgui.topics.naive_bayes.explain import explain
from bayesgui.topics.naive_bayes.ranking import rank_inputs
from bayesgui.topics.naive_bayes.regions import map_regions, plottable
from bayesgui.topics.naive_bayes.spec import NaiveSpec

REGIONS = Mode("regions", "Decision regions", map_regions, NEEDS)
EXPLAIN = Mode("explain", "One prediction", explain, NEEDS)
RANKING = Mode("ranking", "Rank the inputs", rank_inputs, NEEDS)
EVALUATE = Mode(KEY, TITLE, evaluate, NEEDS)


def _on_table_chosen(spec: NaiveSpec, table: Table) -> NaiveSpec:
    """Put smoothing back to the default, so that an example's lack of it cannot carry over."""
    columns = defaults.inputs_of(table, spec.data, NEEDS)[0]
    no_axis = bool(columns) and not any(map(plottable, columns))
    mode = "evaluate" if no_axis and REGIONS.active(spec) else spec.mode
    fresh = NaiveSpec(table=spec.table, mode=mode, testing=spec.testing, full=spec.full)
    return _on_label_chosen(fresh, table)


def _on_label_chosen(spec: NaiveSpec, table: Table) -> NaiveSpec:
    """Forget typed priors, which were for the other label's classes, and turn to these."""
    across, up = telling.axes_of(table, spec.data, NEEDS)
    priors = "data" if spec.priors == "typed" else spec.priors
    return replace(spec, priors=priors, weights=(), across=across, up=up)


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(REGIONS, EXPLAIN, RANKING, EVALUATE),
    presets=presets.PRESETS,
    on_table_chosen=_on_table_chosen,
    on_label_chosen=_on_label_chosen,
)
