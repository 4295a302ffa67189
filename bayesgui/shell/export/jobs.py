"""Each export as a piece of work for any thread, which hands its painting to the GUI's."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from bayesgui import catalogue, progress, words
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.files import replacing
from bayesgui.models.runner import Runner
from bayesgui.protocol.pose import SOLVED, Pose
from bayesgui.protocol.steps import Steps
from bayesgui.protocol.topic import Result
from bayesgui.shell.export import figures
from bayesgui.shell.export.solving import check_revealed
from bayesgui.shell.export.stage import Stage
from bayesgui.shell.export.style import PRINT, Style

if TYPE_CHECKING:
    from PIL.Image import Image


FIGURES = {".png": "PNG image", ".pdf": "PDF figure", ".svg": "SVG drawing"}
ANIMATIONS = {".gif": "Animated GIF", ".pdf": "PDF with a page per step"}

_MOST_FRAMES = 300
_FRAME_MS, _LAST_FRAME_MS = 600, 2500


@dataclass(frozen=True)
class Job:
    """`plot` is a plot's place among the tab's, or None for the whole tab."""

    document: Document
    topic: str
    path: Path
    runner: Runner
    size: QSize
    plot: int | None = None
    style: Style = PRINT

    @cached_property
    def pose(self) -> Pose:
        """Hidden answers stay hidden, under their question. It may have to solve."""
        pose = notes.pose_for_export(self.document, self.topic)
        return Pose(True, pose.bare, pose.question) if pose.hidden else SOLVED

    def figure(self) -> None:
        result, pose = self._solved(), self.pose
        with self._stage(moving=False) as stage:
            drawn = self.runner.on_gui(
                lambda: render(self._figure(stage, result, pose), self.size, self.path)
            )
        write(drawn, self.path)

    def animation(self) -> None:
        check_revealed(self.document)
        steps = self._steps(_MOST_FRAMES)
        if len(steps) < 2:
            raise InputError("This view has no steps to animate.")
        with self._stage(moving=True) as stage:
            drawn = (self._gif if self.path.suffix.lower() == ".gif" else self._pages)(stage, steps)
        write(drawn, self.path)

    def _solved(self) -> Result[Any]:
        spec = self.document.spec(self.topic)
        result: Result[Any] = catalogue.topic(self.topic).solve(
            spec, self.document.table(spec.table)
        )
        return result

    def _steps(self, most: int) -> Steps:
        spec = self.document.spec(self.topic)
        return Steps(catalogue.topic(self.topic), spec, self.document.table(spec.table), most)

    @contextmanager
    def _stage(self, moving: bool) -> Iterator[Stage]:
        def build() -> Stage:
            stage = Stage(self.document, self.topic, self.style, moving)
            stage.fit_tab(self.size)
            return stage

        stage = self.runner.on_gui(build)
        try:
            yield stage
        finally:
            self.runner.later(stage.close)

    def _figure(self, stage: Stage, result: Result[Any], pose: Pose = SOLVED) -> figures.Figure:
        stage.show(result, pose)
        plots = stage.tab.plots()
        if self.plot is None:
            return figures.of_part(
                stage.tab, stage.tab, self.style.title or catalogue.TITLES[self.topic], self.style
            )
        if self.plot >= len(plots):
            raise InputError(f"This tab has only {words.counted(len(plots), 'plot')}.")
        return figures.of_plot(plots[self.plot], self.size, self.style, pose.question)

    def _gif(self, stage: Stage, steps: Steps) -> bytes:
        def frame(result: Result[Any]) -> QImage:
            return figures.image(self._figure(stage, result), self.size)

        first, *others = (
            _paletted(self.runner.on_gui(partial(frame, result)))
            for result in steps.results("Drawing the frames")
        )
        stream = io.BytesIO()
        durations = [*[_FRAME_MS] * len(others), _LAST_FRAME_MS]
        first.save(
            stream,
            "GIF",
            save_all=True,
            append_images=others,
            duration=durations,
            loop=0,
            optimize=False,
        )
        return stream.getvalue()

    def _pages(self, stage: Stage, steps: Steps) -> bytes:
        started: list[figures.Pages] = []

        def add(result: Result[Any]) -> None:
            figure = self._figure(stage, result)
            if not started:
                started.append(figures.Pages(figure))
            started[0].add(figure)

        try:
            for result in steps.results("Drawing the pages"):
                self.runner.on_gui(partial(add, result))
            return self.runner.on_gui(started[0].finish)
        finally:
            self.runner.later(lambda: [pages.finish() for pages in started])


def render(figure: figures.Figure, size: QSize, path: Path) -> bytes | QImage:
    """Paint the figure in the format of `path`, leaving an image's slow encoding to `write`."""
    if path.suffix.lower() == ".png":
        return figures.image(figure, size)
    if path.suffix.lower() == ".svg":
        return figures.svg(figure)
    pages = figures.Pages(figure)
    pages.add(figure)
    return pages.finish()


def write(drawn: bytes | QImage, path: Path) -> None:
    progress.check()
    with replacing(path) as stream:
        stream.write(figures.png(drawn) if isinstance(drawn, QImage) else drawn)


def _paletted(picture: QImage) -> "Image":
    from PIL import Image

    size = picture.width(), picture.height()
    rgb = Image.frombytes("RGB", size, bytes(picture.constBits()), "raw", "BGRX")
    # The palette comes from a thinned copy, which is several times quicker and looks the same.
    colours = rgb.resize((size[0] // 2, size[1] // 2), Image.Resampling.NEAREST).quantize()
    return rgb.quantize(palette=colours, dither=Image.Dither.NONE)
