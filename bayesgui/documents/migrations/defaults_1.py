"""The columns that version 1 chose where a spec named none. These rules never change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.documents.migrations import Plain

_YES = ("1", "yes", "y", "true", "+", "positive", "pass", "good", "success", "h", "head", "heads")


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    kind: str
    role: str
    declared: Sequence[str]
    values: NDArray[Any]

    @cached_property
    def distinct(self) -> NDArray[Any]:
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def count(self) -> int:
        return len(self.distinct if self.kind == "number" else self.declared)

    @property
    def levels(self) -> Sequence[str]:
        if self.kind != "number":
            return self.declared
        return [repr(value).removesuffix(".0") for value in self.distinct[:1001].tolist()]


Columns = Sequence[Column]


def bayes(spec: Plain, columns: Columns, _: NDArray[Any]) -> Plain:
    label, heads = _find(columns, spec.pop("column")), spec.pop("heads")
    known = label.levels if label else ()
    positive = heads if heads in known else _yes(known, 2) or "".join(known[:1])
    return _selection(label, positive, None)


def version_space(spec: Plain, columns: Columns, _: NDArray[Any]) -> Plain:
    def categorical(column: Column) -> bool:
        return column.kind != "text" and column.count <= (10 if column.kind == "number" else 1000)

    key, positive = spec.pop("label"), spec.pop("positive")
    label, inputs = _label(columns, key, categorical), spec.pop("columns")
    known = label.levels if label else ()
    if positive not in known and not (positive and label and label.key == key):
        positive = _yes(known, 50) or "".join(known[:1])
    if inputs is None:
        found = _inputs(columns, ("category", "number"), label)
        inputs = [column.key for column in list(filter(categorical, found)) or found]
    return _selection(label, positive, inputs)


def least_squares(spec: Plain, columns: Columns, _: NDArray[Any]) -> Plain:
    numeric = sorted((c for c in columns if c.kind == "number"), key=lambda c: c.role == "ignored")
    keys, x, y = [column.key for column in numeric], spec.pop("x"), spec.pop("y")
    if y not in keys:
        y = next((column.key for column in columns if column.role == "label"), y)
    free = (key for key in keys if key not in (x, y))
    first = x if x in keys else next(free, None)
    second = y if y in keys and y != x else next(free, "")
    return _selection(_find(columns, second), "", [first] if first else None)


def cross_entropy(spec: Plain, columns: Columns, _: NDArray[Any]) -> Plain:
    few = [c for c in reversed(columns) if 0 < c.count <= 200]
    others = [c for c in few if c.role != "ignored"]
    label = _find(columns, spec.pop("label")) or next(
        iter(
            [c for c in few if c.role == "label"]
            or [c for c in others if c.count == 2]
            or [c for c in others if c.kind == "category"]
        ),
        None,
    )
    known, positive, inputs = (
        label.levels if label else (),
        spec.pop("positive"),
        spec.pop("columns"),
    )
    if positive not in known:
        positive = _yes(known, 2) or "".join(known[-1:])
    usual = _inputs(columns, ("number",), label) or _inputs(columns, ("category",), label)
    if spec["mode"] != "map":
        across = _find(columns, spec["across"])
        inputs = [c.key for c in ([across] if across and across is not label else usual[:1])]
    return _selection(label, positive, [c.key for c in usual] if inputs is None else inputs)


def mdl(spec: Plain, columns: Columns, enabled: NDArray[Any]) -> Plain:
    def trusted(label: Column) -> bool:
        return label.kind != "number" or len(np.unique(label.values[:2000])) <= 20

    curve = least_squares(spec, columns, enabled)
    label, inputs = _label(columns, spec.pop("label"), trusted=trusted), spec.pop("columns")
    if inputs is None:
        inputs = [column.key for column in _inputs(columns, ("category", "number"), label)]
    return curve if spec["mode"] in ("experiment", "polynomial") else _selection(label, "", inputs)


def naive_bayes(spec: Plain, columns: Columns, enabled: NDArray[Any]) -> Plain:
    """Numbers were Gaussians whatever their values, and the curves were for the rarest class."""
    label, positive = _label(columns, spec.pop("label")), spec.pop("positive")
    if label and positive not in label.levels and 0 < label.count <= 1000:
        values = label.values[enabled]
        known = values[~np.isnan(values) if label.kind == "number" else values >= 0]
        codes = np.searchsorted(label.distinct, known) if label.kind == "number" else known
        sizes = np.bincount(codes, minlength=label.count)
        positive = label.levels[int(np.where(sizes > 0, sizes, np.inf).argmin())]
    inputs = spec.pop("columns")
    if inputs is None:
        inputs = [c.key for c in _inputs(columns, ("number", "category", "text"), label)]
    pairs = [c for c in columns if c.kind == "number" and c.key in inputs and c.count <= 2]
    return _selection(label, positive, inputs) | {"kinds": [[c.key, "number"] for c in pairs]}


def em(spec: Plain, columns: Columns, _: NDArray[Any]) -> Plain:
    inputs = spec.pop("columns")
    usual = [column.key for column in _inputs(columns, ("number",), None)]
    return _selection(None, "", usual if inputs is None else inputs)


def _selection(label: Column | None, positive: str, inputs: Sequence[str] | None) -> Plain:
    return {"label": label.key if label else "", "positive": positive, "inputs": inputs}


def _find(columns: Columns, key: str) -> Column | None:
    return next((column for column in columns if column.key == key), None)


def _label(
    columns: Columns,
    key: str,
    suits: Callable[[Column], bool] = lambda column: column.kind == "category",
    trusted: Callable[[Column], bool] = lambda _: True,
) -> Column | None:
    own = (column for column in columns if column.role == "label" and trusted(column))
    return _find(columns, key) or next(own, None) or next(filter(suits, reversed(columns)), None)


def _inputs(columns: Columns, kinds: Sequence[str], label: Column | None) -> list[Column]:
    roles = ("input", "label") if label else ("input",)
    return [
        c for c in columns if c.role in roles and c.kind in kinds and c is not label and c.count
    ]


def _yes(known: Sequence[str], most: int) -> str | None:
    return next((v for v in known if v.casefold() in _YES), None) if len(known) <= most else None
