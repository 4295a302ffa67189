"""A Bayes optimal result as tables to export."""

import numpy as np

from bayesgui.data.table import Table, categories, numbers
from bayesgui.protocol.topic import Sheet
from bayesgui.topics.bayes_optimal.rules import NAMES
from bayesgui.topics.bayes_optimal.space import SpaceResult
from bayesgui.topics.bayes_optimal.vote import VoteResult

Solved = VoteResult | SpaceResult


def _errors(result: Solved, table: Table) -> Table:
    errors = result.contest.errors if isinstance(result, VoteResult) else result.comparison.errors
    columns = [categories("rule", NAMES), numbers("expected error", errors)]
    if isinstance(result, VoteResult) and result.simulated is not None:
        columns.append(numbers(f"mean of {result.trials} trials", result.simulated))
    return Table("Errors", tuple(columns))


def _answers(result: Solved, table: Table) -> Table:
    """How often each rule gives each label, or says yes to each instance."""
    if isinstance(result, VoteResult):
        instances, labels = result.contest.votes.shape
        answers = result.contest.answers.reshape(len(NAMES), -1)
        keys = [
            numbers("instance", np.repeat(np.arange(instances) + 1, labels)),
            categories("label", result.labels * instances),
            numbers("vote", result.contest.votes.ravel()),
        ]
    else:
        answers = result.comparison.answers
        names = map(result.source.instance_name, range(answers.shape[1]))
        keys = [categories("instance", names, kind="text")]
    return Table("Answers", (*keys, *map(numbers, NAMES, answers)))


def _curves(result: Solved, table: Table) -> Table:
    assert isinstance(result, SpaceResult)
    errors = result.curves.errors
    counts = numbers("examples", np.arange(errors.shape[1]))
    return Table("Learning curves", (counts, *map(numbers, NAMES, errors)))


SHEETS: tuple[Sheet[Solved], ...] = (
    Sheet("errors", _errors),
    Sheet("answers", _answers),
    Sheet("learning curves", _curves, lambda result: isinstance(result, SpaceResult)),
)
