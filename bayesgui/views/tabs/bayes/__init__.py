"""The Bayes' rule tab: its controls."""

from collections.abc import Callable
from functools import partial
from typing import cast

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from bayesgui.errors import InputError
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import Mode, any_of
from bayesgui.topics.bayes import edits, losses, numeric, ranges, sequence, story
from bayesgui.topics.bayes.coin import COIN
from bayesgui.topics.bayes.hypotheses import HYPOTHESES, names_of
from bayesgui.topics.bayes.screening import SCREENING, conditions
from bayesgui.topics.bayes.spec import (
    MOST_HYPOTHESES,
    MOST_TRIALS,
    PSEUDO_COUNTS,
    SIGMAS,
    BayesSpec,
)
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.bayes.coin import CoinPage
from bayesgui.views.tabs.bayes.hypotheses import HypothesesPage
from bayesgui.views.tabs.bayes.screening import ScreeningPage
from bayesgui.views.tabs.bayes.spread import SpreadPage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_TYPED = Binding(sequence.as_text, sequence.with_text)
_LIKELIHOODS = {"table": "A table of likelihoods"} | {
    key: family.title for key, family in numeric.FAMILIES.items()
}


class Tab(TopicTab[BayesSpec]):
    def __init__(self, model: TopicModel[BayesSpec]) -> None:
        super().__init__(model)
        self.add_page(SCREENING, ScreeningPage)
        self.add_page(HYPOTHESES, HypothesesPage, lambda result: result.few)
        self.add_page(cast(Mode[BayesSpec, numeric.NumericResult], HYPOTHESES), SpreadPage)
        self.add_page(COIN, CoinPage)
        self._add_test(self.controls.group(SCREENING.active))
        self._add_hypotheses(self.controls.group(HYPOTHESES.active))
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
        controls.heading("Hypotheses")
        likelihood = Binding(lambda spec: spec.likelihood, numeric.with_likelihood)
        controls.choice("Likelihood", _LIKELIHOODS, likelihood, bare=True)
        _add_numeric(controls.group(lambda spec: spec.is_numeric))
        typed, edit = controls.group(lambda spec: not spec.is_numeric), self.model.edit
        typed.buttons(
            ("Add one", lambda: edit("Add hypothesis", edits.with_hypothesis)),
            ("Equal priors", lambda: edit("Equal priors", edits.with_equal_priors)),
        )
        typed.buttons(
            ("Add a test", lambda: edit("Add a test", edits.with_test)),
            ("Paste a table", self._paste),
        )
        typed.heading("Outcomes")
        typed.text("Outcomes", Binding(edits.outcomes_text, edits.with_outcomes), bare=True)
        typed.choice(
            "Table of",
            lambda: dict(enumerate(test.name for test in self.model.spec.tests)),
            Binding(
                lambda spec: spec.tests_on_show[0], lambda spec, test: replace(spec, test=test)
            ),
            lambda spec: len(spec.tests_on_show) < len(spec.tests),
        )

    def _paste(self) -> None:
        from bayesgui.topics.bayes.pasting import with_pasted

        text = QApplication.clipboard().text()
        self.model.edit("Paste a table", lambda spec: with_pasted(spec, text))

    def _add_losses(self, controls: Controls[BayesSpec]) -> None:
        def usual() -> None:
            self.model.edit("Add losses", lambda s: losses.with_usual_actions(s, _few_names(s)))

        actions = Binding[BayesSpec, str](
            lambda spec: ", ".join(action.name for action in spec.actions),
            lambda spec, text: losses.with_actions(spec, text, _few_names(spec)),
        )
        controls.text("Actions", actions, placeholder="actions: treat, wait, reject", bare=True)
        controls.buttons(("One per hypothesis, and reject", usual), when=lambda s: not s.actions)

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


def _few_names(spec: BayesSpec) -> tuple[str, ...]:
    if len(names := names_of(spec)) > MOST_HYPOTHESES:
        raise InputError(
            f"A loss matrix takes up to {MOST_HYPOTHESES} hypotheses. For more, the mean is best "
            "under squared loss, and the median under absolute loss."
        )
    return names


def _wording(spec: BayesSpec) -> dict[str, str]:
    told, usual = spec.story, spec.story.results == story.CANCER.results
    first, second = (text[0].upper() + text[1:] for text in conditions(told))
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


def _add_numeric(controls: Controls[BayesSpec]) -> None:
    values = Binding(lambda spec: spec.numeric.values, numeric.with_values)
    controls.text("Values of h", values, placeholder="1 to 1000")
    priors = Binding(lambda spec: spec.numeric.priors, numeric.with_priors)
    controls.text("Priors", priors, placeholder="equal, 1/h or 3 2 1")
    controls.note(lambda _: "Values: 4, 6, 8 or 0 to 1 by 0.1. Priors: equal, 1/h or weights.")
    trials: Binding[BayesSpec, int] = field(lambda spec: spec.numeric.trials)
    sigma: Binding[BayesSpec, float] = field(lambda spec: spec.numeric.sigma)
    controls.number(
        "Trials, n", (1, MOST_TRIALS), trials, whole=True, when=lambda s: s.likelihood == "binomial"
    )
    controls.number("Noise σ", SIGMAS, sigma, when=lambda s: s.likelihood == "gaussian")
    controls.number("Interval", (0.01, 0.9999), field(lambda spec: spec.credible))
    controls.heading("Observations")
    seen = Binding(lambda spec: ranges.listed(spec.numeric.observations), numeric.with_observations)
    controls.text("Observations", seen, placeholder="such as 6, 6, 8", bare=True)


def _add_coin(controls: Controls[BayesSpec]) -> None:
    controls.heading("Beta prior")
    controls.number("Heads, α", PSEUDO_COUNTS, field(lambda spec: spec.alpha), (0.1, 100), log=True)
    controls.number("Tails, β", PSEUDO_COUNTS, field(lambda spec: spec.beta), (0.1, 100), log=True)
    controls.number("Interval", (0.01, 0.9999), field(lambda spec: spec.credible))
