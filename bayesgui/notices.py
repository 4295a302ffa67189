"""Sentences that go with a result: inline in the window, on standard error, or as warnings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# data: rows or columns left out, or read in another way. match: about a second table's
# columns. score: how the predictions compare with its labels.
# fit: the model is degenerate, tied or doubtful. convergence: why a run stopped.
# teaching: about what is on screen, and so for the window alone.
Kind = Literal["data", "match", "score", "fit", "convergence", "teaching"]


@dataclass(frozen=True)
class Remedy:
    """One click that deals with a notice, by setting these fields of the spec."""

    text: str
    changes: Mapping[str, object] = field(hash=False)
    flag: str = ""  # a sentence on doing the same from the command line
    disables: tuple[int, ...] = ()  # rows of the table, which it first switches off


@dataclass(frozen=True)
class Notice:
    text: str
    kind: Kind = "fit"
    warning: bool = False
    advice: str = ""  # what to do about it in the window, which alone shows it
    remedy: Remedy | None = None
    alternative: Remedy | None = None  # offered beside the remedy
