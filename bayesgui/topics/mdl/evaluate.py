"""Testing the tree or the polynomial on rows that it has not seen."""

from dataclasses import replace
from typing import Any

from bayesgui.data.table import Table
from bayesgui.datasets.selection import Needs
from bayesgui.evaluation.learner import Learner
from bayesgui.evaluation.mode import Evaluation, evaluation_mode
from bayesgui.learners import polynomial, shortest_curve, tree
from bayesgui.notices import Notice, Remedy
from bayesgui.protocol.report import Fact
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.tree import options_of, row_copies

_BY_HAND = Notice(
    "Your tree keeps its questions in every fold. If they were chosen on these rows, the test "
    "flatters it.",
    warning=True,
    remedy=Remedy("Test the search instead", {"questions": None}),
)


def tests_tree(spec: MdlSpec) -> bool:
    return EVALUATE.active(spec) and spec.tested == "tree"


def tests_polynomial(spec: MdlSpec) -> bool:
    return EVALUATE.active(spec) and spec.tested == "polynomial"


def _needs(spec: MdlSpec) -> Needs:
    return tree.NEEDS if spec.tested == "tree" else polynomial.NEEDS


def _learner(spec: MdlSpec) -> Learner:
    chosen = "the shortest message, found afresh in each fit"
    if spec.tested == "polynomial":
        options = shortest_curve.Options(spec.resolution, spec.degree)
        degree = Fact("Degree", chosen if spec.degree is None else spec.degree)
        return Learner(shortest_curve.fit, options, (degree,))
    origin = Fact("Tree", chosen if spec.questions is None else "yours, with its leaves refitted")
    return Learner(tree.fit, options_of(spec), (origin, *row_copies(spec.copies)))


def _solve(spec: MdlSpec, table: Table) -> Evaluation[Any]:
    result: Evaluation[Any] = _SHARED.solve(spec, table)
    if tests_tree(spec) and spec.questions and result.on_own_table:
        return replace(result, notices=(_BY_HAND, *result.notices))
    return result


_SHARED = evaluation_mode(_needs, _learner)
EVALUATE = replace(_SHARED, solve=_solve)
