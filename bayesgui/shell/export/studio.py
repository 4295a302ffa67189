"""A lesson's pictures, each drawn on an unseen tab only when its file or page is written."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from bayesgui.documents.document import Document
from bayesgui.models.runner import Runner
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import AnyResult
from bayesgui.shell.export import figures, jobs
from bayesgui.shell.export.stage import Part, Stage
from bayesgui.shell.export.style import Style
from bayesgui.views import theme
from bayesgui.writers.blocks import Picture

_STYLE = Style(kept=frozenset(("selections", "trails")))  # which a note may point to
_DENSITY = 2  # of an image's pixels


@dataclass(frozen=True)
class Framing:
    part: Part
    width: int  # in the window's pixels, which sets how large the type looks
    height: int
    share: float = 1.0  # of a page's width


ASKED = Framing("plots", 630, 300, 0.82)


class Studio:
    """Call it from the work's thread, and close it. Its pictures are always light."""

    def __init__(self, document: Document, runner: Runner) -> None:
        self._document, self.runner = document, runner
        self._stages: dict[str, Stage] = {}

    def picture(self, scene: Scene, result: AnyResult, pose: Pose, framing: Framing) -> Picture:
        shot = _Shot(self, scene, result, pose, framing)
        return Picture(scene.title, framing.width / framing.height, shot, framing.share)

    def has_plot(self, scene: Scene, result: AnyResult, pose: Pose) -> bool:
        """Say whether the pose leaves anything to draw."""

        def look() -> bool:
            with theme.using(theme.LIGHT):
                return bool(self.staged(scene, result, pose).tab.plots())

        return self.runner.on_gui(look)

    def staged(self, scene: Scene, result: AnyResult, pose: Pose) -> Stage:
        """Return the topic's stage with the result on it. Call it on the GUI thread."""
        document = self._document.at_scene(scene, result.spec)
        if scene.topic not in self._stages:
            self._stages[scene.topic] = Stage(document, scene.topic, _STYLE)
            if theme.of_window() != theme.LIGHT:
                theme.dress(self._stages[scene.topic].tab, theme.LIGHT)
        self._stages[scene.topic].show(result, pose, document)
        return self._stages[scene.topic]

    def close(self) -> None:
        def close() -> None:
            for stage in self._stages.values():
                stage.close()

        self.runner.later(close)


@dataclass(frozen=True)
class _Shot:
    studio: Studio
    scene: Scene
    result: AnyResult
    pose: Pose
    framing: Framing

    def paint(self, painter: QPainter, width: float) -> None:
        self._figure().paint(painter, width, vector=True)

    def encoded(self, ending: str) -> bytes:
        drawn = self.studio.runner.on_gui(partial(self._rendered, ending))
        return figures.png(drawn) if isinstance(drawn, QImage) else drawn

    def _rendered(self, ending: str) -> bytes | QImage:
        size = QSize(self.framing.width, self.framing.height) * _DENSITY
        with theme.using(theme.LIGHT):
            return jobs.render(self._figure(), size, Path(f"figure{ending}"))

    def _figure(self) -> figures.Figure:
        stage, framing = self.studio.staged(self.scene, self.result, self.pose), self.framing
        part = stage.isolate(framing.part, QSize(framing.width, framing.height))
        return figures.of_part(stage.tab, part, self.scene.title, _STYLE)
