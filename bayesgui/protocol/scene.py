"""A scene of a lesson: a tab in an exact state, with a note."""

import re
from dataclasses import dataclass
from typing import Literal

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Index, Spec

# What keeps the main plot from giving a hidden answer away: an earlier step, a cover, or nothing.
Asking = Index | Literal["covered"] | None

_RULE = re.compile(r"^ *---+ *$", re.MULTILINE)


@dataclass(frozen=True)
class Scene:
    title: str
    topic: str
    spec: Spec
    # Markdown with $LaTeX$. What follows a line of --- is the answer, which can be hidden.
    note: str
    table: Table | None = None  # as it was then, whatever has become of it; None for a sample
    asking: Asking = None

    @property
    def question(self) -> str:
        return _RULE.split(self.note, 1)[0].strip()

    @property
    def answer(self) -> str:
        return "".join(_RULE.split(self.note, 1)[1:]).strip()
