"""Where a command's answers go: the standard streams, and files that it must not destroy."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from bayesgui import files
from bayesgui.errors import InputError


def use_unicode() -> None:
    """Have pipes and files take UTF-8 on Windows, where a code page lacks most scripts."""
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)


def write(data: bytes) -> None:
    """Write to standard output. A reader that has gone, as `head` goes, is no error."""
    windows = sys.platform == "win32"
    if sys.stdout is None:
        if windows:  # started without a console, so only the command's files are wanted
            return
        raise InputError("The answer could not be written: standard output is closed.")
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit tries again
        if not (isinstance(error, BrokenPipeError) or (windows and error.errno == errno.EINVAL)):
            raise InputError(f"The answer could not be written: {files.reason(error)}.") from error


def write_text(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    write(text.replace("\n", os.linesep).encode(encoding, "replace"))


def tell(sentences: Iterable[str]) -> None:
    """Write to standard error, if there is one."""
    for sentence in sentences if sys.stderr else ():
        with suppress(OSError):
            print(sentence, file=sys.stderr)


def check_replaceable(output: Path | None, inputs: Iterable[Path | None], force: bool) -> None:
    """Refuse, before any work is done, to replace what a rerun could not give back."""
    if output is None or force or not output.is_file():
        return
    if any(files.same_file(output, each) for each in inputs if each):
        why = "is this command's own input"
    elif files.is_read_only(output):
        why = "is read-only"
    elif not (why := _holding(output)):
        return
    raise InputError(f"{output.name} {why}. Choose another name, or add --force to replace it.")


def _holding(path: Path) -> str:
    from bayesgui.documents import storage

    if not path.stat().st_size or not (
        path.suffix.lower() == storage.SUFFIX or files.is_document(path)
    ):
        return ""
    try:
        saved = storage.load(path)
    except InputError:
        return "is not an earlier output that this bayesgui can read"
    if saved.document.scenes:
        return "holds a lesson"
    return "" if saved.author == "command" else "may hold work saved from the window"
