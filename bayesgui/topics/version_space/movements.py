"""Why S and G moved at an example, and what Find-S makes of the same examples."""

from typing import NamedTuple

import numpy as np

from bayesgui import words
from bayesgui.learners.attributes import Attributes
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.boundaries import Boundary
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.spaces import Conjunction

_LONGEST = 64  # characters of members that are named, and not just counted


class Stage(NamedTuple):
    """Find-S holds this hypothesis after an example, counted from 0, that changed it."""

    example: int
    hypothesis: Conjunction
    change: str


def find_s(attributes: Attributes, examples: TrainingSet, step: int) -> list[Stage]:
    """Return the changes before `step` to Find-S's h. It starts as ∅, and reads only positives."""
    stages = np.array([g.positive for g in examples.generalisations if g.positive < step], np.intp)
    found, before = list[Stage](), Conjunction()
    for count, example in enumerate(stages.tolist(), 1):
        now = boundaries.least_general(examples.take(stages[:count]))
        if now != before:
            found.append(Stage(example, now, _generalised(attributes, before, now)))
        before = now
    return found


def of_conjunctions(
    attributes: Attributes,
    positive: bool,
    specific: tuple[Boundary, Boundary],
    general: tuple[Boundary | None, Boundary | None],
) -> str:
    """Explain an example that leaves some hypothesis, from each boundary before and after it."""
    old, new = specific
    if (old.count, old.members) == (new.count, new.members):
        s = "S already covers it." if positive else "S already excludes it."
    elif not positive:
        s = "S loses the members that cover it."
    elif old.count == new.count == 1:
        s = f"S missed it, so S {_generalised(attributes, old.members[0], new.members[0])}."
    else:
        s = "S keeps only what can cover it, with a member for each value of a blank."
    before, after = general
    if before is None or after is None:
        return s
    if before.count > len(before.members) or after.count > len(after.members):
        does = "loses any members that miss it" if positive else "narrows any members that cover it"
        return f"{s} G {does}, and has {after.count:,}."
    return f"{s} {_of_general(attributes, positive, before.members, after.members)}"


def _of_general(
    attributes: Attributes, positive: bool, before: list[Conjunction], after: list[Conjunction]
) -> str:
    """Say what became of G's members: a positive drops some, and a negative narrows some."""
    gone, made = [h for h in before if h not in after], [h for h in after if h not in before]

    def named(members: list[Conjunction], joint: str) -> str:
        text = joint.join(" ∧ ".join(_constraints(attributes, h)) if h else "∅" for h in members)
        return text if 0 < len(text) <= _LONGEST else words.counted(len(members), "member")

    if not gone:
        return "G already covers it." if positive else "G already excludes it."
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


def _generalised(attributes: Attributes, before: Conjunction, now: Conjunction) -> str:
    if not before:
        return "takes this example's values"
    old, new = _constraints(attributes, before), _constraints(attributes, now)
    changes = {
        "drops": [c for c in old if c not in new],
        "learns": [c for c in new if c not in old],
    }
    return " and ".join(f"{verb} {words.listed(each, 2)}" for verb, each in changes.items() if each)
