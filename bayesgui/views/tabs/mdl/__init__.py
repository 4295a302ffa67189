"""The MDL tab: its controls."""

from collections.abc import Callable

from msgspec.structs import replace

from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import Result
from bayesgui.topics.mdl import examples, in_mode
from bayesgui.topics.mdl.polynomial import PolynomialResult
from bayesgui.topics.mdl.spec import MOST_COPIES, MOST_NOISE, MOST_SIZE, MdlSpec
from bayesgui.topics.mdl.tree import TreeResult, with_threshold
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.mdl.message import MessagePage
from bayesgui.views.tabs.mdl.polynomial import ExperimentPage, TablePage
from bayesgui.views.tabs.mdl.tree import TreePage
from bayesgui.views.widgets.controls import Binding, Controls, field
from bayesgui.views.widgets.fitting import add_axis_choices

_Model = TopicModel[MdlSpec, Result[MdlSpec]]
_MODES = {
    "experiment": "Noisy cubic",
    "polynomial": "Polynomials",
    "tree": "Decision trees",
    "message": "Decode a tree",
}
_PAGES: dict[str, Callable[[AnyPageModel], Page[Result[MdlSpec]]]] = {
    "experiment": ExperimentPage,
    "polynomial": TablePage,
    "tree": TreePage,
    "message": MessagePage,
}


class Tab(TopicTab[MdlSpec, Result[MdlSpec]]):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        controls = self.controls
        mode = Binding(lambda spec: spec.mode, lambda spec, to: in_mode(spec, model.table, to))
        self.add_mode_chooser(_MODES, mode)
        self.add_table_chooser(when=lambda spec: spec.mode != "experiment")
        _add_experiment(controls.group(lambda spec: spec.mode == "experiment"))
        self._add_points(controls.group(lambda spec: spec.mode == "polynomial"))
        controls.heading("Message", lambda spec: spec.mode in ("experiment", "polynomial"))
        self._add_degree(controls.group(lambda spec: spec.mode in ("experiment", "polynomial")))
        self._add_trees(controls.group(lambda spec: spec.mode in ("tree", "message")))

    def page_for(self, result: Result[MdlSpec]) -> Callable[[AnyPageModel], Page[Result[MdlSpec]]]:
        return _PAGES[result.spec.mode]

    def _add_points(self, controls: Controls) -> None:
        def read(spec: MdlSpec) -> float:
            result = self.model.result
            found = result.contest.delta if isinstance(result, PolynomialResult) else 1.0
            return spec.resolution or found

        add_axis_choices(controls, self.model, lambda spec: replace(spec, resolution=None))
        controls.number("Resolution", (1e-300, 1e300), Binding(read, field("resolution").write))

    def _add_degree(self, controls: Controls) -> None:
        def read(spec: MdlSpec) -> int:
            result = self.model.result
            return result.degree if isinstance(result, PolynomialResult) else spec.degree or 0

        controls.count("Degree", 0, MOST_DEGREE, Binding(read, field("degree").write))
        follow = Binding(
            lambda spec: spec.degree is None,
            lambda spec, on: replace(spec, degree=None if on else read(spec)),
        )
        controls.switch("Follow the winner", follow)

    def _add_trees(self, controls: Controls) -> None:
        model = self.model
        label = Binding(
            lambda spec: examples.label_key(model.table, spec.label),
            lambda spec, key: replace(spec, label=key, questions=None, node=(), step=0),
        )
        controls.choice("Label", lambda: {c.key: c.name for c in model.table.columns}, label)
        controls.count("Row copies", 1, MOST_COPIES, field("copies"))
        controls.fold("Columns to ask about", self._add_columns)
        controls.heading("Tree")
        controls.buttons(
            ("One leaf", lambda: model.change("One leaf", questions=(), node=(), step=0)),
            ("Find best tree", lambda: model.change("Find best tree", questions=None, step=0)),
        )

        def threshold(_: MdlSpec) -> float | None:
            return model.result.threshold if isinstance(model.result, TreeResult) else None

        def write(spec: MdlSpec, value: float) -> MdlSpec:
            shown = model.current()
            return with_threshold(shown, value) if isinstance(shown, TreeResult) else spec

        controls.number(
            "Threshold",
            (-1e308, 1e308),
            Binding(threshold, write),
            when=lambda spec: threshold(spec) is not None,
        )

    def _add_columns(self, controls: Controls) -> None:
        def offered() -> dict[str, str]:
            table = self.model.table
            label = examples.label_key(table, self.model.spec.label)
            return {c.key: c.name for c in table.columns if c.kind != "text" and c.key != label}

        def ticked(spec: MdlSpec) -> tuple[str, ...]:
            return tuple(c.key for c in examples.wanted(self.model.table, spec.label, spec.columns))

        controls.checklist("Columns to ask about", offered, Binding(ticked, field("columns").write))


def _add_experiment(controls: Controls) -> None:
    controls.heading("Points from y = 4x³ − 3x + 1")
    controls.number("Sample size", (2, MOST_SIZE), field("size"), (3, 3000), log=True, whole=True)
    controls.number("Noise σ", (0, MOST_NOISE), field("noise"), (0.02, 8), log=True)
    controls.count("Seed", 0, 2**32 - 1, field("seed"))
