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

        services, showing = (
            self._services,
            scenes[place] if text == "Add scene" else self._model.scene,
        )
        editor = LessonEditor(
            services.window,
            scenes,
            place,
            services.document.state.scene_of(services.tabs.name),
            services.dialogs.confirm,
        )
        if services.dialogs.run(editor):
            kept = [
                index
                for index, scene in enumerate(editor.scenes)
                if showing and scene.spec is showing.spec
            ]
            self._model.set_scenes(
                text,
                tuple(editor.scenes),
                editor.place if editor.place in kept else next(iter(kept), None),
            )
