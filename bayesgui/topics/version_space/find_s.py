"""Find-S, which keeps one hypothesis: it starts as ∅, and reads only the positive examples."""

from typing import NamedTuple

import numpy as np

from bayesgui.learners.attributes import Attributes
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.topics.version_space import movements


class Stage(NamedTuple):
    """The hypothesis that Find-S holds after an example, counted from 0, that changed it."""

    example: int
    hypothesis: Conjunction
    change: str


def stages(attributes: Attributes, examples: TrainingSet, step: int) -> list[Stage]:
    """Return the changes that the first `step` examples make to h."""
    allowed = examples.generalisations
    positives = np.array([each.positive for each in allowed if each.positive < step], np.intp)
    found, before = list[Stage](), Conjunction()
    for count, example in enumerate(positives.tolist(), 1):
        now = boundaries.least_general(examples.take(positives[:count]))
        if now != before:
            found.append(Stage(example, now, movements.generalised(attributes, before, now)))
        before = now
    return found


def held(changes: list[Stage]) -> Conjunction:
    """Return h after these changes."""
    return changes[-1].hypothesis if changes else ()


def latest_change(changes: list[Stage], step: int) -> str:
    """Say what the last of `step` examples did to h, or return "" if it did nothing."""
    return changes[-1].change if changes and changes[-1].example == step - 1 else ""
