"""What the working strip says of Find-S and of noise, and what typed examples mean."""

import pytest
from msgspec.structs import replace

from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.topics.version_space import TOPIC, numbers, presets


def working(spec, **changes):
    spec = replace(spec, **changes)
    return TOPIC.solve(spec, Document().table(spec.table)).working


@pytest.mark.parametrize(
    ("spec", "step", "said", "posterior"),
    [
        (presets.OPENING, 0, "h starts as ∅", r"\frac{1}{973}"),
        (presets.OPENING, 1, "h takes this example's values. h fits", r"\frac{1}{64}"),
        (presets.OPENING, 2, "h drops Humidity = Normal. h fits", r"\frac{1}{32}"),
        (presets.OPENING, 3, "Find-S ignores it", r"\frac{1}{28}"),
        (presets.OPENING, 4, "a MAP hypothesis", r"\frac{1}{6}"),
        (presets.MISLABELLED, 4, "h covers negative example 2, but", "undefined"),
    ],
)
def test_find_s_on_show_is_what_the_working_describes(spec, step, said, posterior):
    found = working(spec, step=step, find_s=True)
    assert said in found.text and posterior in found.formula[-1]
    assert not {"S", "G"} & set(found.text.split())


def test_noise_and_a_picked_hypothesis_keep_their_own_working_beside_find_s():
    for changes in ({"noise": 0.1}, {"picked": ("Sunny", *[None] * 5)}):
        spec = replace(presets.OPENING, step=4, **changes)
        assert working(spec, find_s=True) == working(spec)


def test_one_best_hypothesis_holds_its_share_and_several_hold_theirs():
    spec = replace(presets.OPENING, step=14, noise=0.1)
    assert "1 hypothesis with 4 mistakes, holds " in working(spec, table="sample:tennis").text
    assert "6 hypotheses with no mistake, hold " in working(spec).text


def test_a_long_number_is_not_read_by_its_first_digits():
    with pytest.raises(InputError, match="not a whole number"):
        numbers.with_numbers(presets.NUMBERS, "0000000016000")
