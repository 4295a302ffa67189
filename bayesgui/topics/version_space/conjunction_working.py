"""What is said of each example, and of a hypothesis that is picked."""

import math
from dataclasses import dataclass

from bayesgui import words
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.concept import Elimination, count
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.boundaries import Boundary
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.posterior import Mistakes
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.maths.version_space.subsets import MOST_GROUPS
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.version_space import movements, results


@dataclass(frozen=True, eq=False)
class Boundaries:
    """S and G at one step, whatever the noise."""

    specific: Boundary  # with no member where the version space is empty
    general: Boundary | None = None  # None where it is too large to find
    lattice: tuple[list[list[Conjunction]], list[tuple[int, int]]] | None = None
    conflict: tuple[int, ...] = ()  # examples that cannot all be right; the negatives are last


def in_rows(dataset: Dataset, *examples: int) -> str:
    """Name examples by their rows in the table."""
    return words.listed(f"{dataset.rows[example] + 1:,}" for example in examples)


def examples_named(dataset: Dataset, examples: list[int]) -> str:
    return f"{'examples' if len(examples) > 1 else 'example'} {in_rows(dataset, *examples)}"


def step_working(
    run: Elimination, step: int, before: Boundaries, found: Boundaries, mistakes: Mistakes | None
) -> Working:
    total = run.examples.space.count
    if step == 0:
        return results.before_examples(total, "distinct conjunctions")
    positive = bool(run.examples.labels[step - 1])
    noun = "Row" if run.dataset.table.weight else "Example"  # which counts as several examples
    title = f"{noun} {in_rows(run.dataset, step - 1)} is {results.sign(positive)}"
    if mistakes:
        return results.softened(title, mistakes)
    if found.conflict:
        why = why_empty(run.dataset, run.examples, found.conflict)
    else:
        specific, general = (before.specific, found.specific), (before.general, found.general)
        why = movements.of_conjunctions(run.attributes, positive, specific, general)
    return results.eliminated(title, run.sizes.at(step - 1), run.sizes.at(step), total, why)


def sides(examples: TrainingSet, conflict: tuple[int, ...]) -> tuple[list[int], list[int]]:
    """Return a conflict's positive examples and its negative ones."""
    labels = examples.labels
    return [each for each in conflict if labels[each]], [e for e in conflict if not labels[e]]


def why_empty(dataset: Dataset, examples: TrainingSet, conflict: tuple[int, ...]) -> str:
    positives, negatives = sides(examples, conflict)
    if len(negatives) > 1:
        return (
            f"Whatever the blank cells hold, a conjunction that covers positive "
            f"{examples_named(dataset, positives)} also covers one of negative "
            f"{examples_named(dataset, negatives)}. A label is wrong, a blank holds a value that "
            "is not declared, or the concept is no conjunction."
        )
    if len(positives) == 1:
        return (
            f"Examples {in_rows(dataset, *sorted(conflict))} have the same values and opposite "
            "labels, so no hypothesis fits both and the posterior is undefined."
        )
    return (
        f"Any conjunction that covers positive examples {in_rows(dataset, *positives)} also covers "
        f"negative example {in_rows(dataset, *negatives)}. A label is wrong, or the concept is no "
        "conjunction."
    )


def fate_working(
    run: Elimination, step: int, found: Boundaries, mistakes: Mistakes | None, picked: Conjunction
) -> Working:
    first, wrong = boundaries.first_mistake(run.examples.take(slice(step)), picked)
    text, size = "It fits every example so far.", run.sizes.at(step)
    if first is not None:
        positive = bool(run.examples.labels[first])
        verb = "was its first mistake" if mistakes else "removed it"
        text = (
            f"Example {in_rows(run.dataset, first)} {verb}: that example is "
            f"{results.sign(positive)}, and h calls it {results.sign(not positive)}."
        )
    rule = r"P(h \mid D) = \frac{P(D \mid h)}{\textstyle\sum_{h'} P(D \mid h')}"
    if mistakes:
        log = (wrong - mistakes.fewest) * (math.log(mistakes.noise) - math.log1p(-mistakes.noise))
        text += f" It makes {words.counted(wrong, 'mistake')} in all."
        value = latex.from_log(log - math.log(mistakes.posterior.total))
    elif size is None:
        value = "0" if wrong else r"\frac{1}{|VS|}"
    elif size == 0:
        value = r"\frac{0}{0} = \text{undefined}"
    else:
        value = latex.over(int(not wrong), latex.typeset(count(size)))
    return Working(
        f"h = {run.attributes.spelled(picked, picked in found.specific.members)}",
        text,
        (rule, f"= {value}"),
    )


def space_notices(run: Elimination, size: int | None, found: Boundaries) -> list[Notice]:
    if found.conflict:
        text = f"Examples {in_rows(run.dataset, *sorted(found.conflict))} conflict."
        way = "allow some label noise" if run.removals is not None else "step back"
        return [Notice(text, "fit", warning=True, advice=f"Flip or disable one, or {way}.")]
    unknown = {"G": found.general, "the size": size}
    lost = " or ".join(name for name, value in unknown.items() if value is None)
    text = f"These negatives are too many to find {lost} until there is a positive example."
    if found.specific.count > 1:
        text = f"Too much is blank in the positives to find {lost}; further positives will help."
    elif found.specific.members[0]:
        text = (
            f"The negatives tell more than {MOST_GROUPS} of S's constraints apart, too many to "
            f"find {lost}. S is still exact; further positives will shorten it."
        )
    return [Notice(text, "fit", warning=True)] if lost else []
