"""Messages at the limits of what is spelled out."""

from bayesgui.data.table import Table, categories
from bayesgui.datasets.selection import Selection
from bayesgui.topics.mdl import TOPIC
from bayesgui.topics.mdl.spec import MdlSpec


def test_a_field_may_have_more_choices_than_a_float_can_hold():
    labels = categories("y", [f"c{row // 4}" for row in range(200)])
    table = Table("t", (categories("x", ["a", "b"] * 100), labels))
    spec = MdlSpec(mode="message", data=Selection(label="y"), questions=())
    result = TOPIC.finished(spec, table)
    digits = str(49**196)  # each of the 196 wrong rows has one of the 49 other classes
    assert f"There are {int(digits[:5]) / 1e4:.3f}e{len(digits) - 1} choices" in result.working.text
    assert result.report["Labels recovered"].text == "200 of 200"
