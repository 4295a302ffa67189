"""The Bayes optimal tab: its controls."""

from collections.abc import Callable

from msgspec.structs import replace

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.topics.bayes_optimal import edits
from bayesgui.topics.bayes_optimal.sheets import Solved
from bayesgui.topics.bayes_optimal.space import taken
from bayesgui.topics.bayes_optimal.spec import (
    MOST_EXAMPLES,
    MOST_HYPOTHESES,
    MOST_INSTANCES,
    BayesOptimalSpec,
    Mode,
)
from bayesgui.topics.version_space.spec import MOST_NOISE
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.bayes_optimal.space import SpacePage
from bayesgui.views.tabs.bayes_optimal.vote import VotePage
from bayesgui.views.widgets.controls import Binding, Controls, field

Model = TopicModel[BayesOptimalSpec, Solved]

_MODES = {"vote": "A table of hypotheses", "space": "The Version space tab's"}
_TIES = {"specific": "Most specific", "general": "Most general", "random": "Any at random"}
_GIBBS = {False: "Draws a label", True: "Likeliest label"}


class Tab(TopicTab[BayesOptimalSpec, Solved]):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        controls = self.controls
        self.add_mode_chooser(_MODES, field("mode", self._with_mode))
        _add_vote(controls.group(lambda spec: spec.mode == "vote"))
        self._add_space(controls.group(lambda spec: spec.mode == "space"))
        controls.heading("Simulation")
        controls.count("Seed", 0, 2**32 - 1, field("seed"))
        controls.count("Examples", 1, MOST_EXAMPLES, field("examples"), lambda s: s.mode == "space")

    def page_for(self, result: Solved) -> Callable[[AnyPageModel], Page[Solved]]:
        return VotePage if result.spec.mode == "vote" else SpacePage

    def _with_mode(self, spec: BayesOptimalSpec, mode: Mode) -> BayesOptimalSpec:
        if mode == "space":
            return taken(spec, self.model.spec_of("version-space"))
        return replace(spec, mode=mode, table="", step=0, preset="")

    def _add_space(self, controls: Controls) -> None:
        def source(spec: BayesOptimalSpec) -> str:
            conjunctions = f"Conjunctions over {words.quoted(self.model.table.name)}"
            names = {"rectangles": "Rectangles", "numbers": "The number game"}
            return f"{names.get(spec.source.mode, conjunctions)}, copied from that tab."

        def take() -> None:
            self.model.edit("Take the posterior", lambda spec: self._with_mode(spec, "space"))

        controls.note(source)
        controls.buttons(("Take it again", take))
        noise = Binding(
            lambda spec: spec.source.noise,
            lambda spec, to: replace(spec, source=replace(spec.source, noise=to)),
        )
        controls.number(
            "Label noise", (0, MOST_NOISE), noise, when=lambda spec: spec.source.mode != "numbers"
        )
        controls.choice("MAP ties", _TIES, field("ties"))


def _add_vote(controls: Controls) -> None:
    count = Binding(lambda spec: len(spec.voters), edits.with_hypotheses)
    controls.count("Hypotheses", 1, MOST_HYPOTHESES, count)
    controls.switch(
        "Nature has its own prior",
        field("unlocked", edits.with_lock),
        tip="Draw the true hypothesis from other weights than the learner's",
    )
    controls.fold("Instances, costs and Gibbs", _add_variations)


def _add_variations(controls: Controls) -> None:
    instances = Binding(lambda spec: len(spec.voters[0].says), edits.with_instances)
    controls.count("Instances", 1, MOST_INSTANCES, instances)
    controls.text("Miss costs", Binding(edits.typed_costs, edits.with_costs))
    controls.choice("Gibbs", _GIBBS, field("likeliest"))
