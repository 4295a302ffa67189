"""Bayes' rule: one test, any problem from given probabilities, and a coin."""

from bayesgui.protocol.topic import Topic
from bayesgui.topics.bayes import edits, presets
from bayesgui.topics.bayes.any_problem import HYPOTHESES
from bayesgui.topics.bayes.coin import COIN
from bayesgui.topics.bayes.screening import SCREENING

TOPIC = Topic(
    opening=presets.OPENING,
    modes=(SCREENING, HYPOTHESES, COIN),
    presets=presets.PRESETS,
    on_table_chosen=edits.on_table_chosen,
    on_mode_chosen=edits.on_mode_chosen,
    on_data_selected=edits.on_data_selected,
)
