"""A posterior as tables to export."""

import numpy as np

from bayesgui.data.table import Table, categories, distinct_names, numbers
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes.coin import CoinResult
from bayesgui.topics.bayes.hypotheses import HypothesesResult
from bayesgui.topics.bayes.screening import NAMES, ScreeningResult
from bayesgui.topics.bayes.spec import BayesSpec

_FACTORS = ("prior", "likelihood", "joint", "posterior")


def posterior(result: Result[BayesSpec], _: Table) -> Table:
    """Bayes' rule at the current step: a row per hypothesis, or per bias of the coin."""
    if isinstance(result, CoinResult):
        curves = result.densities
        places, kept = np.unique(curves.x, return_index=True)
        named = {"prior": curves.prior, "likelihood": curves.likelihood}
        named["posterior"] = curves.posterior
        heights = (numbers(f"{name} density", values[kept]) for name, values in named.items())
        return Table("Posterior", (numbers("chance of heads", places), *heights))
    if isinstance(result, ScreeningResult):
        names, test = list(NAMES), result.test
        factors = np.array(
            [test.priors, test.likelihoods, test.joints, test.posteriors or (np.nan, np.nan)], float
        )
    else:
        assert isinstance(result, HypothesesResult)
        names, now = [each.name for each in result.spec.hypotheses], result.update
        logs = np.exp([now.log_likelihoods, now.log_joints, now.log_posteriors])
        factors = np.vstack([result.problem.priors, logs])
    return Table("Posterior", (categories("hypothesis", names), *map(numbers, _FACTORS, factors)))


def history(result: Result[BayesSpec], _: Table) -> Table:
    """The posterior as the observations arrive."""
    if isinstance(result, ScreeningResult):
        chances = [np.nan if s.posterior is None else float(s.posterior) for s in result.stages]
        names, values = ["P(cancer)"], np.array([range(len(chances)), chances])
    elif isinstance(result, CoinResult):
        names = ["mean", "interval from", "interval to"]
        values = np.vstack([result.steps, result.history])
    else:
        assert isinstance(result, HypothesesResult)
        names = distinct_names(f"P({each.name})" for each in result.spec.hypotheses)
        values = np.vstack([result.steps, result.history.T])
    return Table("History", tuple(map(numbers, ["observations", *names], values)))
