"""What a mixture's components are called, and their parameters on the table's own scales.

Noise comes after the Gaussians. Where a component needs a number, that of the noise is 0.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column
from bayesgui.maths.em.mixture import Mixture
from bayesgui.protocol import palette


def codes(mixture: Mixture) -> Ints:
    """Return each component's colour and symbol, as the palette numbers them."""
    gaussians = np.arange(len(mixture.weights))
    return np.append(gaussians, palette.NOISE) if mixture.family.noise else gaussians


def numbers(mixture: Mixture) -> Ints:
    return (codes(mixture) + 1).clip(0)


def labels(mixture: Mixture) -> list[str]:
    """Return "1", "2" and so on, and "noise"; or the classes, if some rows' are known."""
    return list(mixture.names) or [str(number or "noise") for number in numbers(mixture).tolist()]


def names(mixture: Mixture) -> list[str]:
    """Return "component 1" and so on, and "noise"."""
    if mixture.names:
        return [f"class {words.quoted(name)}" for name in mixture.names]
    return [f"component {n}" if n else "noise" for n in numbers(mixture).tolist()]


def locked(mixture: Mixture) -> str:
    """List the parameters that the M step leaves alone, or return "" if there are none."""
    return words.listed(part for part, held in vars(mixture.family.locks).items() if held)


def pooled_sigmas(mixture: Mixture) -> Floats:
    """Return the (d,) standard deviations within components, pooled by their weights."""
    return np.sqrt(mixture.weights @ mixture.shapes.sigmas() ** 2)


def with_sigma(column: Column, mean: float, sigma: float, digits: int = 4) -> str:
    unit = " d" if column.dated else ""
    return f"{column.measured(mean, sigma)} ± {words.number(sigma, digits)}{unit}"


def briefly(column: Column, mean: float, sigma: float) -> str:
    """Write a mean and sigma in a width that holds as the mean passes through zero."""
    if column.dated or sigma < 1e-3 or abs(mean) >= min(10 * sigma, 1):
        return with_sigma(column, mean, sigma, 2)
    decimals = max(3, 2 - math.floor(math.log10(sigma)))
    return f"{words.fixed(mean, decimals)} ± {words.number(sigma, 2)}"


@dataclass(frozen=True, eq=False)
class Summary:
    """The Gaussians along the plot's axes, and then along every other fitted column."""

    columns: tuple[Column, ...]
    means: Floats  # (k, columns)
    sigmas: Floats
