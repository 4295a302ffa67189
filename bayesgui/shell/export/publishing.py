"""Writing blocks in the format that a name asks for: PDF, Markdown or LaTeX."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bayesgui import progress, words
from bayesgui.files import replacing
from bayesgui.models.runner import Runner
from bayesgui.shell.export.pdf.lines import unprintable
from bayesgui.shell.export.pdf.pages import Pages
from bayesgui.shell.export.style import usual_paper
from bayesgui.writers import files
from bayesgui.writers.blocks import Block, Paper, Slide, texts

FORMATS = {".pdf": "PDF", **files.FORMATS}


def publish(
    title: str, blocks: Sequence[Block], path: Path, runner: Runner, paper: Paper | None = None
) -> list[str]:
    """Write any of `FORMATS` from any thread, and return what the user must know about the file.

    The pages are set on the GUI thread, a block at a time. `title` goes at the foot of each.
    """
    paper = paper or usual_paper()
    if path.suffix.lower() != ".pdf":
        return files.write_blocks(blocks, path, paper)
    data, notes = as_pdf(title, blocks, runner, paper)
    progress.check()
    with replacing(path) as stream:
        stream.write(data)
    return notes


def as_pdf(
    title: str,
    blocks: Sequence[Block],
    runner: Runner,
    paper: Paper,
    doing: str = "Setting the pages",
) -> tuple[bytes, list[str]]:
    """Return the PDF, and what the user must know about it."""
    slides = any(isinstance(block, Slide) for block in blocks)
    pages = runner.on_gui(partial(Pages, title, "screen" if slides else paper))
    try:
        for done, block in enumerate(blocks):
            progress.report(doing, done / len(blocks))
            runner.on_gui(partial(pages.add, block))
        data = runner.on_gui(pages.finish)
    finally:
        runner.later(pages.close)
    letters = {letter for block in blocks for text in texts(block) for letter in text}
    lacking = runner.on_gui(partial(unprintable, letters))
    if not lacking:
        return data, []
    return data, [
        f"No font on this computer has {words.listed(lacking, 6)}, so the PDF shows boxes for "
        "them. Install one that does, such as Noto, and export again."
    ]
