"""Writing a worked solution in the format that its file's name asks for."""

from collections.abc import Iterable
from pathlib import Path

from bayesgui.files import replacing
from bayesgui.writers.blocks import Block
from bayesgui.writers.latex import as_latex
from bayesgui.writers.markdown import as_markdown

FORMATS = {".md": "Markdown", ".tex": "LaTeX"}


def write_blocks(blocks: Iterable[Block], path: Path) -> None:
    text = as_latex(blocks) if path.suffix.lower() == ".tex" else as_markdown(blocks)
    with replacing(path) as stream:
        stream.write(text.encode())
