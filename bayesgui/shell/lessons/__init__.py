"""Making and opening lessons."""

from msgspec.structs import replace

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
        confirm, state = services.dialogs.confirm, services.document.state
        editor = LessonEditor(
            services.window, scenes, place, current, confirm, state, services.runner
        )

        def follow() -> None:
            """What is typed is in the document at once, so that it is saved and recovered."""
            kept = [i for i, s in enumerate(editor.scenes) if showing and _same_view(s, showing)]
            place = editor.place if editor.place in kept else next(iter(kept), None)
            model.set_scenes(text, tuple(editor.scenes), place)

        services.document.end_gesture()
        editor.changed.connect(follow)
        editor.rejected.connect(lambda: model.set_scenes(text, *before))
        follow()
        services.dialogs.run(editor)
        services.document.end_gesture()


def _same_view(one: Scene, other: Scene) -> bool:
    """A walk may have pinned the step of a run that went to its end."""
    return one.spec is other.spec or (
        one.walk and replace(one.spec, step=other.spec.step) == other.spec
    )
