"""The built-in lecture in each edition and format, and the PDF writer on a term's homework."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Row, application, once


def homework():
    """A hundred sheets of ten questions, each with its own text, table and formula."""
    from bayesgui.writers.blocks import Formula, Heading, NewPage, Note, Room, Rows, Together

    generator = np.random.default_rng(0)
    for sheet in range(100):
        yield from (NewPage(), Heading(f"Sheet {sheet + 1}", 1))
        for number in range(10):
            a, b, c = (f"{value:.3f}" for value in generator.random(3))
            cells = [["h", "prior", "likelihood"], *([f"h{n}", a, b] for n in range(5))]
            yield Together(
                [
                    Heading(f"Question {number + 1}", 3),
                    Note(f"A test finds **{a}** of the cases, and $P(h) = {b}$. " * 3),
                    Rows("Hypotheses", cells, [False, True, True]),
                    Formula((r"P(h \mid D)", rf"= \frac{{{a} \times {b}}}{{{c}}}")),
                    Room(4),
                ]
            )


def run():
    application()
    from bayesgui import catalogue
    from bayesgui.documents.document import Document
    from bayesgui.models.runner import Runner
    from bayesgui.shell.export.lesson import LessonJob
    from bayesgui.shell.export.publishing import publish
    from bayesgui.views import theme

    theme.apply(theme.LIGHT)
    lecture, runner = Document(scenes=catalogue.lecture()), Runner(synchronous=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("handout.pdf", "key.pdf", "slides.pdf", "key.md", "key.tex"):
            path = Path(folder, name)
            job = LessonJob(lecture, path.stem, "Lecture", path, runner)
            yield Row(f"the built-in lecture as {name}", once(job.write))
        write = partial(publish, "Homework", list(homework()), Path(folder, "a.pdf"), runner)
        yield Row("1,000 questions with tables and formulas as PDF", once(write))
