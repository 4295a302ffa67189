"""Writing files so that a failure never damages what was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bayesgui.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only once all of them are on disk."""
    target = path.resolve()
    draft = target.with_name(f".bayesgui-{secrets.token_hex(6)}.part")
    try:
        stream = draft.open("xb")
        try:
            with stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path.name} could not be written: {reason(error)}.") from error


def reason(error: OSError) -> str:
    """The system's explanation, fit for the end of a sentence."""
    return (error.strerror or str(error)).lower()
