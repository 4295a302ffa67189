"""The tables that the modes' reports have in common."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Table
from bayesgui.maths.bayes import exact
from bayesgui.protocol.report import Listing, tabulated
from bayesgui.topics.bayes import formatting

FACTORS = ("prior", "likelihood", "joint", "posterior")
GIVEN = "priors and likelihoods"
WORKED = "prior, likelihood, joint and posterior"

_LONGEST = 10**12 - 1  # a table has room for longer fractions than a formula has

Texts = Sequence[Sequence[str]]


def hypotheses(
    names: Sequence[str],
    outcomes: Sequence[str],
    priors: Floats,
    chances: Floats,
    name: str = GIVEN,
) -> Listing:
    """List the priors (hypotheses,) and the chances (hypotheses, outcomes) as they were typed."""
    titles = ["prior", *(f"P({outcome} | h)" for outcome in outcomes)]
    columns = ("hypothesis", names), *zip(titles, [priors, *chances.T], strict=True)
    return Listing(
        name,
        lambda: tabulated("Hypotheses", *columns),
        "problem",
        formats=dict.fromkeys(titles, formatting.typed),
    )


def posterior(names: Sequence[str], factors: Callable[[], Floats]) -> Listing:
    """Export Bayes' rule as numbers. `factors` gives (4, hypotheses), in the order of `FACTORS`."""

    def make() -> Table:
        return tabulated("Posterior", ("hypothesis", names), *zip(FACTORS, factors(), strict=True))

    return Listing("posterior", make, None, exported=True)


def history(steps: Ints, titles: Iterable[str], values: Floats) -> Listing:
    """Export `values`, of shape (titles, steps), against the number of observations."""
    columns = ("observations", steps), *zip(titles, values, strict=True)
    return Listing("history", lambda: tabulated("History", *columns), None, exported=True)


def worked(names: Sequence[str], texts: Callable[[], Texts]) -> tuple[Listing, Listing]:
    """List Bayes' rule for each step, and once more for the answer.

    `texts` gives a column for each of `FACTORS`, whose last cell is its total.
    """

    def make() -> Table:
        columns = zip(FACTORS, texts(), strict=True)
        return tabulated("Bayes' rule", ("hypothesis", [*names, "Total"]), *columns)

    return Listing(WORKED, make, "step"), Listing("after all the observations", make)


def in_fractions(update: exact.Update) -> Texts:
    """Write the columns that `worked` takes, exactly."""

    def written(*values: Fraction) -> list[str]:
        return [formatting.both(value, _LONGEST) for value in values]

    posteriors = update.posteriors
    return (
        [*written(*update.priors), "1"],
        [*written(*update.likelihoods), ""],
        written(*update.joints, update.evidence),
        [*written(*posteriors), "1"] if posteriors else ["undefined"] * len(update.priors) + [""],
    )


def as_floats(update: exact.Update) -> Floats:
    """Return the factors that `posterior` takes, with NaN for an undefined posterior."""
    posteriors = update.posteriors or np.full(len(update.priors), np.nan)
    return np.array([update.priors, update.likelihoods, update.joints, posteriors], float)
