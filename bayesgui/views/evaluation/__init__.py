"""The pages and controls of “Is it any good?”, which the tabs share."""

from collections.abc import Callable
from typing import Any

from bayesgui.evaluation.classification import ClassScores
from bayesgui.evaluation.mode import E
from bayesgui.protocol.topic import Mode
from bayesgui.views.evaluation.classes import ClassesPage
from bayesgui.views.evaluation.controls import TestControls
from bayesgui.views.evaluation.costs import CostEditor
from bayesgui.views.evaluation.values import ValuesPage
from bayesgui.views.frame import TopicTab


def add_evaluation(
    tab: TopicTab[E], mode: Mode[E, Any], decides: Callable[[E], bool] = lambda _: False
) -> None:
    """Give the tab the mode's pages, and its controls below those that it has.

    A classifier's costs are typed in that mode, and wherever else `decides` says so.
    """
    tab.add_page(mode, ClassesPage, lambda result: isinstance(result.scores, ClassScores))
    tab.add_page(mode, ValuesPage)
    TestControls(tab.model, lambda: tab.requested.emit("test")).add(tab.controls.group(mode.active))
    costs = CostEditor(tab.model)

    def folded(spec: E) -> bool:
        return costs.usable and (not costs.few if mode.active(spec) else decides(spec))

    tab.controls.fold("Costs of mistakes", costs.add, folded)
    apply = "Apply to another file…", lambda: tab.requested.emit("apply")
    tab.controls.buttons(apply, when=mode.active)
