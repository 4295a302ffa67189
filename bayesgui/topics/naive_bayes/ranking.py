"""Which columns and words tell the classes apart."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.learners.information import Ranking, rank
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.topics.naive_bayes.fitting import fit_of
from bayesgui.topics.naive_bayes.result import NaiveResult, exports
from bayesgui.topics.naive_bayes.spec import NaiveSpec

QUESTION = "Which columns and words say most?"

_MOST_LISTED = 50
_ranked = remembered()(rank)


@dataclass(frozen=True, eq=False, kw_only=True)
class RankingResult(NaiveResult):
    ranking: Ranking

    def describe(self) -> Report:
        ranking = self.ranking
        answers = [
            Fact("Most informative", name_at(ranking, 0)),
            Fact("Its information, in bits", float(ranking.bits[0])),
            Fact("Entropy of the class, in bits", ranking.entropy),
        ]
        whole = Listing("information", self._whole, None, exported=True)
        formats = {"bits": lambda bits: words.fixed(bits, 4), "of the entropy": words.percent}
        tables = [Listing("most informative", self._best, formats=formats), whole]
        return Report(QUESTION, self.settings(), answers, [*tables, *exports(self.fit)])

    def _best(self) -> Table:
        ranking, classes = self.ranking, (*self.model.classes, None)
        bits, favoured = ranking.bits[:_MOST_LISTED], ranking.favoured[:_MOST_LISTED]
        favours = [("favours", [classes[index] for index in favoured])]
        return tabulated(
            "most informative",
            ("input", [name_at(ranking, place) for place in range(len(bits))]),
            ("bits", bits),
            ("of the entropy", bits / ranking.entropy),
            *(favours if np.any(favoured >= 0) else ()),
        )

    def _whole(self) -> Table:
        return tabulated("information", *self.ranking.plain().items())


def name_at(ranking: Ranking, place: int) -> str:
    """Name a column, or a word, with its column if several hold text."""
    word, texts = ranking.word(place), sum(map(bool, ranking.fit.model.vocabularies))
    if word is None:
        return ranking.column(place)
    return words.quoted(word) + (f" in {ranking.column(place)}" if texts > 1 else "")


def rank_inputs(spec: NaiveSpec, table: Table) -> RankingResult:
    fit = fit_of(spec, table)
    ranking = _ranked(fit)
    best, left = float(ranking.bits[0]), max(ranking.entropy - float(ranking.bits[0]), 0)
    name = words.quoted(ranking.word(0) or ranking.column(0))
    text = (
        f"It takes {words.number(ranking.entropy)} bits to name a row's class, and knowing {name} "
        f"saves {words.number(best)} of them. Each input is judged alone, so a copy scores again."
    )
    formula = (
        r"I(v; a) = H(v) - H(v \mid a)",
        f"= {latex.number(ranking.entropy)} - {latex.number(left)}",
        f"= {latex.number(best)}",
    )
    return RankingResult(
        spec=spec,
        working=Working("Information gain", text, formula),
        notices=fit.notices,
        dataset=fit.dataset,
        model=fit.model,
        fit=fit,
        ranking=ranking,
    )
