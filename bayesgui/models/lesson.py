"""Where the user is in the document's lesson, and whether the answers are showing."""

from dataclasses import replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from bayesgui.data.table import Table
from bayesgui.documents import notes
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.scene import Beat, Bookmark, Scene


class LessonModel(QObject):
    changed = Signal()
    turned = Signal(str)  # to this topic's tab

    def __init__(self, document: DocumentModel, runner: Runner) -> None:
        super().__init__(document)
        self._document, self._runner = document, runner
        self.note = ""  # what is on show of the scene's note, with its numbers in
        self._lent: Table | None = None  # to the document by `show_solved`, and not edited since
        self._seen: tuple[Scene, ...] = ()
        self._history = document.history  # which another document replaces
        document.changed.connect(self._follow)

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._document.state.scenes

    @property
    def place(self) -> int | None:
        return self._document.bookmark.place if self.scene else None

    @property
    def scene(self) -> Scene | None:
        return self._document.marked.scene

    @property
    def beat(self) -> int:
        return self._document.marked.beat

    @property
    def hidden(self) -> bool:
        return self._document.bookmark.hidden

    @property
    def reveals(self) -> bool:
        """Whether Page Down would bring back answers that are hidden."""
        scene = self.scene
        return self.hidden and (not scene or scene.asks or not scene.beats[self.beat].pose.hidden)

    @property
    def at_end(self) -> bool:
        last = len(self.scenes) - 1, len(self.scene.beats) - 1 if self.scene else 0
        return (self.place, self.beat) == last and not self.reveals

    def pose(self, topic: str) -> Pose:
        return self._document.marked.pose(topic)

    def go_to(self, place: int, ask: bool = True) -> None:
        """Put a scene's tab as it was saved. With `ask`, an answer starts out hidden."""
        if 0 <= place < len(self.scenes):
            self._show(place, 0 if ask else self.scenes[place].answered)

    def show_solved(self, scene: Scene) -> None:
        """Put a scene that is no part of the lesson on its tab, in place of the last such."""
        document = self._document
        state = document.state
        for key, table in state.own_tables().items():
            state = state.without_table(key) if table is self._lent else state
        shown = state.at_scene(scene)
        added = (table for key, table in shown.own_tables().items() if key not in state.tables)
        self._lent, document.bookmark = next(added, None), Bookmark()
        document.browse("Open the exercise", shown)
        self._tell()
        self.turned.emit(scene.topic)

    def next(self) -> None:
        """As slides build: the scene's next beat, and after its last, the next scene."""
        scene, place = self.scene, self.place
        if self.reveals and not (scene and scene.asks):
            self._hide(False)
        elif scene is None or place is None:
            self.go_to(0)
        elif self.beat + 1 < len(scene.beats):
            self._advance(scene, self.beat + 1)
        else:
            self.go_to(place + 1)

    def previous(self) -> None:
        """Go back a beat. A scene that is only a question and its answer counts as one."""
        scene, place = self.scene, self.place
        if scene and place is not None and self.beat and (len(scene.beats) > 2 or not scene.asks):
            self._show(place, self.beat - 1)
        elif place:
            self._show(place - 1, len(self.scenes[place - 1].beats) - 1)

    def restore(self) -> None:
        if self.place is not None:
            self._show(self.place, self.beat)

    def switch_answers(self) -> None:
        scene = self.scene
        if scene and scene.asks:
            self._advance(scene, scene.answered if self.hidden else 0)
        else:
            self._hide(not self.hidden)

    def set_scenes(self, text: str, scenes: tuple[Scene, ...], place: int | None) -> None:
        """Changes of the same `text` are one undo step, until the gesture is ended."""
        if scenes != self.scenes:
            beat = 0 if place is None or self.hidden else scenes[place].answered
            self._document.bookmark = Bookmark(place, beat, self.hidden)
            self._document.commit(text, replace(self._document.state, scenes=scenes), True)

    def _show(self, place: int, beat: int) -> None:
        scene, document = self.scenes[place], self._document
        shown = scene.beats[beat]
        document.bookmark = Bookmark(place, beat, shown.pose.hidden)
        document.browse("Show scene", document.state.at_scene(scene, shown.spec))
        self._tell()
        self.turned.emit(scene.topic)

    def _advance(self, scene: Scene, beat: int) -> None:
        """Go to another of the scene's beats. What the user has changed stays, where it can."""
        document, now, then = self._document, scene.beats[self.beat], scene.beats[beat]
        state = document.state
        if state == state.at_scene(scene, now.spec) or then.spec is scene.after:
            state = state.at_scene(scene, then.spec)
        elif scene.walks and now.spec != then.spec:  # a walk goes on with their problem
            walked = state.spec(scene.topic).back_at(then.spec.step)
            state = state.with_spec(scene.topic, walked)
        document.bookmark = Bookmark(self.place, beat, then.pose.hidden)
        if then.pose.hidden:  # before the step back, so that nothing is drawn in between
            self._tell()
        document.browse("Show scene", state)
        self._tell()

    def _hide(self, hidden: bool) -> None:
        self._document.bookmark = structs.replace(self._document.bookmark, hidden=hidden)
        self.changed.emit()

    def _tell(self) -> None:
        """Show the note at once, and its numbers when they have been worked out."""
        scene = self.scene
        self.note = ""
        self._runner.drop(self)
        if scene:
            self._fill(scene, scene.beats[self.beat])
        self.changed.emit()

    def _fill(self, scene: Scene, beat: Beat) -> None:
        def landed(note: str) -> None:
            self.note = note
            self.changed.emit()

        template = "\n\n".join(passage.text for passage in beat.passages)
        self.note = placeholders.filled(template, None)
        if self.note != template:
            work = partial(notes.told, self._document.state, scene, beat)
            self._runner.submit(self, "Working", work, landed, lambda _: None)

    def _follow(self) -> None:
        document = self._document
        if self.scenes is not self._seen or document.history is not self._history:
            self._seen, self._history = self.scenes, document.history
            if self.scene is None:
                document.bookmark = Bookmark(hidden=self.hidden)
            self._tell()
