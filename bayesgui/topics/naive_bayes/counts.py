"""What the model has learnt, as a table with a column per class, and the rows behind each cell."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.naive_bayes.gaussian import Normal
from bayesgui.maths.naive_bayes.text import Wording
from bayesgui.topics.naive_bayes.training import Trained


@dataclass(frozen=True, eq=False)
class Line:
    kind: Literal["count", "mean", "σ"]
    values: Floats
    place: int = -1  # of its column; none for the classes' sizes
    code: int = -1  # its level or word
    detail: str = ""

    def name(self, trained: Trained, longest: int = 80) -> str:
        if self.place < 0:
            return "All rows"
        detail = words.clipped(self.detail, longest // 2)
        column = words.clipped(trained.data.columns[self.place].name, longest - len(detail))
        return f"{column}: {detail}"

    def text(self, trained: Trained, index: int) -> str:
        factor = trained.model.factors[self.place]
        if self.kind == "mean" and isinstance(factor, Normal):
            return words.measured(self.values[index], factor.sigmas[index])
        return (words.number if self.kind == "σ" else "{:,.0f}".format)(self.values[index])


def lines(
    trained: Trained, most: int | None = None, asked: dict[int, list[int]] | None = None
) -> list[Line]:
    """Up to `most` levels or commonest words for each column, and those `asked` for by place."""
    data = trained.data
    found = [Line("count", data.split.sizes[0])]
    for place, factor in enumerate(trained.model.factors):
        if isinstance(factor, Normal):
            found.append(Line("mean", factor.means, place, detail="mean"))
            found.append(Line("σ", factor.sigmas, place, detail="σ"))
            continue
        bags, extra = data.features[place].bags, (asked or {}).get(place, [])
        if isinstance(factor, Wording):
            whole = "all texts" if factor.bernoulli else "all words"
            found.append(Line("count", factor.totals, place, detail=whole))
            codes = extra + factor.commonest[:most].tolist()
        else:
            codes = np.flatnonzero(factor.seen)[:most].tolist() + extra
        names = bags.spellings if bags else data.columns[place].levels
        found += [
            Line("count", factor.counts[:, code], place, code, names[code])
            for code in dict.fromkeys(codes)
        ]
    return found


def rows_behind(trained: Trained, line: Line, index: int | None) -> Ints:
    """The rows that a cell counts: those of one class, or of any."""
    data = trained.data
    labels, feature = data.split.labels, data.features[line.place]
    wanted = labels < data.split.classes if index is None else labels == index
    if line.code < 0 <= line.place:
        wanted &= ~data.columns[line.place].missing
    elif line.code >= 0:
        wanted &= np.isin(
            feature.values, feature.bags.having(line.code) if feature.bags else line.code
        )
    return np.flatnonzero(wanted)
