"""A student's work on one problem, and the tally of such work by kind."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from bayesgui.errors import InputError
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.marking import Mark, mark
from bayesgui.exercises.problem import Problem


class Attempt:
    def __init__(self, kind: Kind, problem: Problem) -> None:
        self.kind, self.problem = kind, problem
        self.marks: list[Mark | str | None] = [None] * len(problem.parts)  # or why it has none
        self.hints = 0
        self.begun = self.revealed = False

    @property
    def solved(self) -> bool:
        return all(isinstance(each, Mark) and each.right for each in self.marks)

    @property
    def over(self) -> bool:
        return self.solved or self.revealed

    @property
    def has_hint(self) -> bool:
        """The working's last line is never a hint, since it would leave nothing to do."""
        return not self.over and self.hints < len(self.problem.working) - 1

    @property
    def working(self) -> Sequence[str]:
        return self.problem.working[: None if self.over else self.hints]

    def hint(self) -> None:
        self.hints += self.has_hint
        self.begun = True

    def reveal(self, typed: Sequence[str]) -> None:
        """Give up. What has been typed is marked first, and may be right after all."""
        self.check(typed)
        self.begun = self.revealed = True

    def check(self, typed: Sequence[str]) -> None:
        """Mark each part that has been answered."""
        for at, (part, text) in enumerate(zip(self.problem.parts, typed, strict=True)):
            try:
                self.marks[at] = mark(part, text) if text.strip() else None
            except InputError as error:
                self.marks[at] = str(error)
        self.begun |= any(isinstance(each, Mark) for each in self.marks)


class Tally:
    """How many problems of each kind were begun, and how many solved without the solution."""

    def __init__(self, stored: str = "") -> None:
        self._counts: dict[str, tuple[int, int]] = {}
        with suppress(msgspec.DecodeError):
            self._counts = msgspec.json.decode(stored, type=dict[str, tuple[int, int]])

    def __bool__(self) -> bool:
        return bool(self._counts)

    @property
    def stored(self) -> str:
        return msgspec.json.encode(self._counts).decode()

    def of(self, kind: Kind) -> tuple[int, int]:
        return self._counts.get(_name(kind), (0, 0))

    def add(self, kind: Kind, begun: int, solved: int) -> None:
        before = self.of(kind)
        self._counts[_name(kind)] = before[0] + begun, before[1] + solved


def _name(kind: Kind) -> str:
    """A scene's key is only its place in some lesson, so it goes by its title."""
    return kind.key if kind.varies else f"{kind.topic}: {kind.title}"
