"""The choices that exports offer. It imports no Qt, so that the command can parse them."""

import locale
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bayesgui.writers.blocks import Paper

if TYPE_CHECKING:
    from bayesgui.views.plots.layer import Aid

Edition = Literal["handout", "key", "slides"]

EDITIONS: dict[Edition, str] = {
    "handout": "A handout: questions, with room to answer",
    "key": "A key: answers and worked solutions",
    "slides": "Slides: a page per question, step and answer",
}
PAPERS: dict[Paper, str] = {"a4": "A4", "letter": "US Letter"}
LECTURE = "Bayesian learning"  # the built-in lesson's title
AIDS: "dict[Aid, str]" = {
    "hints": "Hints for the mouse",
    "controls": "Buttons and controls",
    "handles": "Handles",
    "selections": "Selections",
    "trails": "Trails",
}


@dataclass(frozen=True)
class Style:
    """What a figure shows besides its plots."""

    title: str | None = None  # None for the plot's own, and "" for none
    legend: bool = True
    kept: "frozenset[Aid]" = frozenset()

    @property
    def omitted(self) -> "frozenset[Aid]":
        return frozenset(AIDS) - self.kept


PRINT = Style()


def usual_paper() -> Paper:
    """Return the paper of the user's country."""
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_PAPER", "LANG"))
    region = next(filter(None, named), locale.getlocale()[0] or "").partition(".")[0]
    american = ("_US", "_CA", "_MX", "_United States", "_Canada", "_Mexico")
    return "letter" if region.endswith(american) else "a4"
