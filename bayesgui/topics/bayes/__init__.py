"""Bayes' rule: the cancer test, any table of hypotheses, and a coin."""

from bayesgui.data.table import Table
from bayesgui.protocol.topic import Result, Sheet, Topic
from bayesgui.topics.bayes import coin, edits, hypotheses, presets, screening, sheets
from bayesgui.topics.bayes.spec import BayesSpec


def solve(spec: BayesSpec, table: Table) -> Result[BayesSpec]:
    if spec.mode == "test":
        return screening.solve(spec)
    return coin.solve(spec, table) if spec.mode == "coin" else hypotheses.solve(spec, table)


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    on_table_chosen=edits.on_table_chosen,
    presets=presets.PRESETS,
    uses_table=lambda spec: spec.mode != "test",
    sheets=(Sheet("posterior", sheets.posterior), Sheet("history", sheets.history)),
)
