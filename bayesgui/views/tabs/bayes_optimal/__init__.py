"""The Bayes optimal tab: its controls."""

from typing import cast

from bayesgui.learners.concept import MOST_NOISE
from bayesgui.models.topic import TopicModel
from bayesgui.topics import version_space
from bayesgui.topics.bayes_optimal import edits
from bayesgui.topics.bayes_optimal.space import MODE as SPACE
from bayesgui.topics.bayes_optimal.space import TIES, taken
from bayesgui.topics.bayes_optimal.spec import (
    MOST_EXAMPLES,
    MOST_HYPOTHESES,
    MOST_INSTANCES,
    BayesOptimalSpec,
)
from bayesgui.topics.bayes_optimal.vote import MODE as VOTE
from bayesgui.topics.version_space.numbers import MODE as NUMBERS
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.bayes_optimal.space import SpacePage
from bayesgui.views.tabs.bayes_optimal.vote import VotePage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_GIBBS = {False: "Draws a label", True: "Likeliest label"}


class Tab(TopicTab[BayesOptimalSpec]):
    def __init__(self, model: TopicModel[BayesOptimalSpec]) -> None:
        super().__init__(model)
        self.add_page(VOTE, VotePage)
        self.add_page(SPACE, SpacePage)
        controls = self.controls
        _add_vote(controls.group(VOTE.active))
        self._add_space(controls.group(SPACE.active))
        controls.fold("Simulation", _add_simulation)

    def with_mode(self, spec: BayesOptimalSpec, key: str) -> BayesOptimalSpec:
        return self._taken(spec) if key == SPACE.key else super().with_mode(spec, key)

    def _taken(self, spec: BayesOptimalSpec) -> BayesOptimalSpec:
        return taken(spec, cast(VersionSpaceSpec, self.model.spec_of("version-space")))

    def _add_space(self, controls: Controls[BayesOptimalSpec]) -> None:
        controls.note(lambda s: f"{version_space.TOPIC.mode_of(s.source).title}, from that tab.")
        controls.buttons(
            ("Take it again", lambda: self.model.edit("Take the posterior", self._taken))
        )
        self.data.add_table(controls)
        self.data.add_label(controls)
        self.data.add_columns(controls)
        controls.number(
            "Label noise",
            (0, MOST_NOISE),
            field(lambda spec: spec.source.noise),
            when=lambda spec: not NUMBERS.active(spec.source),
        )
        controls.choice("MAP ties", TIES, field(lambda spec: spec.ties))


def _add_vote(controls: Controls[BayesOptimalSpec]) -> None:
    count = Binding(lambda spec: len(spec.voters), edits.with_hypotheses)
    controls.count("Hypotheses", 1, MOST_HYPOTHESES, count)
    controls.switch(
        "Nature has its own prior",
        Binding(lambda spec: spec.unlocked, edits.with_lock),
        tip="Draw the true hypothesis from other weights than the learner's",
    )
    controls.fold("Instances, costs and Gibbs", _add_variations)


def _add_simulation(controls: Controls[BayesOptimalSpec]) -> None:
    controls.count("Seed", 0, 2**32 - 1, field(lambda spec: spec.seed))
    controls.count("Examples", 1, MOST_EXAMPLES, field(lambda spec: spec.examples), SPACE.active)


def _add_variations(controls: Controls[BayesOptimalSpec]) -> None:
    instances = Binding(lambda spec: len(spec.voters[0].says), edits.with_instances)
    controls.count("Instances", 1, MOST_INSTANCES, instances)
    controls.text("Miss costs", Binding(edits.typed_costs, edits.with_costs))
    controls.choice("Gibbs", _GIBBS, field(lambda spec: spec.likeliest))
