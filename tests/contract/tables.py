"""Tables that every topic must answer, or decline in a sentence."""

import numpy as np

from bayesgui.data.cells import Cells
from bayesgui.data.table import Table, categories, numbers

_RNG = np.random.default_rng(0)


def _mixed(x, y, colour, label, names=("x", "y", "colour", "label"), **options):
    columns = (
        numbers(names[0], x),
        numbers(names[1], y),
        categories(names[2], colour),
        categories(names[3], label, "label"),
    )
    return Table("awkward", columns, **options)


_X, _Y = _RNG.normal(size=(2, 12))
_COLOURS, _LABELS = list("rgb" * 4), list("ab" * 6)
HOSTILE = ("age<30 <b>", "R&D $\\frac{ 100%", "=1+1 _^#~", "<img src=x> " + "long " * 40)

AWKWARD = {
    "no rows": _mixed([], [], [], []),
    "one row": _mixed([1], [2], ["r"], ["a"]),
    "two rows": _mixed([1, 2], [2, 5], "rg", "ab"),
    "one class": _mixed(_X, _Y, _COLOURS, "a" * 12),
    "a class each": _mixed(_X, _Y, _COLOURS, "abcdefghijkl"),
    "constant column": _mixed([3] * 12, _Y, "r" * 12, _LABELS),
    "empty columns": _mixed([np.nan] * 12, _Y, [None] * 12, _LABELS),
    "no labels": _mixed(_X, _Y, _COLOURS, [None] * 12),
    "repeated rows": _mixed([1] * 12, [2] * 12, "r" * 12, _LABELS),
    "collinear": _mixed(_X, 2 * _X, _COLOURS, _LABELS),
    "holes": _mixed(
        [np.nan, *_X[1:]],
        [*_Y[:-1], np.nan],
        [*_COLOURS[:5], None, *_COLOURS[6:]],
        [*_LABELS[:3], None, *_LABELS[4:]],
    ),
    "all disabled": _mixed(_X, _Y, _COLOURS, _LABELS, switches=Cells(np.ones(12, bool))),
    "huge": _mixed(_X * 1e300, _Y, _COLOURS, _LABELS),
    "tiny": _mixed(_X * 1e-300, _Y * 1e-30, _COLOURS, _LABELS),
    "far from zero": _mixed(_X + 1e12, _Y * 1e-6, _COLOURS, _LABELS),
    "one number": Table("awkward", (numbers("x", _X),)),
    "one category": Table("awkward", (categories("c", _COLOURS),)),
    "only text": Table("awkward", (categories("t", ["a b", "c d"], kind="text"),)),
    "hostile names": _mixed(_X, _Y, [HOSTILE[i % 3] for i in range(12)], HOSTILE[2:] * 6, HOSTILE),
}

_FRESH = np.random.default_rng(0)
_HIGH = _FRESH.random(40) < 0.5
OTHER = Table(
    "other",
    (
        numbers("u", _FRESH.normal(3 * _HIGH).round(2)),
        numbers("v", _FRESH.normal(_HIGH).round(2)),
        categories("c", _FRESH.choice(["r", "g"], 40).tolist()),
        categories("y", np.where(_HIGH ^ (_FRESH.random(40) < 0.2), "yes", "no").tolist(), "label"),
    ),
)
