"""All that a formula can call. Each function takes and gives floats, with NaN for no value."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats

Function = Callable[..., Any]

MOST_BINS, USUAL_BINS = 100, 4


def strict(function: Function) -> Function:
    """Make a function give no value where an argument has none, as NaN > 1 and NaN ^ 0 would."""

    def call(*arguments: Floats) -> Any:
        unknown = reduce(np.logical_or, map(np.isnan, arguments))
        return np.where(unknown, np.nan, function(*arguments))

    return call


def _and(a: Floats, b: Floats) -> Any:
    return np.where((a == 0) | (b == 0), 0.0, np.where(np.isnan(a) | np.isnan(b), np.nan, 1.0))


def _not(a: Floats) -> Any:
    return 1 - np.abs(np.sign(a))


def choose(condition: Floats, yes: Floats, no: Floats) -> Any:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, yes, no))


def _round(values: Floats, digits: Floats | float = 0.0) -> Any:
    scale = np.power(10.0, np.abs(np.trunc(digits)))
    return np.where(digits < 0, np.rint(values / scale) * scale, np.rint(values * scale) / scale)


OPERATORS: dict[str, Function] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "%": np.mod,
    "^": strict(np.power),
    "<": strict(np.less),
    "<=": strict(np.less_equal),
    ">": strict(np.greater),
    ">=": strict(np.greater_equal),
    "==": strict(np.equal),
    "!=": strict(np.not_equal),
    "and": _and,
    "or": lambda a, b: _not(_and(_not(a), _not(b))),
    "not": _not,
}
ROW_WISE: dict[str, Function] = {
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "round": _round,
    "floor": np.floor,
    "ceil": np.ceil,
    "sin": np.sin,
    "cos": np.cos,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}
# By function: an example, and the fewest and the most arguments.
SIGNATURES = {name: (f"{name}(x)", 1, 1) for name in (*ROW_WISE, "mean", "sd", "standardise")} | {
    "round": ("round(x) or round(x, 2)", 1, 2),
    "min": ("min(x) or min(x, y)", 1, 8),
    "max": ("max(x) or max(x, y)", 1, 8),
    "bins": ("bins(x) or bins(x, 5)", 1, 2),
    "cut": ("cut(x, 18, 65)", 2, MOST_BINS),
    "if": ("if(x > 0, x, 0)", 3, 3),
    "missing": ("missing(x)", 1, 1),
}


def moments(values: Floats, counts: Floats | None) -> tuple[float, float]:
    """Return the mean and the sample standard deviation of values that each count so often."""
    if not len(values):
        return np.nan, np.nan
    total = np.float64(len(values)) if counts is None else counts.sum()
    scale = np.ldexp(0.5, np.frexp(np.abs(values).max())[1])  # so that squares stay in range
    scaled = values / scale
    mean = np.clip(np.average(scaled, weights=counts), scaled.min(), scaled.max())
    variance = np.average((scaled - mean) ** 2, weights=counts) * total / (total - 1)
    return float(mean * scale), float(np.sqrt(variance) * scale)


def quantile_edges(values: Floats, counts: Floats | None, bins: int) -> tuple[float, ...]:
    """Return the edges between bins of equal counts. Ties may leave fewer, and none is empty."""
    if not len(values):
        return ()
    if counts is None:
        values, ends = np.sort(values), np.arange(1.0, len(values) + 1)
    else:
        order = np.argsort(values)
        values, ends = values[order], counts[order].cumsum()
    ranks, remainders = np.divmod((ends[-1] - 1) * np.arange(1, bins), bins)
    low, high = (values[np.searchsorted(ends[:-1], ranks + up, "right")] for up in (0, 1))
    edges = np.minimum(low + (high / bins - low / bins) * remainders, high)
    below, firsts = np.unique(np.searchsorted(values, edges, "right"), return_index=True)
    return tuple(edges[firsts[below < len(values)]].tolist())


def bin_names(edges: Sequence[float]) -> tuple[str, ...]:
    """Name the bins, which include their upper edges, with enough digits to tell them apart."""
    if not edges:
        return ("all",)
    for digits in range(4, 18):
        texts = [words.plain(words.number(edge, digits)) for edge in edges]
        if len(set(texts)) == len(texts):
            break
    texts = [t.rstrip("0").rstrip(".") if "." in t and "e" not in t else t for t in texts]
    between = (f"({low}, {high}]" for low, high in pairwise(texts))
    return f"≤ {texts[0]}", *between, f"> {texts[-1]}"
