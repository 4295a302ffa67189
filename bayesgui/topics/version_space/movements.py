"""Why S and G moved at an example."""

from bayesgui import words
from bayesgui.learners.attributes import Attributes
from bayesgui.maths.version_space.boundaries import Boundary
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.topics.version_space.boundaries import Boundaries

_LONGEST = 64  # characters of members that are named, and not just counted


def unmoved(boundary: str, positive: bool) -> str:
    return f"{boundary} already {'covers' if positive else 'excludes'} it."


def of_conjunctions(
    attributes: Attributes, positive: bool, before: Boundaries, after: Boundaries
) -> str:
    """Explain an example that leaves some hypothesis, from the boundaries before and after it."""
    s = _of_specific(attributes, positive, before.specific, after.specific)
    if before.general is None or after.general is None:
        return s
    return f"{s} {_of_general(attributes, positive, before.general, after.general)}"


def _of_specific(attributes: Attributes, positive: bool, old: Boundary, new: Boundary) -> str:
    if old == new:
        return unmoved("S", positive)
    if not positive:
        return "S loses the members that cover it."
    if old.count == new.count == 1:
        return f"S missed it, so S {generalised(attributes, old.members[0], new.members[0])}."
    return "S keeps only what can cover it, with a member for each value of a blank."


def _of_general(attributes: Attributes, positive: bool, old: Boundary, new: Boundary) -> str:
    """Say what became of G's members: a positive drops some, and a negative narrows some."""
    before, after = old.members, new.members
    if old.count > len(before) or new.count > len(after):
        does = "loses any members that miss it" if positive else "narrows any members that cover it"
        return f"G {does}, and has {new.count:,}."
    gone, made = [h for h in before if h not in after], [h for h in after if h not in before]

    def named(members: list[Conjunction], joint: str) -> str:
        text = joint.join(" ∧ ".join(_constraints(attributes, h)) if h else "∅" for h in members)
        return text if 0 < len(text) <= _LONGEST else words.counted(len(members), "member")

    if not gone:
        return unmoved("G", positive)
    if positive or not made:
        return f"G drops {named(gone, ' and ')}, which {'missed' if positive else 'covered'} it."
    if len(gone) == len(before):
        return f"G covered it, so G narrows to {named(made, ' or ')}."
    return f"G narrows {named(gone, ' and ')}, which covered it, to {named(made, ' or ')}."


def _constraints(attributes: Attributes, hypothesis: Conjunction) -> list[str]:
    pairs = zip(attributes.varying, attributes.values(hypothesis), strict=True)
    return [
        f"{words.clipped(each.name, 20)} = {words.clipped(value, 20)}"
        for each, value in pairs
        if value is not None
    ]


def generalised(attributes: Attributes, before: Conjunction, now: Conjunction) -> str:
    """Say how a most specific hypothesis changed, as in "drops Humidity = Normal"."""
    if not before:
        return "takes this example's values"
    old, new = _constraints(attributes, before), _constraints(attributes, now)
    changes = {
        "drops": [c for c in old if c not in new],
        "learns": [c for c in new if c not in old],
    }
    return " and ".join(f"{verb} {words.listed(each, 2)}" for verb, each in changes.items() if each)
