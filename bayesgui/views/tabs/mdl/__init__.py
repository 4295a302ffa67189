"""The MDL tab: its controls."""

from msgspec.structs import replace

from bayesgui.data import dates
from bayesgui.learners.tree import MOST_COPIES
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import any_of
from bayesgui.topics.mdl.evaluate import EVALUATE, tests_polynomial, tests_tree
from bayesgui.topics.mdl.message import MESSAGE
from bayesgui.topics.mdl.polynomial import CUBIC, EXPERIMENT, POLYNOMIAL
from bayesgui.topics.mdl.spec import MOST_NOISE, MOST_SIZE, MdlSpec
from bayesgui.topics.mdl.tree import TREE, with_threshold
from bayesgui.views.evaluation import add_evaluation
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.mdl.message import MessagePage
from bayesgui.views.tabs.mdl.polynomial import ExperimentPage, TablePage
from bayesgui.views.tabs.mdl.tree import TreePage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_MODELS = {TREE.key: "Decision tree", POLYNOMIAL.key: "Polynomial"}
_WINNER = -1
_DEGREES = {_WINNER: "The winner"} | {degree: str(degree) for degree in range(MOST_DEGREE + 1)}


class Tab(TopicTab[MdlSpec]):
    def __init__(self, model: TopicModel[MdlSpec]) -> None:
        super().__init__(model)
        self.add_page(EXPERIMENT, ExperimentPage)
        self.add_page(POLYNOMIAL, TablePage)
        self.add_page(TREE, TreePage)
        self.add_page(MESSAGE, MessagePage)
        controls, trees = self.controls, any_of(TREE, MESSAGE)
        self.data.add_table(controls)
        tested = Binding[MdlSpec, str](lambda spec: spec.tested, self._with_tested)
        controls.choice("Model", _MODELS, tested, EVALUATE.active)
        self.data.add_label(controls)
        controls.count(
            "Row copies",
            1,
            MOST_COPIES,
            field(lambda spec: spec.copies),
            lambda spec: trees(spec) or tests_tree(spec),
        )
        self.data.add_columns(controls, self._add_resolution)
        _add_experiment(controls.group(EXPERIMENT.active))
        self._add_degree(controls.group(any_of(EXPERIMENT, POLYNOMIAL)))
        self._add_tree(controls.group(trees))
        degree = Binding[MdlSpec, int](
            lambda spec: _WINNER if spec.degree is None else spec.degree,
            lambda spec, to: replace(spec, degree=None if to == _WINNER else to),
        )
        controls.choice("Degree", _DEGREES, degree, tests_polynomial)
        add_evaluation(self, EVALUATE)

    def _with_tested(self, spec: MdlSpec, key: str) -> MdlSpec:
        """Go by way of that model's own mode, which finds it a table if this one does not suit."""
        topic, table = self.model.topic, self.model.table
        there = topic.with_mode(spec, key, table)
        return replace(there, mode=EVALUATE.key, tested="tree" if key == TREE.key else "polynomial")

    def _add_resolution(self, controls: Controls[MdlSpec]) -> None:
        def read(spec: MdlSpec) -> float:
            result = self.model.shown(POLYNOMIAL)
            return spec.resolution or (result.comparison.delta if result else 1.0)

        resolution = Binding(read, lambda spec, step: replace(spec, resolution=step))
        controls.number("Resolution", (1e-300, 1e300), resolution, when=POLYNOMIAL.active)

    def _add_degree(self, controls: Controls[MdlSpec]) -> None:
        def read(spec: MdlSpec) -> int:
            result = self.model.shown(EXPERIMENT, POLYNOMIAL)
            return result.degree if result else spec.degree or 0

        controls.heading("Message")
        degree = Binding(read, lambda spec, to: replace(spec, degree=to))
        controls.count("Degree", 0, MOST_DEGREE, degree)
        follow = Binding[MdlSpec, bool](
            lambda spec: spec.degree is None,
            lambda spec, on: replace(spec, degree=None if on else read(spec)),
        )
        controls.switch("Follow the winner", follow)

    def _add_tree(self, controls: Controls[MdlSpec]) -> None:
        model = self.model
        controls.heading("Tree")
        controls.buttons(
            ("One leaf", lambda: model.change("One leaf", questions=(), node=(), step=0)),
            ("Find best tree", lambda: model.change("Find best tree", questions=None, step=0)),
        )

        def threshold() -> float | None:
            result = model.shown(TREE)
            return result.threshold if result else None

        typed = Binding[MdlSpec, float](
            lambda _: threshold() or 0.0, lambda _, to: with_threshold(model.current(TREE), to)
        )
        day = Binding[MdlSpec, str](
            lambda spec: dates.exact(typed.read(spec)),
            lambda _, to: with_threshold(model.current(TREE), dates.parse(to)),
        )

        def dated(_: MdlSpec) -> bool:
            result = model.shown(TREE)
            return result is not None and result.dated

        controls.number(
            "Threshold",
            (-1e308, 1e308),
            typed,
            when=lambda s: threshold() is not None and not dated(s),
        )
        controls.text("Last date", day, when=dated)


def _add_experiment(controls: Controls[MdlSpec]) -> None:
    controls.heading(f"Points from {CUBIC}")
    controls.number(
        "Sample size",
        (2, MOST_SIZE),
        field(lambda spec: spec.size),
        (3, 3000),
        log=True,
        whole=True,
    )
    controls.number("Noise σ", (0, MOST_NOISE), field(lambda spec: spec.noise), (0.02, 8), log=True)
    controls.count("Seed", 0, 2**32 - 1, field(lambda spec: spec.seed))
