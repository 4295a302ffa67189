"""Turning whatever a library raises on a damaged file into one sentence."""

from collections.abc import Iterator
from contextlib import contextmanager

from bayesgui import progress
from bayesgui.errors import InputError


@contextmanager
def refusing(sentence: str) -> Iterator[None]:
    """The readers written in C and Rust raise errors of no fixed class, and Rust's also panic."""
    try:
        yield
    except (progress.Cancelled, InputError, MemoryError):
        raise
    except BaseException as error:
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise InputError(sentence) from error
        raise
