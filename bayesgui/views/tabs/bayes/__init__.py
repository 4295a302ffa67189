"""The Bayes' rule tab: its controls."""

from collections.abc import Callable

from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import edits, sequence
from bayesgui.topics.bayes.screening import ScreeningResult
from bayesgui.topics.bayes.spec import PSEUDO_COUNTS, BayesSpec
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.bayes.coin import CoinPage
from bayesgui.views.tabs.bayes.hypotheses import HypothesesPage
from bayesgui.views.tabs.bayes.screening import ScreeningPage
from bayesgui.views.widgets.controls import Binding, Controls, field
from bayesgui.views.widgets.inputs import Segments

_MODES = {"test": "The cancer test", "table": "Any problem", "coin": "A coin"}
_PAGES: dict[str, Callable[[AnyPageModel], Page[Result[BayesSpec]]]] = {
    "test": ScreeningPage,
    "table": HypothesesPage,
    "coin": CoinPage,
}
_TYPED = Binding(sequence.as_text, sequence.with_text)
_FIRST_TABLE = "sample:tennis"


class Tab(TopicTab[BayesSpec, Result[BayesSpec]]):
    def __init__(self, model: TopicModel[BayesSpec, Result[BayesSpec]]) -> None:
        super().__init__(model)
        controls = self.controls
        mode = Binding(
            lambda spec: spec.mode, lambda spec, to: edits.with_mode(spec, model.table, to)
        )
        self.add_mode_chooser(_MODES, mode)
        self._add_test(controls.group(lambda spec: spec.mode == "test"))
        self._add_hypotheses(controls.group(lambda spec: spec.mode == "table"))
        _add_coin(controls.group(lambda spec: spec.mode == "coin"))
        self._add_observations(controls.group(lambda spec: spec.mode != "test"))

    def page_for(
        self, result: Result[BayesSpec]
    ) -> Callable[[AnyPageModel], Page[Result[BayesSpec]]]:
        return _PAGES[result.spec.mode]

    def _add_test(self, controls: Controls) -> None:
        def tipping_points(_: BayesSpec) -> str:
            result = self.model.result
            return result.tipping_points if isinstance(result, ScreeningResult) else ""

        controls.heading("How common is cancer?")
        controls.number("Prior", (0, 1), field("prior"), (1e-5, 1), log=True)
        controls.heading("Who tests positive?")
        controls.number("With cancer", (0, 1), field("sensitivity"), (0.1, 1), log=True)
        controls.number("If healthy", (0, 1), field("false_alarm"), (1e-4, 1), log=True)
        controls.heading("Test results")
        controls.text("Results", _TYPED, placeholder="such as + + -", bare=True)
        self._add_buttons(controls, "Positive", "Negative")
        controls.fold("Tipping points", lambda inner: inner.note(tipping_points))

    def _add_hypotheses(self, controls: Controls) -> None:
        controls.heading("Hypotheses")
        controls.buttons(
            ("Add one", lambda: self.model.edit("Add hypothesis", edits.with_hypothesis)),
            ("Equal priors", lambda: self.model.edit("Equal priors", edits.with_equal_priors)),
        )
        controls.heading("Outcomes")
        outcomes = Binding(lambda spec: ", ".join(spec.outcomes), edits.with_outcomes)
        controls.text("Outcomes", outcomes, bare=True)

    def _add_observations(self, controls: Controls) -> None:
        source = Segments({False: "Typed", True: "From a column"})
        source.chosen.connect(self._use_table)
        controls.heading("Observations")
        controls.add(source, lambda spec: source.show_value(bool(spec.table)))

        typed = controls.group(lambda spec: not spec.table)
        typed.text("Observations", _TYPED, placeholder="a*5 repeats a five times", bare=True)
        self._add_buttons(typed.group(lambda spec: spec.mode == "coin"), "Heads", "Tails")
        typed.note(
            lambda _: "Or click an outcome on the right to observe it.",
            lambda spec: spec.mode == "table",
        )

        tabled = controls.group(lambda spec: bool(spec.table))
        self.add_table_chooser(tabled)
        column = Binding(
            lambda spec: spec.column,
            lambda spec, key: edits.with_column(spec, self.model.table, key),
        )
        tabled.choice("Column", self._columns, column)
        heads = Binding(
            lambda spec: sequence.heads_value(spec, tuple(self._values())), field("heads").write
        )
        tabled.choice("Heads is", self._values, heads, lambda spec: spec.mode == "coin")

    def _add_buttons(self, controls: Controls, first: str, second: str) -> None:
        def adder(name: str, code: int) -> tuple[str, Callable[[], None]]:
            text = f"Add {name.lower()}"
            return text, lambda: self.model.edit(text, lambda spec: sequence.appended(spec, code))

        controls.buttons(adder(first, 0), adder(second, 1))
        controls.buttons(
            ("Remove last", lambda: self.model.edit("Remove last", sequence.without)),
            ("Clear", lambda: self.model.edit("Clear", lambda s: sequence.with_typed(s, ()))),
        )

    def _use_table(self, wanted: bool) -> None:
        if wanted != bool(self.model.spec.table):
            newest = next(reversed(self.model.own_tables()), _FIRST_TABLE)
            self.model.choose_table(newest if wanted else "")

    def _columns(self) -> dict[str, str]:
        return {column.key: column.name for column in sequence.candidates(self.model.table)}

    def _values(self) -> dict[str, str]:
        return {value: value for value in sequence.values(self.model.spec, self.model.table)}


def _add_coin(controls: Controls) -> None:
    controls.heading("Beta prior")
    controls.number("Heads, α", PSEUDO_COUNTS, field("alpha"), (0.1, 100), log=True)
    controls.number("Tails, β", PSEUDO_COUNTS, field("beta"), (0.1, 100), log=True)
    controls.number("Interval", (0.01, 0.9999), field("credible"))
