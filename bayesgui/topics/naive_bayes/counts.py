"""What the model has learnt, as a table with a column per class, and the rows behind each cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import dates, edits
from bayesgui.data.table import Table, categories, numbers
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.maths.naive_bayes.text import WordCounts
from bayesgui.protocol.report import Listing, tabulated
from bayesgui.topics.naive_bayes.product import Product

_MOST_LINES = 100  # for each column


@dataclass(frozen=True, eq=False)
class Line:
    """A line of the table: one count, mean or standard deviation of every class."""

    kind: Literal["count", "mean", "σ"]
    values: Floats  # (classes,)
    place: int = -1  # of its column; none for the classes' sizes
    code: int = -1  # its level or word
    detail: str = ""

    def name(self, fit: Fit, longest: int = 80) -> str:
        if self.place < 0:
            return "All rows"
        detail = words.clipped(self.detail, longest // 2)
        column = words.clipped(fit.dataset.inputs[self.place].name, longest - len(detail))
        return f"{column}: {detail}"

    def text(self, fit: Fit, index: int) -> str:
        factor = fit.model.factors[self.place]
        if self.kind == "mean" and isinstance(factor, Gaussians):
            return fit.dataset.inputs[self.place].measured(self.values[index], factor.sigmas[index])
        return (words.number if self.kind == "σ" else "{:,.0f}".format)(self.values[index])


def lines(
    fit: Fit, most: int | None = None, asked: dict[int, list[int]] | None = None
) -> list[Line]:
    """List up to `most` levels or commonest words a column, and those `asked` for by place."""
    found = [Line("count", fit.model.sizes)]
    for place, factor in enumerate(fit.model.factors):
        if isinstance(factor, Gaussians):
            days = " in days" if fit.dataset.inputs[place].dated else ""
            found.append(Line("mean", factor.means, place, detail="mean"))
            found.append(Line("σ", factor.sigmas, place, detail=f"σ{days}"))
            continue
        bags, extra = fit.encoded.whole[place].bags, (asked or {}).get(place, [])
        if isinstance(factor, WordCounts):
            whole = "all texts" if factor.bernoulli else "all words"
            found.append(Line("count", factor.totals, place, detail=whole))
            codes = extra + factor.commonest[:most].tolist()
        else:
            codes = np.flatnonzero(factor.seen)[:most].tolist() + extra
        names = bags.spellings if bags else fit.dataset.inputs[place].levels
        found += [
            Line("count", factor.counts[:, code], place, code, names[code])
            for code in dict.fromkeys(codes)
        ]
    return found


def lines_for(fit: Fit, product: Product) -> list[Line]:
    """List a readable number of lines, with every one that the product uses."""
    asked: dict[int, list[int]] = {}
    for term in product.terms:
        if term.code >= 0:
            asked.setdefault(term.place, []).append(term.code)
    return lines(fit, _MOST_LINES, asked)


def listing(fit: Fit, product: Product, places: Sequence[int]) -> Listing:
    """Return the product's lines for the columns at these `places`, as a table of the report."""

    def make() -> Table:
        wanted = {-1, *places}
        shown = [line for line in lines_for(fit, product) if line.place in wanted]
        classes = enumerate(fit.model.classes)
        columns = [(name, [line.text(fit, index) for line in shown]) for index, name in classes]
        return tabulated("learnt", ("quantity", [line.name(fit) for line in shown]), *columns)

    return Listing("what was learnt", make)


def exported(fit: Fit) -> Table:
    """Make the table of all the unsmoothed counts, and the means and standard deviations."""
    every, name = lines(fit), fit.dataset.table.name
    names = [fit.dataset.inputs[line.place].name if line.place >= 0 else None for line in every]
    details = [_exported_detail(fit, line) for line in every]
    keys = Table(name, (categories("column", names), categories("value", details)))
    values = np.array([line.values for line in every]).T
    return edits.beside(keys, f"{name} counts", [*map(numbers, fit.model.classes, values)])


def _exported_detail(fit: Fit, line: Line) -> str:
    dated = line.kind == "mean" and fit.dataset.inputs[line.place].dated
    return f"mean in {dates.ORIGIN}" if dated else line.detail or "rows"


def rows_behind(fit: Fit, line: Line, index: int | None) -> Ints:
    """Return the table's rows that a cell counts: those of one class, or of any."""
    dataset, feature = fit.dataset, fit.encoded.whole[line.place]
    wanted = np.zeros(dataset.table.rows, bool)
    wanted[dataset.rows if index is None else dataset.rows[dataset.labels == index]] = True
    if line.code < 0 <= line.place:
        wanted &= ~dataset.inputs[line.place].missing
    elif line.code >= 0:
        wanted &= np.isin(
            feature.values, feature.bags.having(line.code) if feature.bags else line.code
        )
    return np.flatnonzero(wanted)
