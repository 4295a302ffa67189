"""EM for Gaussian mixtures, and for two coins."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Mode, Topic
from bayesgui.topics.em import coins, fit, presets, result
from bayesgui.topics.em.spec import EmSpec, go_to, reset_run, restarted, unlocked


def _keep_start(spec: EmSpec, shown: result.EmResult | None) -> EmSpec:
    """Keep the start, so that the fit follows an edit of the table rather than beginning anew.

    Scores that were stored belong to the rows as they were, and go.
    """
    start = shown.start if shown else None
    return replace(spec, sweep=None, earlier=None, placement=spec.placement or start)


GAUSSIANS = Mode("gaussians", "Gaussian mixture", result.solve, fit.needs, _keep_start)
COINS = Mode[EmSpec, coins.CoinsResult](
    "coins", "Two coins", coins.solve, before_table_edit=lambda spec, _: replace(spec, sweep=None)
)


def _on_mode_chosen(spec: EmSpec, _: Table) -> EmSpec:
    if GAUSSIANS.active(spec) and not spec.table:
        return replace(presets.OPENING, coins=spec.coins)
    return reset_run(spec, row=None, preset="")


def _on_table_chosen(spec: EmSpec, _: Table) -> EmSpec:
    """Start afresh and unlocked: a sigma that suited one table's units would spoil another's."""
    blank = {"across": "", "up": "", "row": None, "against": "", "sweep": None}
    return restarted(unlocked(spec), mode=GAUSSIANS.key, **blank)


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(GAUSSIANS, COINS),
    presets=presets.PRESETS,
    on_table_chosen=_on_table_chosen,
    on_mode_chosen=_on_mode_chosen,
    on_data_selected=lambda spec, _: restarted(spec),
    go_to=go_to,
)
