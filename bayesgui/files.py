"""Telling files apart, and writing them so that a failure never damages what was there."""

import os
import shutil
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bayesgui.errors import InputError

# What tells one state of a file from another: its inode, size and time of writing.
Stamp = tuple[int, int, int]

MANIFEST = "document.json"  # the member that makes a zip archive one of our documents
_DRAFTS = ".bayesgui-*.part"


@contextmanager
def replacing(path: Path, expected: Stamp | None = None) -> Iterator[BinaryIO]:
    """Give a stream whose bytes take the place of `path` only once all of them are on disk.

    With `expected`, a file that has changed meanwhile is left as it is.
    """
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"{path.name} could not be written: it is not an ordinary file.")
        remove_drafts(target.parent)
        draft = target.with_name(_DRAFTS.replace("*", os.urandom(6).hex()))
        with ExitStack() as tidying:
            with suppress(OSError):  # some file systems have no locks
                tidying.enter_context(_locked(target.parent, alone=False))
            with draft.open("xb") as stream:
                tidying.callback(draft.unlink, missing_ok=True)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if expected and stamp(target) not in (expected, None):
                raise InputError(
                    f"{path.name} was changed by another window or program during the save, so it "
                    "was left as it is. Save again."
                )
            if target.exists():
                shutil.copymode(target, draft)
                if sys.platform == "win32":  # which replaces no read-only file
                    target.chmod(stat.S_IWRITE)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path.name} could not be written: {reason(error)}.") from error


def remove_drafts(folder: Path) -> None:
    """Remove what writers that were killed have left, unless another is at work in the folder."""
    with suppress(OSError), _locked(folder, alone=True):
        for draft in folder.glob(_DRAFTS):
            with suppress(OSError):
                draft.unlink()


def is_read_only(path: Path) -> bool:
    """Say whether the file is marked so, even to a user who may write anywhere."""
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except OSError:
        return False


def is_document(file: Path | BinaryIO) -> bool:
    """Say whether the file is a bayesgui document, whatever its name."""
    if isinstance(file, Path) and not file.is_file():
        return False
    try:
        with zipfile.ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return False


def stamp(path: Path) -> Stamp | None:
    """Return the file's stamp, or None if there is no such file."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def reason(error: OSError) -> str:
    """Return the system's explanation, fit for the end of a sentence."""
    return (error.strerror or str(error)).lower()


@contextmanager
def _locked(folder: Path, alone: bool) -> Iterator[None]:
    """Hold the folder's lock, which writers share. A process that dies lets go of it."""
    if sys.platform == "win32":  # where a draft that is open cannot be removed anyway
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
