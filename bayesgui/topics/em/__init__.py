"""EM for Gaussian mixtures, and for two coins."""

from typing import Any

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.protocol.topic import Sheet, Topic
from bayesgui.topics.em import coins, presets, result, sheets
from bayesgui.topics.em.result import EmResult
from bayesgui.topics.em.spec import EmSpec, Mode, go_to, restarted, rewound, unlocked
from bayesgui.topics.em.stepping import Stepped


def with_mode(spec: EmSpec, mode: Mode) -> EmSpec:
    if mode == "gaussians" and not spec.table:
        return replace(presets.OPENING, coins=spec.coins)
    return rewound(spec, mode=mode, row=None, preset="")


def _solve(spec: EmSpec, table: Table) -> Stepped[Any]:
    return coins.solve(spec) if spec.mode == "coins" else result.solve(spec, table)


def _on_table_chosen(spec: EmSpec, _: Table) -> EmSpec:
    """Locks go too: a sigma that suited one table's units would spoil another's fit."""
    blank = {"columns": None, "across": "", "up": "", "row": None, "label": "", "sweep": None}
    return restarted(unlocked(spec), mode="gaussians", **blank)


def _before_table_edit(spec: EmSpec, shown: Stepped[Any] | None) -> EmSpec:
    """Keep the start, so that the fit follows an edit of the table rather than beginning anew.

    Scores that were stored belong to the rows as they were, and go.
    """
    if spec.mode == "coins":
        return replace(spec, sweep=None)
    start = shown.start if isinstance(shown, EmResult) else None
    return replace(spec, sweep=None, earlier=None, placement=spec.placement or start)


def _apply(shown: Stepped[Any], other: Table) -> Table:
    if not isinstance(shown, EmResult):
        raise InputError("The coins have no columns to match in a file. Fit Gaussians first.")
    return sheets.applied(shown, other)


def _gaussian(shown: Stepped[Any]) -> bool:
    return isinstance(shown, EmResult)


def _holed(shown: Stepped[Any]) -> bool:
    return isinstance(shown, EmResult) and shown.fitted.data.gaps is not None


_SHEETS: tuple[Sheet[Any], ...] = (
    Sheet("memberships", sheets.memberships, _gaussian),
    Sheet("parameters", sheets.parameters, _gaussian),
    Sheet("filled-in table", sheets.filled, _holed),
    Sheet("responsibilities", sheets.coin_shares, lambda shown: shown.spec.mode == "coins"),
)

TOPIC = Topic(
    opening=presets.OPENING,
    solve=_solve,
    on_table_chosen=_on_table_chosen,
    presets=presets.PRESETS,
    go_to=go_to,
    before_table_edit=_before_table_edit,
    uses_table=lambda spec: spec.mode == "gaussians",
    sheets=_SHEETS,
    apply=_apply,
)
