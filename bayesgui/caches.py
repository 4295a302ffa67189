"""Remembered answers that may hold a table's worth of memory, and can all be let go at once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_clearers: list[Callable[[], None]] = []


def remembered(answers: int = 1) -> Callable[[F], F]:
    """Make a pure function remember its last few answers."""

    def decorate(function: F) -> F:
        cached = lru_cache(answers)(function)
        _clearers.append(cached.cache_clear)
        return cast(F, cached)

    return decorate


def clear() -> None:
    for clearer in _clearers:
        clearer()
