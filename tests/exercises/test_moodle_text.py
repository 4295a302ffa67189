"""An answer's own signs are not taken for Moodle's."""

import re
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from bayesgui.exercises.homework import Homework
from bayesgui.exercises.moodle import as_moodle
from bayesgui.exercises.problem import Part
from tests.exercises import moodle
from tests.exercises.kinds import all_kinds

SIGNS = "<=50K", "=1", "%50% off", "C#", "{a}", "R&", "it's (b)", "a\\", "a\\#"


@pytest.mark.parametrize("choices", [(), SIGNS])
def test_signs_survive_without_numbered_entities(choices):
    kind = all_kinds()["coin"]
    parts = tuple(Part("Class", each, choices=choices) for each in SIGNS)
    homework = Homework("age<30", 0, [kind], [[replace(kind.draw(""), parts=parts)]])
    category, question = ElementTree.fromstring(as_moodle(homework, {}))
    assert "/age< 30/" in category.findtext("category/text")
    assert not re.search(r"\{1:.*&(amp;)?#", question.findtext("questiontext/text"))
    for field, answer in zip(moodle.fields(question), SIGNS, strict=True):
        assert [each for each in SIGNS if moodle.graded(field, each)[0]] == [answer]
