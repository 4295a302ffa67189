"""What the card of scores says that each rule answers."""

import pytest
from msgspec.structs import replace

from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, MAP
from bayesgui.protocol.topic import NO_TABLE
from bayesgui.topics.bayes_optimal import TOPIC
from bayesgui.topics.bayes_optimal.spec import voter


@pytest.mark.parametrize("count", [2, 6, 7, 10])
def test_unanimous_votes_name_every_instance_though_their_sum_rounds_below_one(count):
    result = TOPIC.solve(replace(TOPIC.opening, voters=(voter(1, "A", "B"),) * count), NO_TABLE)
    assert [result.answer(rule) for rule in (MAP, BAYES, GIBBS)] == ["A, B"] * 3
