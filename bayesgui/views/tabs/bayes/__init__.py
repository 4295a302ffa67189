"""The Bayes' rule tab: its controls. What only Any problem needs is imported on first use."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import any_of
from bayesgui.topics.bayes import sequence, story
from bayesgui.topics.bayes.any_problem import HYPOTHESES
from bayesgui.topics.bayes.coin import COIN
from bayesgui.topics.bayes.screening import SCREENING, conditions
from bayesgui.topics.bayes.spec import PSEUDO_COUNTS, BayesSpec
from bayesgui.views.frame import TopicTab
from bayesgui.views.page import Page
from bayesgui.views.tabs.bayes.coin import CoinPage
from bayesgui.views.tabs.bayes.screening import ScreeningPage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_TYPED = Binding(sequence.as_text, sequence.with_text)


class Tab(TopicTab[BayesSpec]):
    def __init__(self, model: TopicModel[BayesSpec]) -> None:
        super().__init__(model)
        self.add_page(SCREENING, ScreeningPage)
        self.add_page(HYPOTHESES, _bars_page, lambda result: result.few)
        self.add_page(HYPOTHESES, _curve_page)
        self.add_page(COIN, CoinPage)
        self._add_test(self.controls.group(SCREENING.active))
        self.controls.later(self._add_hypotheses, HYPOTHESES.active)
        _add_coin(self.controls.group(COIN.active))
        observed = self.controls.group(any_of(HYPOTHESES, COIN))
        self._add_observations(observed.group(lambda spec: not spec.is_numeric))
        observed.fold("Loss matrix", self._add_losses, HYPOTHESES.active)

    def _add_test(self, controls: Controls[BayesSpec]) -> None:
        def tipping_points(_: BayesSpec) -> str:
            result = self.model.shown(SCREENING)
            return result.tipping_points if result else ""

        controls.reword(_wording)
        controls.heading("How common is cancer?")
        controls.number("Prior", (0, 1), field(lambda spec: spec.prior), (1e-5, 1), log=True)
        controls.heading("Who tests positive?")
        controls.number(
            "With cancer", (0, 1), field(lambda spec: spec.sensitivity), (0.1, 1), log=True
        )
        controls.number(
            "If healthy", (0, 1), field(lambda spec: spec.false_alarm), (1e-4, 1), log=True
        )
        controls.heading("Test results")
        controls.text("Results", _TYPED, placeholder="such as + + -", bare=True)
        self._add_buttons(controls, "Positive", "Negative")
        controls.fold("Tipping points", lambda inner: inner.note(tipping_points))
        controls.fold("Story", _add_story)

    def _add_hypotheses(self, controls: Controls[BayesSpec]) -> None:
        from bayesgui.views.tabs.bayes.problem_controls import add_hypotheses

        add_hypotheses(self.model, controls)

    def _add_losses(self, controls: Controls[BayesSpec]) -> None:
        from bayesgui.views.tabs.bayes.problem_controls import add_losses

        add_losses(self.model, controls)

    def _add_observations(self, controls: Controls[BayesSpec]) -> None:
        self.data.add_table(controls, none="Typed below")
        self.data.add_label(controls, "Column", "Heads")
        self.data.add_columns(controls)
        typed = controls.group(lambda spec: not spec.table)
        typed.text("Observations", _TYPED, placeholder="a*5 repeats a five times", bare=True)
        self._add_buttons(typed.group(COIN.active), "Heads", "Tails")
        typed.note(lambda _: "Or click an outcome on the right to observe it.", HYPOTHESES.active)

    def _add_buttons(self, controls: Controls[BayesSpec], first: str, second: str) -> None:
        def adder(name: str, code: int) -> tuple[str, Callable[[], None]]:
            text = f"Add {name.lower()}"
            return text, lambda: self.model.edit(text, lambda spec: sequence.appended(spec, code))

        controls.buttons(adder(first, 0), adder(second, 1))
        controls.buttons(
            ("Remove last", lambda: self.model.edit("Remove last", sequence.without)),
            ("Clear", lambda: self.model.edit("Clear", lambda s: sequence.with_typed(s, ()))),
        )


def _bars_page(model: AnyPageModel) -> Page[Any]:
    from bayesgui.views.tabs.bayes.hypotheses import HypothesesPage

    return HypothesesPage(model)


def _curve_page(model: AnyPageModel) -> Page[Any]:
    from bayesgui.views.tabs.bayes.spread import SpreadPage

    return SpreadPage(model)


def _wording(spec: BayesSpec) -> dict[str, str]:
    told, usual = spec.story, spec.story.results == story.CANCER.results
    first, second = map(words.capitalised, conditions(told))
    return {
        "How common is cancer?": f"How common is {told.names[0]}?",
        "Who tests positive?": f"How many {told.results[0]}?",
        "With cancer": first,
        "If healthy": second,
        "Test results": "Test results" if usual else f"Results (+ {told.results[0]})",
    }


def _add_story(controls: Controls[BayesSpec]) -> None:
    def pair(name: story.Pair) -> Binding[BayesSpec, str]:
        return Binding(lambda s: ", ".join(getattr(s.story, name)), partial(story.with_pair, name))

    controls.text(
        "Population", Binding(lambda s: s.story.things, partial(story.with_word, "things"))
    )
    controls.text("Hypotheses", pair("names"))
    controls.text("They", pair("states"))
    controls.text(
        "Given the", Binding(lambda s: s.story.source, partial(story.with_word, "source"))
    )
    controls.text("And they", pair("results"))


def _add_coin(controls: Controls[BayesSpec]) -> None:
    controls.heading("Beta prior")
    controls.number("Heads, α", PSEUDO_COUNTS, field(lambda spec: spec.alpha), (0.1, 100), log=True)
    controls.number("Tails, β", PSEUDO_COUNTS, field(lambda spec: spec.beta), (0.1, 100), log=True)
    controls.number("Interval", (0.01, 0.9999), field(lambda spec: spec.credible))
