"""One probability for every row: its loss is an entropy plus a divergence."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import logistic
from bayesgui.learners.model import FittedModel
from bayesgui.maths.cross_entropy.losses import cross_entropy
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Result
from bayesgui.topics.cross_entropy import working
from bayesgui.topics.cross_entropy.labels import BinaryLabels
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

QUESTION = "What does one guess for every label cost?"
NEEDS = Needs(
    "A constant guess", "positive", least_classes=1, most_classes=logistic.NEEDS.most_classes
)
GUESSES: Floats = 1 / (1 + np.exp(np.linspace(-9, 9, 181)))[::-1]


@dataclass(frozen=True, eq=False, kw_only=True)
class ConstantResult(Result[CrossEntropySpec]):
    """The cost of the spec's guess, and of every other.

    Costs are per label, in the spec's unit. Pairs are of the rest, then the positive class.
    """

    dataset: Dataset
    labels: BinaryLabels
    counts: tuple[int, int]
    proportion: float  # of positive labels: the best guess, under squared loss too
    entropy: float
    divergence: float
    loss: float
    swapped: float  # H(h, p)
    squared_error: float
    costs: tuple[float, float]  # of one label
    losses: Floats  # (guesses,) at each of GUESSES
    cost_curves: Floats  # (2, guesses)

    def fitted(self) -> FittedModel:
        raise InputError("A constant guess uses no inputs. Choose a mode that fits some.")

    def describe(self) -> Report:
        h, unit, total = self.spec.constant, self.spec.unit, self.loss * sum(self.counts)
        answers = [
            Fact("Cross entropy", total, f"{words.number(total)} {unit}"),
            Fact("Best guess, p", self.proportion),
        ]
        digits = dict.fromkeys(("per label", "in all", "cost of one"), words.number)
        tables = [
            Listing(f"each label's cost, in {unit}", self._by_label, "step", formats=digits),
            Listing("losses", self._losses, formats=digits),
        ]
        givens = [Fact.exact("Guess, h", h), Fact("Unit", unit)]
        return Report(QUESTION, givens, answers, tables, self._derivation)

    def _by_label(self) -> Table:
        return tabulated(
            "labels",
            ("label", self.labels.names),
            ("rows", self.counts),
            ("probability given", (1 - self.spec.constant, self.spec.constant)),
            ("cost of one", self.costs),
            ("in all", np.multiply(self.counts, self.costs)),
        )

    def _losses(self) -> Table:
        named = {
            "Entropy H(p)": self.entropy,
            "Divergence": self.divergence,
            "Cross entropy H(p, h)": self.loss,
            "Swapped, H(h, p)": self.swapped,
            "Squared error": self.squared_error,
        }
        each = np.array(list(named.values()))
        columns = ("loss", list(named)), ("per label", each), ("in all", each * sum(self.counts))
        return tabulated("losses", *columns)

    def _derivation(self) -> list[Working]:
        spec, p = self.spec, self.proportion
        text = (
            f"The proportion of positive labels is p = {self.counts[1]:,}/{sum(self.counts):,}. "
            "The cross entropy's derivative in h is proportional to (h − p) / (h (1 − h)), so the "
            "best guess is h = p. Its cost per label is the entropy."
        )
        formula = f"H(p) = {_terms(spec, p, p)}", working.equals(spec, self.entropy / spec.per_nat)
        return [Working("The best guess", text, formula)]


def solve(spec: CrossEntropySpec, table: Table) -> ConstantResult:
    dataset, h, unit = dataset_of(table, spec.data, NEEDS), spec.constant, spec.per_nat
    labels = _labels(dataset)
    rows, positives = len(dataset.rows), int(np.count_nonzero(labels.is_positive))
    p = positives / rows
    entropy, loss = float(cross_entropy(p, p)), float(cross_entropy(p, h))
    divergence = max(loss - entropy, 0)
    parts = f"{latex.number(entropy * unit)} + {latex.number(divergence * unit)}"
    return ConstantResult(
        spec=spec,
        working=Working(
            "Entropy plus divergence",
            f"{words.quoted(dataset.positive)} is the label of {positives:,} of the {rows:,} rows, "
            f"so p = {words.number(p)}. Guessing h = {words.number(h)} costs "
            f"{working.amount(spec, loss * rows)} in all. No guess avoids the entropy; the "
            "divergence is the price of guessing other than p.",
            (
                f"H(p, h) = {_terms(spec, p, h)}",
                rf"= H(p) + D(p \,\|\, h) = {parts}",
                working.equals(spec, loss),
            ),
        ),
        notices=dataset.notices,
        dataset=dataset,
        labels=labels,
        counts=(rows - positives, positives),
        proportion=p,
        entropy=entropy * unit,
        divergence=divergence * unit,
        loss=loss * unit,
        swapped=float(cross_entropy(h, p)) * unit,
        squared_error=p * (1 - h) ** 2 + (1 - p) * h**2,
        costs=(float(cross_entropy(0, h)) * unit, float(cross_entropy(1, h)) * unit),
        losses=cross_entropy(p, GUESSES) * unit,
        cost_curves=np.array([cross_entropy(label, GUESSES) for label in (0, 1)]) * unit,
    )


@remembered()
def _labels(dataset: Dataset) -> BinaryLabels:
    return BinaryLabels(dataset, logistic.positive_rows(dataset))


def _terms(spec: CrossEntropySpec, p: float, h: float) -> str:
    pairs = (p, h), (1 - p, 1 - h)
    return " ".join(f"- {latex.number(a)} {spec.log} {latex.number(b)}" for a, b in pairs)
