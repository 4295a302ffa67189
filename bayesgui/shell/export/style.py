"""What a figure shows besides its plots. It imports no Qt, so that the command can parse it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayesgui.views.plots.layer import Aid

AIDS: "dict[Aid, str]" = {
    "hints": "Hints for the mouse",
    "controls": "Buttons and controls",
    "handles": "Handles and selections",
    "trails": "Trails",
}


@dataclass(frozen=True)
class Style:
    title: str | None = None  # None for the plot's own, and "" for none
    legend: bool = True
    kept: "frozenset[Aid]" = frozenset()

    @property
    def omitted(self) -> "frozenset[Aid]":
        return frozenset(AIDS) - self.kept


PRINT = Style()
