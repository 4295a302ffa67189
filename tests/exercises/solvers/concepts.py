"""Version spaces, by trying every hypothesis."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

from .page import Part, find, numbers, table


def _covers(hypothesis, instance):
    return all(h in ("?", value) for h, value in zip(hypothesis, instance, strict=True))


def _version_space(text):
    rows = table(text)
    _, *names, label = rows[0]
    values = [
        find(rf"{name} (?:is|are) ([\w ,]+)[;.]", text).replace(" or ", ", ").split(", ")
        for name in names
    ]
    examples = [([row[name] for name in names], row[label] == "yes") for row in rows]
    assert any(yes for _, yes in examples), "the hypothesis that covers nothing would count"
    everything = product(*[[*choices, "?"] for choices in values])
    return names, [h for h in everything if all(_covers(h, x) == yes for x, yes in examples)]


def boundaries(text):
    _, space = _version_space(text)
    specific = {h for h in space if not any(g != h and _covers(h, g) for g in space)}
    general = {h for h in space if not any(g != h and _covers(g, h) for g in space)}
    return [Part(specific), Part(general), Part(len(space))]


def vote(text):
    names, space = _version_space(text)
    lines = (find(rf"- {letter} has (.+)", text) for letter in "AB")
    instances = ([find(rf"{name} = (\w+)", line) for name in names] for line in lines)
    ayes = (sum(_covers(h, instance) for h in space) for instance in instances)
    return [Part(len(space)), *(Part(Fraction(each, len(space))) for each in ayes)]


def rectangles(text):
    low, high = map(int, numbers("whole numbers from # to #", text))
    points = [(int(row["x"]), int(row["y"]), row["label"] == "positive") for row in table(text)]
    spans = list(combinations_with_replacement(range(low, high + 1), 2))
    across = [(a, b) for a, b in spans if all(a <= x <= b for x, _, inside in points if inside)]
    space = [
        (a, b, c, d)
        for (a, b), (c, d) in product(across, spans)
        if all((a <= x <= b and c <= y <= d) == inside for x, y, inside in points)
    ]
    x, y = map(int, numbers(r"the point \(#, #\)", text))
    ayes = sum(a <= x <= b and c <= y <= d for a, b, c, d in space)
    return [Part(len(space)), Part(Fraction(ayes, len(space)))]
