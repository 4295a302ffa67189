import pytest

from bayesgui.errors import InputError
from bayesgui.exercises.attempt import Attempt, Tally
from bayesgui.exercises.marking import mark
from bayesgui.exercises.problem import Mistake, Part, short
from tests.exercises.kinds import all_kinds

CANCER = Part(
    "Posterior",
    49 / 235,
    0.01,
    probability=True,
    mistakes=(Mistake(0.98, "reversed"), Mistake(0.97, "no prior"), Mistake(0.00784, "joint")),
)
GENERAL = Part(
    "G",
    "(Sunny, ?, ?); (?, Warm, ?)",
    mistakes=(Mistake("(Sunny, ?, ?)", "one is missing"),),
)


@pytest.mark.parametrize(
    "typed",
    ["0.21", "21%", "0,21", "49/235", ".2085", " 20,9 % ", "49 / 235", "2.1e-1", "≈ 0.21", "⅕"],
)
def test_a_number_may_be_typed_in_many_ways(typed):
    assert mark(CANCER, typed).right


@pytest.mark.parametrize(
    ("typed", "remark"),
    [("98%", "reversed"), ("0.97", "no prior"), ("0.0078", "joint"), ("0", ""), ("0.22", "")],
)
def test_a_wrong_number_is_told_the_nearest_mistake_that_it_matches(typed, remark):
    found = mark(CANCER, typed)
    assert (found.right, found.remark) == (False, remark)


@pytest.mark.parametrize("typed", ["low", "1/0", "nan", "inf", "0.2.1", "1½", "21", "-0.21"])
def test_what_is_no_probability_is_refused_and_not_marked(typed):
    with pytest.raises(InputError):
        mark(CANCER, typed)


def test_the_tolerance_includes_its_ends():
    part = Part("Slope", 0.3, 0.01)
    assert [mark(part, typed).right for typed in ("0.29", "0.31", "0.3101")] == [True, True, False]


def test_a_comma_may_part_decimals_or_thousands():
    assert mark(Part("Count", 1234), "1,234").right
    assert mark(Part("Mean", 1.234, 0.001), "1,234").right
    assert mark(Part("Log", -1234.5, 0.01), "\u22121,234.5 nats").right
    assert not mark(Part("Count", 123), "0,123").right


def test_a_relative_tolerance_follows_the_answer_and_does_not_tell_its_size():
    part = Part("Evidence", 5.191e-12, 0.01, relative=True)
    assert mark(part, "5.2e-12").right and not mark(part, "0").right
    assert (part.prompt, part.shown) == ("Evidence, to within 1%", "5.191e\u221212")


@pytest.mark.parametrize(
    "typed",
    [
        "(?, warm, ?); (sunny, ?, ?)",
        "Sunny,?,?;?,Warm,?",
        "{<Sunny, ?, ?>, <?, Warm, ?>}",
        "(Sunny ? ?) and (? Warm ?)",
        "⟨Sunny,?,?⟩ ⟨?,Warm,?⟩",
        "[Sunny,?,?], [?,Warm,?]",
        "<Sunny ? ?> <? Warm ?>",
        "G = {(Sunny, ?, ?), (?, Warm, ?)}.",
    ],
)
def test_hypotheses_may_come_in_any_order_and_any_brackets(typed):
    assert mark(GENERAL, typed).right


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("4 ≤ x ≤ 6, 3 ≤ y ≤ 5", "4<=x<=6, 3<=y<=5", "4<x<6, 3<y<5"),
        ("2, 4 and 8", "2, 4, 8", "2, 4"),
        ("∅", "empty", "?"),
        (">50K", "> 50k", "<50K"),
    ],
)
def test_text_may_be_typed_on_a_plain_keyboard(answer, right, wrong):
    assert [mark(Part("Answer", answer), typed).right for typed in (right, wrong)] == [True, False]


def test_hypotheses_must_all_be_there_with_each_value_in_its_place():
    assert mark(GENERAL, "sunny ? ?").remark == "one is missing"
    assert not mark(GENERAL, "(?, Sunny, ?); (Warm, ?, ?)").right
    assert not mark(GENERAL, "(Sunny, ?, ?); (?, Warm, ?); (?, ?, ?)").right


def test_numbers_are_written_alike_whatever_their_last_bits():
    assert {short(0.15625 * (1 + noise)) for noise in (-4e-16, 0, 4e-16)} == {"0.1563"}
    assert [short(each) for each in (0.5, 120, 43758, -2.0)] == ["0.5", "120", "43,758", "\u22122"]


def test_hints_stop_short_of_the_last_line():
    kind = all_kinds()["one-test"]
    attempt = Attempt(kind, problem := kind.draw("hints"))
    for _ in range(20):
        attempt.hint()
    assert attempt.working == problem.working[:-1] and not attempt.over


@pytest.mark.parametrize("stored", ["", "{", "[1]", '{"coin": "many"}'])
def test_a_damaged_tally_starts_afresh(stored):
    assert Tally(stored).of(all_kinds()["coin"]) == (0, 0)
