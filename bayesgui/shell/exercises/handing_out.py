"""Writing homework's files. Only a PDF, or a scene's figure, needs Qt."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bayesgui import progress
from bayesgui.documents.document import Document
from bayesgui.exercises import sheets
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.homework import Homework, set_homework
from bayesgui.exercises.moodle import as_moodle
from bayesgui.files import replacing
from bayesgui.writers import files
from bayesgui.writers.blocks import Block, Paper

if TYPE_CHECKING:
    from bayesgui.models.runner import Runner

KEY_FORMATS = {".pdf": "PDF", **files.FORMATS}
FORMATS = {
    **KEY_FORMATS,
    ".zip": "A PDF for each variant, zipped",
    ".xml": "Moodle question bank",
    ".json": "JSON",
}


@dataclass(frozen=True)
class HomeworkJob:
    title: str
    kinds: Sequence[Kind]
    count: int
    seed: int
    path: Path
    key: Path | None
    paper: Paper
    document: Document  # which holds the scenes among the kinds
    painter: Callable[[], "Runner"]  # called when Qt is first needed

    def write(self) -> list[str]:
        """Write from any thread, and return what the user must know.

        Nothing is replaced until both files are ready, so sheets never lie beside another's key.
        """
        homework = set_homework(self.title, self.kinds, self.count, self.seed)
        notes = [problem.caveat for problem in homework.variants[0] if problem.caveat]
        with self._pictures(homework) as pictures:
            made = {self.path: self._questions(homework, pictures, notes)}
            if self.key:
                key = sheets.key(homework)
                made[self.key] = self._set(key, self.key.suffix, notes, "Setting the key")
            progress.check()
            with progress.watched(progress.Watch()), ExitStack() as drafts:  # past cancelling
                for path, content in made.items():
                    if isinstance(content, bytes):
                        drafts.enter_context(replacing(path)).write(content)
                    else:
                        notes += drafts.enter_context(files.writing(content, path, self.paper))
        return list(dict.fromkeys(notes))

    def _questions(
        self, homework: Homework, pictures: sheets.Pictures, notes: list[str]
    ) -> bytes | list[Block]:
        match self.path.suffix.lower():
            case ".json":
                return sheets.as_json(homework)
            case ".xml":
                return as_moodle(homework, pictures)
            case ".zip":
                stream = io.BytesIO()
                with zipfile.ZipFile(stream, "w") as archive:
                    for number in range(1, self.count + 1):
                        doing = f"Setting sheet {number} of {self.count}"
                        sheet = self._pdf(sheets.sheets(homework, pictures, number), notes, doing)
                        archive.writestr(f"variant-{number:03}.pdf", sheet)
                return stream.getvalue()
            case ending:
                every = sheets.sheets(homework, pictures)
                return self._set(every, ending, notes, "Setting the sheets")

    def _set(
        self, blocks: Iterable[Block], ending: str, notes: list[str], doing: str
    ) -> bytes | list[Block]:
        return self._pdf(blocks, notes, doing) if ending.lower() == ".pdf" else list(blocks)

    def _pdf(self, blocks: Iterable[Block], notes: list[str], doing: str) -> bytes:
        runner = self.painter()
        from bayesgui.shell.export.publishing import as_pdf

        data, said = as_pdf(self.title, list(blocks), runner, self.paper, doing)
        notes += said
        return data

    @contextmanager
    def _pictures(self, homework: Homework) -> Iterator[sheets.Pictures]:
        """A built-in question prints all that it needs, but a scene's may point to its plot."""
        pairs = zip(homework.kinds, homework.variants[0], strict=True)
        scenes = [problem for kind, problem in pairs if not kind.varies]
        if not scenes or self.path.suffix.lower() == ".json":
            yield {}
            return
        runner = self.painter()
        from bayesgui.shell.export.studio import ASKED, Studio

        studio = Studio(self.document, runner)
        try:
            yield {
                each: studio.picture(each.scene, *each.plot, ASKED)
                for each in scenes
                if each.plot and studio.has_plot(each.scene, *each.plot)
            }
        finally:
            studio.close()
