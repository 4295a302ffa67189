"""The mode for any problem. Its mathematics loads when it is first solved, and not at launch."""

from typing import TYPE_CHECKING

from bayesgui.data.table import Table
from bayesgui.datasets.selection import Needs
from bayesgui.protocol.topic import Mode
from bayesgui.topics.bayes.spec import MOST_OUTCOMES, BayesSpec

if TYPE_CHECKING:
    from bayesgui.topics.bayes.belief import ProblemResult

NEEDS = Needs("Bayes' rule", "classes", least_classes=1, most_classes=MOST_OUTCOMES, empty=True)


def solve(spec: BayesSpec, table: Table) -> "ProblemResult":
    from bayesgui.topics.bayes import hypotheses, numeric

    return numeric.solve(spec) if spec.is_numeric else hypotheses.solve(spec, table)


HYPOTHESES = Mode("table", "Any problem", solve, lambda spec: NEEDS if spec.table else None)
