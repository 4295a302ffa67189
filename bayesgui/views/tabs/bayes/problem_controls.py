"""The controls of Any problem: its table or its numbers, and its actions."""

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from bayesgui.errors import InputError
from bayesgui.models.topic import TopicModel
from bayesgui.topics.bayes import edits, losses, numeric, ranges
from bayesgui.topics.bayes.hypotheses import names_of
from bayesgui.topics.bayes.pasting import with_pasted
from bayesgui.topics.bayes.spec import (
    MOST_HYPOTHESES,
    MOST_TRIALS,
    SIGMAS,
    BayesSpec,
)
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_LIKELIHOODS = {"table": "A table of likelihoods"} | {
    key: family.title for key, family in numeric.FAMILIES.items()
}


def add_hypotheses(model: TopicModel[BayesSpec], controls: Controls[BayesSpec]) -> None:
    controls.heading("Hypotheses")
    likelihood = Binding(lambda spec: spec.likelihood, numeric.with_likelihood)
    controls.choice("Likelihood", _LIKELIHOODS, likelihood, bare=True)
    _add_numeric(controls.group(lambda spec: spec.is_numeric))
    typed, edit = controls.group(lambda spec: not spec.is_numeric), model.edit
    typed.buttons(
        ("Add one", lambda: edit("Add hypothesis", edits.with_hypothesis)),
        ("Equal priors", lambda: edit("Equal priors", edits.with_equal_priors)),
    )
    typed.buttons(
        ("Add a test", lambda: edit("Add a test", edits.with_test)),
        ("Paste a table", lambda: _paste(model)),
    )
    typed.heading("Outcomes")
    typed.text("Outcomes", Binding(edits.outcomes_text, edits.with_outcomes), bare=True)
    typed.choice(
        "Table of",
        lambda: dict(enumerate(test.name for test in model.spec.tests)),
        Binding(lambda spec: spec.tests_on_show[0], lambda spec, test: replace(spec, test=test)),
        lambda spec: len(spec.tests_on_show) < len(spec.tests),
    )


def _paste(model: TopicModel[BayesSpec]) -> None:
    text = QApplication.clipboard().text()
    model.edit("Paste a table", lambda spec: with_pasted(spec, text))


def add_losses(model: TopicModel[BayesSpec], controls: Controls[BayesSpec]) -> None:
    def usual() -> None:
        model.edit("Add losses", lambda s: losses.with_usual_actions(s, _few_names(s)))

    actions = Binding[BayesSpec, str](
        lambda spec: ", ".join(action.name for action in spec.actions),
        lambda spec, text: losses.with_actions(spec, text, _few_names(spec)),
    )
    controls.text("Actions", actions, placeholder="actions: treat, wait, reject", bare=True)
    controls.buttons(("One per hypothesis, and reject", usual), when=lambda s: not s.actions)


def _few_names(spec: BayesSpec) -> tuple[str, ...]:
    if len(names := names_of(spec)) > MOST_HYPOTHESES:
        raise InputError(
            f"A loss matrix takes up to {MOST_HYPOTHESES} hypotheses. For more, the mean is best "
            "under squared loss, and the median under absolute loss."
        )
    return names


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
