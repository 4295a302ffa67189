"""Seeded tables of two columns, each with a shape that some model finds easy or hard."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.data import limits
from bayesgui.data.table import Column, Table, coded, numbers

if TYPE_CHECKING:
    from numpy.random import Generator as Rng  # slow to import, and not needed to list these

_Drawn = tuple[Floats, Ints | None]  # (2, rows) before noise, and each row's class


@dataclass(frozen=True)
class Generator:
    name: str
    shows: str
    draw: Callable[[int, Rng], _Drawn]
    noise: tuple[tuple[float, float], tuple[float, float]]  # mixes two standard normals

    def table(self, rows: int = 300, seed: int = 0, noise: float = 1.0) -> Table:
        limits.check_shape(rows, 3)
        rng = np.random.default_rng(seed)
        points, classes = self.draw(rows, rng)
        x, y = (points + noise * np.array(self.noise) @ rng.normal(size=(2, rows))).round(4)
        columns: list[Column] = [numbers("x", x), numbers("y", y)]
        if classes is not None:
            columns.append(coded("class", classes, "ABC"[: max(classes.max() + 1, 2)], "label"))
        return Table(self.name, tuple(columns))


def _around(*centres: tuple[float, float]) -> Callable[[int, Rng], _Drawn]:
    def draw(rows: int, _: Rng) -> _Drawn:
        classes = np.arange(rows) % len(centres)
        return np.array(centres).T[:, classes], classes

    return draw


def _moons(rows: int, rng: Rng) -> _Drawn:
    classes = np.arange(rows) % 2
    angle = np.pi * (rng.random(rows) + classes)
    return np.array([np.cos(angle) + classes, np.sin(angle) + classes / 2]), classes


def _rings(rows: int, rng: Rng) -> _Drawn:
    classes = np.arange(rows) % 2
    angle = 2 * np.pi * rng.random(rows)
    return np.array([np.cos(angle), np.sin(angle)]) * (1 + 1.5 * classes), classes


def _xor(rows: int, rng: Rng) -> _Drawn:
    points, corners = _around((-1, -1), (-1, 1), (1, 1), (1, -1))(rows, rng)
    assert corners is not None
    return points, corners % 2


def _polynomial(rows: int, rng: Rng) -> _Drawn:
    x = np.sort(rng.uniform(-2, 2, rows))
    return np.array([x, x**3 - 2 * x + 1]), None


def _round(sigma: float) -> tuple[tuple[float, float], tuple[float, float]]:
    return (sigma, 0), (0, sigma)


GENERATORS = {
    "blobs": Generator(
        "Blobs", "Three round groups: the easy case", _around((-3, -1), (0, 3), (3, -1)), _round(1)
    ),
    "stretched": Generator(
        "Stretched blobs",
        "Three slanted groups, whose columns are correlated",
        _around((-2.2, 0.6), (0, 0), (2.2, -0.6)),
        ((1.5, 0.25), (1.5, -0.25)),
    ),
    "moons": Generator("Moons", "Two groups that no straight line parts", _moons, _round(0.12)),
    "rings": Generator("Rings", "One group inside another, with one centre", _rings, _round(0.2)),
    "xor": Generator("XOR", "Classes that neither column shows alone", _xor, _round(0.35)),
    "polynomial": Generator(
        "Noisy polynomial", "y = x³ − 2x + 1 with Gaussian noise", _polynomial, ((0, 0), (0, 0.6))
    ),
}
