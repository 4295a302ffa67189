"""What every problem ends in, whatever its likelihood: a posterior, and how it was worked out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.bayes import discrete, exact
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import formatting, listings, losses
from bayesgui.topics.bayes.spec import MOST_HYPOTHESES, Action, BayesSpec

QUESTION = "Which hypothesis do the observations favour?"
MOST_EXACT = 30  # observations whose posterior is worked out in fractions too
ASSUMED = Fact("Assumed", "observations are independent, given the hypothesis")

_MOST_WORKED = 8  # of many hypotheses, the most probable are worked through


@dataclass(frozen=True, eq=False)
class Panel:
    """A panel shows one factor of Bayes' rule, for every hypothesis."""

    title: str
    symbol: str
    lengths: Floats  # of the bars, from 0 to 1
    texts: tuple[str, ...]
    mark: str = ""
    marked: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Belief:
    names: tuple[str, ...]
    priors: Floats  # (hypotheses,)
    update: discrete.Update
    fractions: exact.Update | None  # the same update, where it is exact and small
    map: tuple[int, ...]
    ml: tuple[int, ...]
    decision: losses.Decision | None

    @property
    def few(self) -> bool:
        """The hypotheses are few enough to have a row each."""
        return len(self.names) <= MOST_HYPOTHESES

    @property
    def panels(self) -> tuple[Panel, ...]:
        now = self.update
        return (
            Panel("Prior", "P(h)", self.priors, tuple(map(words.number, self.priors))),
            _panel("× Likelihood", "P(D | h)", now.log_likelihoods, True, "ML", self.ml),
            _panel("= Joint", "P(D | h) P(h)", now.log_joints, True),
            _panel("→ Posterior", "P(h | D)", now.log_posteriors, False, "MAP", self.map),
        )

    def impossible(self, advice: str) -> tuple[Notice, ...]:
        text = "No hypothesis with a prior above 0 allows these observations."
        return () if self.map else (Notice(text, "fit", warning=True, advice=advice),)

    def answers(self) -> list[Fact]:
        name, fractions = "Posterior of the MAP hypothesis", self.fractions
        if not self.map:
            highest = formatting.fact(name, None)
        elif fractions and fractions.posteriors:
            highest = formatting.fact(name, fractions.posteriors[self.map[0]])
        else:
            highest = Fact(name, float(self.update.posteriors[self.map[0]]))
        return [
            Fact("MAP", self._named(self.map)),
            highest,
            Fact("ML", self._named(self.ml)),
            formatting.fact("Evidence P(D)", fractions.evidence)
            if fractions
            else formatting.fact_from_log("Evidence P(D)", float(self.update.log_evidence)),
            *(self.decision.answers() if self.decision else ()),
        ]

    def tables(self) -> list[Listing]:
        """List Bayes' rule worked through, any losses, and the posterior to export."""
        rows: Sequence[int] = range(len(self.names))
        if not self.few:
            rows = np.argsort(-self.update.log_joints, kind="stable")[:_MOST_WORKED].tolist()
        names = [self.names[row] for row in rows]
        names += [] if self.few else [f"The other {len(self.names) - len(rows):,}"]
        return [
            *listings.worked(names, lambda: self._texts(rows)),
            *(self.decision.listings(self.names) if self.decision else ()),
            listings.posterior(self.names, self._factors),
        ]

    def explained(self, latest: str | None, symbol: str = "") -> Working:
        """Work out the MAP hypothesis's posterior. `symbol` is its LaTeX, if it has no number."""
        title = "Before any observation" if latest is None else f"Observed: {words.clipped(latest)}"
        lead, now = self.map[0] if self.map else 0, self.update
        h = symbol or f"h_{{{lead + 1}}}"
        rule = rf"P({h} \mid D) = \frac{{P(D \mid {h})\,P({h})}}{{P(D)}}"
        if not self.map:
            text = "Every joint probability is 0, so the posterior is undefined."
            return Working(title, text, (rule, r"= \frac{0}{0}", formatting.equals(None)))
        top = rf"{latex.from_log(now.log_likelihoods[lead])} \times "
        top += latex.number(self.priors[lead])
        answer = f"= {latex.number(now.posteriors[lead])}"
        if self.fractions and self.fractions.posteriors:
            answer = formatting.equals(self.fractions.posteriors[lead])
        how = (
            "With nothing seen, the posterior is the prior."
            if latest is None
            else "Each prior is multiplied by the likelihood of everything seen so far, then "
            "scaled to sum to 1."
        )
        text = f"{how} {self._verdict('MAP', self.map)}; {self._verdict('ML', self.ml)}."
        return Working(
            title,
            f"{text} {self.decision.verdict}" if self.decision else text,
            (rule, f"= {latex.over(top, latex.from_log(float(now.log_evidence)))}", answer),
        )

    def _verdict(self, rule: str, best: tuple[int, ...]) -> str:
        if 1 < len(best) == len(self.names):
            return f"{rule} is a tie between them all"
        names = words.listed((words.quoted(self.names[place]) for place in best[:3]), 3, len(best))
        return f"{rule} is a tie between {names}" if len(best) > 1 else f"{rule} is {names}"

    def _named(self, best: tuple[int, ...]) -> str:
        most = len(best) if self.few else 3
        names = words.listed((self.names[place] for place in best[:most]), most, len(best))
        return f"a tie between {names}" if len(best) > 1 else names or "undefined"

    def _factors(self) -> Floats:
        now = self.update
        with np.errstate(over="ignore"):  # a product of densities may be past any float
            found = np.exp([now.log_likelihoods, now.log_joints, now.log_posteriors])
        return np.vstack([self.priors, np.where(found < np.inf, found, np.nan)])

    def _texts(self, rows: Sequence[int]) -> listings.Texts:
        if self.fractions:
            return listings.in_fractions(self.fractions)
        now = self.update
        with np.errstate(divide="ignore", invalid="ignore"):
            factors = np.log(self.priors), now.log_likelihoods, now.log_joints, now.log_posteriors
            rests = [np.logaddexp.reduce(np.delete(logs, list(rows))) for logs in factors]
        totals = "1", "", words.from_log(float(now.log_evidence)), "1" if self.map else ""
        return [
            [
                *(words.from_log(logs[row]) for row in rows),
                *([] if self.few else [words.from_log(rest) if total else ""]),
                total,
            ]
            for logs, rest, total in zip(factors, rests, totals, strict=True)
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class ProblemResult(Result[BayesSpec], Belief):
    step: int
    steps: Ints
    history: Floats  # (steps, hypotheses) posteriors


def believe(
    names: tuple[str, ...],
    priors: Floats,
    update: discrete.Update,
    fractions: exact.Update | None,
    actions: tuple[Action, ...],
) -> Belief:
    exactly = fractions.posteriors if fractions else None
    return Belief(
        names=names,
        priors=priors,
        update=update,
        fractions=fractions,
        map=exact.argmaxes(fractions.joints) if fractions else discrete.argmaxes(update.log_joints),
        ml=exact.argmaxes(fractions.likelihoods)
        if fractions
        else discrete.argmaxes(update.log_likelihoods),
        decision=losses.decide(actions, update.posteriors, exactly) if actions else None,
    )


def _panel(
    title: str, symbol: str, logs: Floats, fill: bool, mark: str = "", marked: tuple[int, ...] = ()
) -> Panel:
    """Make bars of `logs` (hypotheses,). With `fill` the longest is full, however improbable."""
    top = logs.max() if fill and np.isfinite(logs.max()) else 0
    texts = tuple(map(words.from_log, logs))
    return Panel(title, symbol, np.nan_to_num(np.exp(logs - top)), texts, mark, marked)
