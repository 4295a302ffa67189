"""The built-in lecture in each edition and format, and a class's homework."""

import tempfile
from pathlib import Path

from tests.benchmarks.harness import Row, application, once

TEN = "one-test map-and-ml boundaries ml-line bits two-trees three-rules smoothing e-step m-step"


def run():
    application()
    from bayesgui import catalogue
    from bayesgui.documents.document import Document
    from bayesgui.models.runner import Runner
    from bayesgui.shell.exercises.handing_out import HomeworkJob
    from bayesgui.shell.export.lesson import LessonJob
    from bayesgui.views import theme
    from tests.exercises.kinds import all_kinds

    theme.apply(theme.LIGHT)
    lecture, runner = Document(scenes=catalogue.lecture()), Runner(synchronous=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("handout.pdf", "key.pdf", "slides.pdf", "key.md", "key.tex"):
            path = Path(folder, name)
            job = LessonJob(lecture, path.stem, "Lecture", path, runner)
            yield Row(f"the built-in lecture as {name}", once(job.write))
        kinds = [all_kinds()[key] for key in TEN.split()]
        for name, key in (("a.pdf", "k.pdf"), ("a.tex", "k.tex"), ("a.xml", None)):
            paths = Path(folder, name), key and Path(folder, key)
            job = HomeworkJob("Homework", kinds, 100, 1, *paths, "a4", lecture, lambda: runner)
            yield Row(f"100 variants of ten questions as {name}, key {key}", once(job.write))
