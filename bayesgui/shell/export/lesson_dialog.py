"""Choosing what to make of a lesson."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from bayesgui import catalogue
from bayesgui.errors import InputError
from bayesgui.protocol.scene import Scene
from bayesgui.shell.export.style import EDITIONS, PAPERS
from bayesgui.shell.form_dialog import FormDialog
from bayesgui.views.widgets.inputs import Choice, typed_field
from bayesgui.writers.blocks import Paper


class LessonDialog(FormDialog):
    def __init__(
        self, parent: QWidget, title: str, scenes: Sequence[Scene], own: bool, paper: Paper
    ) -> None:
        """The `scenes` are the document's `own`, or else the built-in lecture's."""
        self.edition, self.topic, self.paper = Choice("Export"), Choice("Scenes"), Choice("Paper")
        self.edition.show_value(EDITIONS, "handout")
        whole = "The whole lesson" if own else "The whole built-in lecture"
        topics = {scene.topic: f"Only {catalogue.TITLES[scene.topic]}" for scene in scenes}
        self.topic.show_value({None: whole, **(topics if len(topics) > 1 else {})}, None)
        self.paper.show_value(PAPERS, paper)
        self.title = typed_field("Title", title)
        fields = self.edition, self.topic, self.title, self.paper
        super().__init__(parent, "Export the lesson", "Choose a file…", *fields)
        self.edition.chosen.connect(lambda edition: self.paper.setEnabled(edition != "slides"))

    def value(self) -> str:
        if not (title := self.title.text().strip()):
            raise InputError("Give the lesson a title, for its first page and the foot of each.")
        return title
