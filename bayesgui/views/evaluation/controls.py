"""Choosing how a model is tested."""

from collections.abc import Callable
from typing import Generic

from bayesgui import words
from bayesgui.datasets import defaults
from bayesgui.datasets.pairs import second_of
from bayesgui.evaluation.classification import ClassScores
from bayesgui.evaluation.mode import E, Evaluation
from bayesgui.evaluation.spec import MOST_FOLDS
from bayesgui.models.topic import TopicModel
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls


class TestControls(Generic[E]):
    def __init__(self, model: TopicModel[E], choose_file: Callable[[], None]) -> None:
        self._model, self._choose_file = model, choose_file

    def add(self, controls: Controls[E]) -> None:
        controls.heading("Test")
        controls.choice("Method", self._methods, field(lambda spec: spec.testing.method))
        focus = Binding[E, str](self._focus, lambda spec, to: spec.with_testing(focus=to))
        controls.choice("Curves for", self._classes, focus, lambda _: bool(self._classes()))
        controls.switch(
            "Compare classifiers",
            field(lambda spec: spec.testing.compare),
            self._classifies,
            "Test naive Bayes, logistic regression and an MDL tree on the same rows and folds",
        )
        controls.fold("Folds, groups and test file", self._add_rest)

    def _add_rest(self, controls: Controls[E]) -> None:
        folds: Binding[E, int] = field(lambda spec: spec.testing.folds)
        controls.count("Folds", 2, MOST_FOLDS, folds, lambda spec: spec.testing.method == "folds")
        folded = controls.group(lambda spec: spec.testing.method != "file")
        folded.choice("Group by", self._groups, Binding(self._group, self._with_group))
        seed: Binding[E, int] = field(lambda spec: spec.testing.seed)
        folded.count("Seed", 0, 2**32 - 1, seed, lambda spec: spec.testing.method == "folds")
        controls.buttons(("Test on a labelled file…", self._choose_file))

    def _methods(self) -> dict[str, str]:
        spec, second = self._model.spec, second_of(self._model.table)
        k_fold = "Stratified k-fold" if self._classifies(spec) else "k-fold"
        methods = {"folds": k_fold, "leave-one-out": "Leave-one-out"}
        if second or spec.testing.method == "file":
            methods["file"] = f"On {words.clipped(second.name)}" if second else "On a second file"
        return methods

    def _classifies(self, spec: E) -> bool:
        needs = self._model.topic.needs(spec)
        return needs is not None and needs.label != "number"

    def _scores(self) -> ClassScores | None:
        result = self._model.result
        shown = result.scores if isinstance(result, Evaluation) else None
        return shown if isinstance(shown, ClassScores) else None

    def _classes(self) -> dict[str, str]:
        scores = self._scores()
        return {name: name for name in scores.judged.classes} if scores else {}

    def _focus(self, spec: E) -> str:
        scores = self._scores()
        if scores is None or spec.testing.focus in scores.judged.classes:
            return spec.testing.focus
        return scores.judged.classes[scores.judged.focus]

    def _groups(self) -> dict[int | str, str]:
        """Keys are text, so 0 stands for the default."""
        table, spec = self._model.table, self._model.spec
        needs = self._model.topic.needs(spec)
        label = defaults.label_of(table, spec.data, needs) if needs else None
        columns: dict[int | str, str] = {
            c.key: c.name for c in table.columns if c is not label and c.role != "weight"
        }
        return {0: "An id that repeats", "": "Nothing", **columns}

    def _group(self, spec: E) -> int | str:
        group = spec.testing.group
        return group if group is not None and group in self._groups() else 0

    def _with_group(self, spec: E, key: int | str) -> E:
        return spec.with_testing(group=key if isinstance(key, str) else None)
