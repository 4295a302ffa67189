"""Where the user is in the document's lesson, and whether the answers are showing."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from bayesgui.models.document import DocumentModel
from bayesgui.protocol.scene import Scene


class LessonModel(QObject):
    changed = Signal()
    turned = Signal(str)  # to this topic's tab

    def __init__(self, document: DocumentModel) -> None:
        super().__init__(document)
        self._document = document
        self.place: int | None = None
        self.hidden = False
        self._seen: tuple[Scene, ...] = ()
        document.changed.connect(self._follow)
        document.replaced.connect(self._begin)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._document.state.scenes

    @property
    def scene(self) -> Scene | None:
        return (
            self.scenes[self.place]
            if self.place is not None and self.place < len(self.scenes)
            else None
        )

    @property
    def covered(self) -> bool:
        """Whether the main plot is hidden along with the answers."""
        return self.hidden and self.scene is not None and self.scene.asking == "covered"

    def go_to(self, place: int, ask: bool = True) -> None:
        """Put a scene's tab as it was saved. With `ask`, an answer starts out hidden."""
        if not 0 <= place < len(self.scenes):
            return
        scene, document = self.scenes[place], self._document
        self.place, self.hidden = place, ask and bool(scene.answer)
        document.browse("Show scene", document.state.at_scene(scene, asking=self.hidden))
        self.turned.emit(scene.topic)
        self.changed.emit()

    def next(self) -> None:
        """As slides build: the answer first, if one is hidden, and then the next scene."""
        if self.hidden:
            self.switch_answers()
        else:
            self.go_to(0 if self.place is None else self.place + 1)

    def previous(self) -> None:
        self.go_to((self.place or 0) - 1, ask=False)

    def restore(self) -> None:
        if self.place is not None:
            self.go_to(self.place, ask=self.hidden)

    def switch_answers(self) -> None:
        scene, document = self.scene, self._document
        untouched = scene and document.state == document.state.at_scene(scene, self.hidden)
        if scene and untouched:
            document.browse("Show scene", document.state.at_scene(scene, not self.hidden))
        self.hidden = not self.hidden
        self.changed.emit()

    def set_scenes(self, text: str, scenes: tuple[Scene, ...], place: int | None) -> None:
        """Changes of the same `text` are one undo step, until the gesture is ended."""
        if scenes != self.scenes:
            self.place = place
            self._document.commit(text, replace(self._document.state, scenes=scenes), True)

    def _begin(self) -> None:
        self.place, self.hidden = None, False
        self.changed.emit()

    def _follow(self) -> None:
        if self.scenes is not self._seen:
            self._seen = self.scenes
            if self.scene is None:
                self.place = None
            self.changed.emit()
