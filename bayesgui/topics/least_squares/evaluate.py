"""The shared evaluation, of the polynomial or of the fit to several inputs."""

from bayesgui.datasets.selection import Needs
from bayesgui.evaluation.learner import Learner
from bayesgui.evaluation.mode import evaluation_mode
from bayesgui.learners import polynomial, regression
from bayesgui.protocol.report import Fact
from bayesgui.topics.least_squares.result import no_intercept
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def learner_of(spec: LeastSquaresSpec) -> Learner:
    givens = (Fact("Noise", "Gaussian"), *no_intercept(spec.intercept))
    if spec.several:
        return Learner(regression.fit, spec.regression_options, givens)
    givens = (Fact("Degree", spec.degree), Fact("Noise", spec.noise.capitalize()), *givens[1:])
    return Learner(polynomial.fit, spec.curve_options, givens)


def _needs(spec: LeastSquaresSpec) -> Needs:
    return spec.regression_needs if spec.several else polynomial.NEEDS


EVALUATE = evaluation_mode(_needs, learner_of)
