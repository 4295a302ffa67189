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
    tab: TopicTab[E], mode: Mode[E, Any], decides: Callable[[E], bool] | None = None
) -> None:
    """Give the tab the mode's pages, and its controls below those that it has.

    A classifier's costs are typed on its page, and among the controls wherever `decides` says so.
    """
    tab.add_page(mode, ClassesPage, lambda result: isinstance(result.scores, ClassScores))
    tab.add_page(mode, ValuesPage)
    TestControls(tab.model, lambda: tab.requested.emit("test")).add(tab.controls.group(mode.active))
    if decides:
        costs, elsewhere = (
            CostEditor(tab.model),
            tab.controls.group(lambda spec: decides(spec) and not mode.active(spec)),
        )
        elsewhere.fold("Costs of mistakes", costs.add, lambda _: costs.usable)
    apply = "Apply to another file…", lambda: tab.requested.emit("apply")
    tab.controls.buttons(apply, when=mode.active)
