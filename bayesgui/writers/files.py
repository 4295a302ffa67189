"""Writing blocks as Markdown or LaTeX, with their pictures in a folder beside the file."""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from bayesgui import progress
from bayesgui.errors import InputError
from bayesgui.files import replacing
from bayesgui.writers.blocks import Block, Paper, picture_files
from bayesgui.writers.latex import as_latex, engine_notes
from bayesgui.writers.markdown import as_markdown

FORMATS = {".md": "Markdown", ".tex": "LaTeX"}


def write_blocks(blocks: Sequence[Block], path: Path, paper: Paper = "a4") -> list[str]:
    """Write the format that the name asks for, and return what the user must know about it.

    Nothing is touched until every picture is drawn.
    """
    with writing(blocks, path, paper) as notes:
        return notes


@contextmanager
def writing(blocks: Sequence[Block], path: Path, paper: Paper) -> Iterator[list[str]]:
    """Make ready what `write_blocks` writes, and put it in place if the block ends well."""
    latex = path.suffix.lower() == ".tex"
    folder = re.sub(r"[^\w-]+", "-", path.stem) + "-figures"
    ending = ".pdf" if latex else ".png"
    files, drawn = picture_files(blocks, folder, ending), {}
    for done, (picture, name) in enumerate(files.items()):
        progress.report("Drawing the figures", done / len(files))
        drawn[Path(name).name] = picture.drawing.encoded(ending)
    text = as_latex(blocks, files, paper) if latex else as_markdown(blocks, files)
    progress.check()
    with replacing(path) as stream:
        stream.write(text.encode())
        stream.flush()  # so that a full disk shows before any figure is replaced
        yield engine_notes(blocks) if latex else []
        if drawn:
            _fill(path.with_name(folder), drawn, ending)


def _fill(folder: Path, drawn: Mapping[str, bytes], ending: str) -> None:
    """Put these figures in place of an earlier export's, and leave any other file alone."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"The figures could not be written: {folder.name} is not a folder.")
    beside = folder if folder.exists() else folder.parent
    with tempfile.TemporaryDirectory(prefix=".bayesgui-", dir=beside) as drafts:
        for name, data in drawn.items():
            Path(drafts, name).write_bytes(data)
        folder.mkdir(exist_ok=True)
        for name in drawn:
            Path(drafts, name).replace(folder / name)
    for earlier in folder.glob(f"figure-[0-9][0-9][0-9]{ending}"):
        if earlier.name not in drawn:
            earlier.unlink()
