"""One probability for every row: its loss is an entropy plus a divergence."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.maths.cross_entropy.costs import cross_entropy
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.cross_entropy import fit, working
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

GUESSES: Floats = 1 / (1 + np.exp(np.linspace(-9, 9, 181)))[::-1]

_SIGN = Notice(
    "The handout drops the minus sign, and calls cross entropy a distance. It is not one: it is "
    "above 0 at h = p, and changes when they swap."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ConstantResult(Result[CrossEntropySpec]):
    """Costs are per label, in the spec's unit."""

    labelled: fit.Labelled
    counts: tuple[int, int]  # of label 0 and label 1
    share: float  # of label 1: the best guess, under squared loss too
    entropy: float
    divergence: float
    loss: float
    swapped: float  # H(h, p)
    squared_error: float
    prices: tuple[float, float]  # of one label 0 and of one label 1
    losses: Floats  # at each of GUESSES
    price_curves: Floats  # (2, guesses)


def solve(spec: CrossEntropySpec, table: Table) -> ConstantResult:
    seen, h, unit = fit.labelled(spec, table), spec.constant, spec.per_nat
    rows, ones = len(seen.rows), int(np.count_nonzero(seen.ones))
    p = ones / rows
    entropy, loss = float(cross_entropy(p, p)), float(cross_entropy(p, h))
    divergence = max(loss - entropy, 0)
    terms = (
        rf"- {latex.number(share)} {spec.log} {latex.number(chance)}"
        for share, chance in ((p, h), (1 - p, 1 - h))
    )
    parts = f"{latex.number(entropy * unit)} + {latex.number(divergence * unit)}"
    return ConstantResult(
        spec=spec,
        working=Working(
            "Entropy plus divergence",
            f"{words.quoted(seen.positive)} is the label of {ones:,} of the {rows:,} rows, so p = "
            f"{words.number(p)}. Guessing h = {words.number(h)} costs "
            f"{working.amount(spec, loss * rows)} in all. No guess avoids the entropy; the "
            "divergence is the price of guessing other than p.",
            (
                f"H(p, h) = {' '.join(terms)}",
                rf"= H(p) + D(p \,\|\, h) = {parts}",
                working.equals(spec, loss),
            ),
        ),
        notices=(*seen.notices, _SIGN),
        labelled=seen,
        counts=(rows - ones, ones),
        share=p,
        entropy=entropy * unit,
        divergence=divergence * unit,
        loss=loss * unit,
        swapped=float(cross_entropy(h, p)) * unit,
        squared_error=p * (1 - h) ** 2 + (1 - p) * h**2,
        prices=(float(cross_entropy(0, h)) * unit, float(cross_entropy(1, h)) * unit),
        losses=cross_entropy(p, GUESSES) * unit,
        price_curves=np.array([cross_entropy(label, GUESSES) for label in (0, 1)]) * unit,
    )
