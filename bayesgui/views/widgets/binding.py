"""What ties a control to a part of the spec."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

S = TypeVar("S")
V = TypeVar("V")


class Binding(Struct, Generic[S, V], frozen=True):
    read: Callable[[S], V]
    write: Callable[[S, V], S]  # the spec with the new value; may raise InputError


def field(read: Callable[[S], V], then: Callable[[S], S] = lambda spec: spec) -> Binding[S, V]:
    """Bind the field that `read` names, as in `lambda spec: spec.coins.tosses`.

    The type checker sees the name and the type. `then` makes the rest of the changed spec fit.
    """
    path: list[str] = []
    recorder: Any = _Recorder(path)
    read(recorder)
    return Binding(read, lambda spec, value: then(_written(spec, path, value)))


class _Recorder:
    def __init__(self, path: list[str]) -> None:
        self.__dict__["_path"] = path

    def __getattr__(self, name: str) -> "_Recorder":
        self._path.append(name)  # type: ignore[operator]
        return self


def _written(whole: Any, path: list[str], value: object) -> Any:
    name, *rest = path
    return replace(whole, **{name: _written(getattr(whole, name), rest, value) if rest else value})
