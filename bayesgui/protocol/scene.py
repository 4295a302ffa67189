"""A scene of a lesson: a tab in an exact state, with a note that unfolds a beat at a time."""

import dataclasses
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import Guess, Pose
from bayesgui.protocol.topic import END, Index, Spec

# What the main plot shows while the answer is hidden: an earlier step, only the data, or the fit.
Asking = Index | Literal["data"] | None

MOST_ASKED = 12
PERCENTS = (0.0001, 50)

_RULE = re.compile(r"^ *---+ *(?:step +(\d{1,9}) *)?$", re.MULTILINE)
_BOARD = re.compile(r"^ *\+\+\+ *$", re.MULTILINE)
_SINGLE_STEPS = 6  # of a walk, which then doubles its stride


class Passage(Struct, frozen=True):
    text: str  # Markdown with $LaTeX$, and placeholders for the report of `spec`
    spec: Spec


class Beat(Struct, frozen=True):
    """What is on show between two presses of Page Down."""

    spec: Spec
    passages: tuple[Passage, ...]  # of the note: the new one, perhaps after the one it answers
    pose: Pose


class Bookmark(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a document was left."""

    place: Index | None = None  # of the scene on show
    beat: Index = 0
    hidden: bool = False


class Exercise(Struct, frozen=True, forbid_unknown_fields=True):
    """The answers that a student is asked for, by the names that a note would give them."""

    answers: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_ASKED)]
    percent: Annotated[float, Meta(ge=PERCENTS[0], le=PERCENTS[1])] = 1.0  # a number may be out by


class _Part(Struct, frozen=True):
    text: str
    board: str | None  # None without a line of +++
    step: int | None


@dataclass(frozen=True)
class Scene:
    """Lines of `---` cut the note into parts: the question, its answer, and any that follow.

    A part under `--- step 2` is shown at that step, on the way to the answer. Within a part, what
    follows a line of `+++` is added to the board beside the plot. A scene whose first part has that
    line explains, and asks nothing.
    """

    title: str
    topic: str
    spec: Spec
    note: str
    table: Table | None = None  # as it was then, whatever has become of it; None for a sample
    asking: Asking = None
    walk: bool = False  # through the run's steps, between the question and the answer
    guess: Guess | None = None
    after: Spec | None = None  # for a last part that follows the answer; of `table`, if any
    exercise: Exercise | None = None

    @property
    def question(self) -> str:
        return self._parts[0].text

    @property
    def answer(self) -> str:
        return next((part.text for part in self._parts[1:] if part.step is None), "")

    @property
    def in_print(self) -> "Scene":
        return dataclasses.replace(self, note=placeholders.in_print(self.note))

    @property
    def on_samples(self) -> tuple[Spec, ...]:
        """Return the specs that read a sample: none, if the scene has a table of its own."""
        return () if self.table else tuple(filter(None, (self.spec, self.after)))

    @property
    def asks(self) -> bool:
        return self._parts[0].board is None and len(self._parts) > 1

    @property
    def walks(self) -> bool:
        return bool(self._steps)

    @property
    def answered(self) -> int:
        """Return the beat that gives the answer, with the tab as it was saved."""
        return min(1 + len(self._steps), len(self.beats) - 1) if self.asks else 0

    @cached_property
    def beats(self) -> tuple[Beat, ...]:
        first, *others = self._parts
        explains, asking = first.board is not None, self.asking
        hidden = self.asks or (explains and asking == "data")
        start = self._at(asking) if others and isinstance(asking, int) else self.spec
        question, board = Passage(first.text, start), first.board or ""
        pose = Pose(hidden, self.asking == "data", guess=self.guess, board=board)
        beats, pose = [Beat(start, (question,), pose)], replace(pose, hidden=False)
        for part in self._steps:
            spec, board = self._at(part.step or 0), _added(board, part)
            said = Passage(part.text, spec) if part.text else question
            beats.append(Beat(spec, (said,), replace(pose, board=board)))
        before, rest = question, [part for part in others if part.step is None]
        for index, part in enumerate(rest):
            spec = self.after if self.after and 0 < index == len(rest) - 1 else self.spec
            said, board = Passage(part.text, spec), _added(board, part)
            passages = (before, said) if self.asks else (said,)
            pose = replace(pose, judged=not index, board=board, controls=self.asks and index > 0)
            beats.append(Beat(spec, passages, pose))
            before, pose = said, replace(pose, guess=None)
        return tuple(beats)

    @cached_property
    def _parts(self) -> list[_Part]:
        pieces, parts = [None, *_RULE.split(self.note)], list[_Part]()
        for step, piece in zip(pieces[::2], pieces[1::2], strict=True):
            text, *boards = (each.strip() for each in _BOARD.split(piece or "", 1))
            board = next(iter(boards), None)
            if text or board or step or not parts:
                parts.append(_Part(text, board, int(step) if step else None))
        return parts

    @cached_property
    def _steps(self) -> list[_Part]:
        """Return the stops on the way to the answer: those that the note names, or a walk's."""
        named = [part for part in self._parts if part.step is not None]
        if named or not (self.walk and self.asks) or self.spec.step == END:
            return named
        first = self.asking if isinstance(self.asking, int) else 0
        strides = (n if n <= _SINGLE_STEPS else 2 ** (n - 4) for n in count(1))
        steps = takewhile(lambda step: step < self.spec.step, (first + n for n in strides))
        return [_Part("", None, step) for step in steps]

    def _at(self, step: int) -> Spec:
        return self.spec.back_at(step)


def _added(board: str, part: _Part) -> str:
    return f"{board}\n\n{part.board or ''}".strip()
