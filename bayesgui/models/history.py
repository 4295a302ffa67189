"""The steps that can be undone. States are immutable, so a step is the state that it led to."""

from dataclasses import dataclass

from bayesgui.documents.document import Document


@dataclass(frozen=True)
class _Step:
    text: str
    state: Document


class History:
    """A gesture is a run of edits, such as the pieces of a drag, that are undone together."""

    def __init__(self, state: Document) -> None:
        self._steps = [_Step("", state)]
        self.place = 0  # how many steps are done
        self.gesture = ""  # the text of the last step, while more may join it
        self._undone: list[_Step] = []  # what could be redone before that step

    def __len__(self) -> int:
        return len(self._steps) - 1

    @property
    def state(self) -> Document:
        return self._steps[self.place].state

    @property
    def undo_text(self) -> str:
        return self._steps[self.place].text

    @property
    def redo_text(self) -> str:
        return self._steps[self.place + 1].text if self.place < len(self) else ""

    def push(self, text: str, state: Document, merge: bool) -> None:
        """Add a step or, with `merge`, join the gesture of the same text if one is going on."""
        joining = merge and text == self.gesture
        if joining:
            self.place -= 1
        else:
            self._undone = self._steps[self.place + 1 :] if merge else []
        del self._steps[self.place + 1 :]
        if joining and state == self.state:  # it has come back to where it began
            self._steps += self._undone
            self.gesture = ""
        else:
            self._steps.append(_Step(text, state))
            self.place, self.gesture = self.place + 1, text if merge else ""

    def go_to(self, place: int) -> None:
        self.place, self.gesture = min(max(place, 0), len(self)), ""
