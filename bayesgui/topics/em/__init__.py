"""EM for mixtures, with no labels or with some, and for two coins."""

from msgspec.structs import replace

from bayesgui.data.samples import PREFIX
from bayesgui.data.table import Table
from bayesgui.datasets import defaults
from bayesgui.protocol.topic import Mode, Topic
from bayesgui.topics.em import coins, fit, presets, result
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.spec import EmSpec, go_to, reset_run, restarted, unlocked

_OF_ONE_TABLE = "across", "up", "row", "against", "sweep", "labels_shown", "covariance", "noise"


def _keep_start(spec: EmSpec, shown: FitResult | None) -> EmSpec:
    """Keep the start, so that the fit follows an edit of the table rather than beginning anew.

    Scores that were stored belong to the rows as they were, and go.
    """
    start = shown.start if shown else None
    return replace(spec, sweep=None, earlier=None, placement=spec.placement or start)


MIXTURE = Mode("gaussians", "Mixture", result.solve, fit.needs, _keep_start)
LABELS = Mode("labels", "Some labels", result.solve, fit.needs, _keep_start)
COINS = Mode[EmSpec, coins.CoinsResult](
    "coins", "Two coins", coins.solve, before_table_edit=lambda spec, _: replace(spec, sweep=None)
)


def _on_mode_chosen(spec: EmSpec, table: Table) -> EmSpec:
    example = not spec.table or spec.table.startswith(PREFIX)
    if LABELS.active(spec) and example and not defaults.suits(table, fit.needs(spec)):
        return replace(presets.HELPED, coins=spec.coins)
    if MIXTURE.active(spec) and not spec.table:
        return replace(presets.OPENING, coins=spec.coins)
    side = "accuracy" if LABELS.active(spec) else spec.side
    return reset_run(spec, row=None, preset="", side=side)


def _on_table_chosen(spec: EmSpec, _: Table) -> EmSpec:
    """Start afresh and unlocked: the model that suited one table would spoil another."""
    fresh = EmSpec()
    blank = {name: getattr(fresh, name) for name in _OF_ONE_TABLE}
    if spec.sweep or spec.start == "found":
        blank |= {"k": fresh.k, "side": fresh.side}
    return restarted(unlocked(spec), mode=(LABELS if LABELS.active(spec) else MIXTURE).key, **blank)


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(MIXTURE, LABELS, COINS),
    presets=presets.PRESETS,
    on_table_chosen=_on_table_chosen,
    on_mode_chosen=_on_mode_chosen,
    on_data_selected=lambda spec, _: restarted(spec),
    go_to=go_to,
)
