"""Making and opening lessons."""

from bayesgui.catalogue import lecture
from bayesgui.documents.document import Document
from bayesgui.models.lesson import LessonModel
from bayesgui.protocol.scene import Scene
from bayesgui.shell.files import Files
from bayesgui.shell.services import Services


class Lessons:
    def __init__(self, services: Services, files: Files, model: LessonModel) -> None:
        self._services, self._files, self._model = services, files, model

    def open_lecture(self) -> None:
        def begin() -> None:
            self._files.begin(Document(scenes=lecture()))
            self._model.go_to(0)

        self._files.when_safe(begin)

    def add_scene(self) -> None:
        """After the scene on show; the editor then opens for its title and note."""
        model, services = self._model, self._services
        place = len(model.scenes) if model.place is None else model.place + 1
        scene = services.document.state.scene_of(services.tabs.name)
        self._edit("Add scene", (*model.scenes[:place], scene, *model.scenes[place:]), place)

    def edit(self) -> None:
        if self._model.scenes:
            self._edit("Edit lesson", self._model.scenes, self._model.place or 0)
        else:
            self.add_scene()

    def _edit(self, text: str, scenes: tuple[Scene, ...], place: int) -> None:
        from bayesgui.shell.lessons.editor import LessonEditor

        services, model = self._services, self._model
        before = model.scenes, model.place
        showing = scenes[place] if text == "Add scene" else model.scene
        current = services.document.state.scene_of(services.tabs.name)
        editor = LessonEditor(services.window, scenes, place, current, services.dialogs.confirm)

        def follow() -> None:
            """What is typed is in the document at once, so that it is saved and recovered."""
            kept = [i for i, s in enumerate(editor.scenes) if showing and s.spec is showing.spec]
            place = editor.place if editor.place in kept else next(iter(kept), None)
            model.set_scenes(text, tuple(editor.scenes), place)

        services.document.end_gesture()
        editor.changed.connect(follow)
        editor.rejected.connect(lambda: model.set_scenes(text, *before))
        follow()
        services.dialogs.run(editor)
        services.document.end_gesture()
