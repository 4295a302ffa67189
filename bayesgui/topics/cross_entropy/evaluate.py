"""The shared evaluation, of the fit to several inputs."""

from bayesgui.evaluation.learner import Learner
from bayesgui.evaluation.mode import evaluation_mode
from bayesgui.learners import softmax
from bayesgui.topics.cross_entropy import report
from bayesgui.topics.cross_entropy.fit import several_inputs
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec


def learner_of(spec: CrossEntropySpec) -> Learner:
    options = spec.options
    return Learner(softmax.fit_to_test, options, (report.prior(options),))


EVALUATE = evaluation_mode(several_inputs, learner_of)
