"""What is said of each example, and of a hypothesis that is picked."""

from bayesgui import words
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.concept import Elimination, count
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.posterior import Mistakes
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.maths.version_space.subsets import MOST_GROUPS
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.version_space import find_s, movements, results
from bayesgui.topics.version_space.boundaries import Boundaries, boundaries_at

FIND_S_PLAN = "Find-S will generalise h just enough to cover each positive example."
FIND_S_OVERLOOKS = "but Find-S reads no negatives and so never notices"
_BAYES = r"P(h \mid D) = \frac{P(D \mid h)}{\textstyle\sum_{h'} P(D \mid h')}"


def in_rows(dataset: Dataset, *examples: int) -> str:
    """Name examples by their rows in the table."""
    return words.listed(f"{dataset.rows[example] + 1:,}" for example in examples)


def examples_named(dataset: Dataset, examples: list[int]) -> str:
    return f"{'examples' if len(examples) > 1 else 'example'} {in_rows(dataset, *examples)}"


def step_working(run: Elimination, step: int, mistakes: Mistakes | None) -> Working:
    """Say what the latest example did to S and G or, with noise, to the posterior."""
    total, found = run.examples.space.count, boundaries_at(run, step)
    if step == 0:
        return results.before_examples(total, "distinct conjunctions")
    if mistakes:
        return results.with_noise(_title(run, step), mistakes)
    earlier, size = run.sizes.at(step - 1), run.sizes.at(step)
    if found.conflict:
        why = why_empty(run.dataset, run.examples, found.conflict)
    else:
        before = boundaries_at(run, step - 1) if size is None or size != earlier else found
        positive = bool(run.examples.labels[step - 1])
        why = movements.of_conjunctions(run.attributes, positive, before, found)
    return results.eliminated(_title(run, step), earlier, size, total, why)


def find_s_working(run: Elimination, step: int) -> Working:
    """Say what Find-S did with the latest example, and give its hypothesis's posterior."""
    changes, size = find_s.stages(run.attributes, run.examples, step), run.sizes.at(step)
    if step == 0:
        text = f"h starts as ∅, which calls every example negative. {FIND_S_PLAN}"
        return Working("Before any example", text, _posterior(size, consistent=True))
    if change := find_s.latest_change(changes, step):
        text = f"Find-S keeps the most specific h that covers the positives, so h {change}."
    elif run.examples.labels[step - 1]:
        text = "h already covers it, so Find-S changes nothing."
    else:
        text = "Find-S ignores it, so h stays as it is."
    first, _ = boundaries.first_mistake(run.examples.take(slice(step)), find_s.held(changes))
    if first is None:
        text += " h fits every example so far, which makes it a MAP hypothesis."
    else:
        text += f" h covers negative example {in_rows(run.dataset, first)}, {FIND_S_OVERLOOKS}."
    return Working(_title(run, step), text, _posterior(size, consistent=first is None))


def _title(run: Elimination, step: int) -> str:
    noun = "Row" if run.dataset.table.weight else "Example"  # which counts as several examples
    sign = results.sign(bool(run.examples.labels[step - 1]))
    return f"{noun} {in_rows(run.dataset, step - 1)} is {sign}"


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
    run: Elimination, step: int, mistakes: Mistakes | None, picked: Conjunction
) -> Working:
    """Say which example first went against a hypothesis, and give its posterior."""
    first, wrong = boundaries.first_mistake(run.examples.take(slice(step)), picked)
    text, formula = "It fits every example so far.", _posterior(run.sizes.at(step), not wrong)
    if first is not None:
        positive = bool(run.examples.labels[first])
        verb = "was its first mistake" if mistakes else "removed it"
        text = (
            f"Example {in_rows(run.dataset, first)} {verb}: that example is "
            f"{results.sign(positive)}, and h calls it {results.sign(not positive)}."
        )
    if mistakes:
        text += f" It makes {words.counted(wrong, 'mistake')} in all."
        formula = _BAYES, f"= {latex.from_log(mistakes.log_posterior(wrong))}"
    specific = picked in boundaries_at(run, step).specific.members
    return Working(f"h = {run.attributes.spelled(picked, specific)}", text, formula)


def _posterior(size: int | None, consistent: bool) -> tuple[str, str]:
    """Return the formula of a hypothesis's posterior without noise, when `size` are left."""
    if size is None:
        value = r"\frac{1}{|VS|}" if consistent else "0"
    elif size == 0:
        value = r"\frac{0}{0} = \text{undefined}"
    else:
        value = latex.over(int(consistent), latex.typeset(count(size)))
    return _BAYES, f"= {value}"


def space_notices(run: Elimination, size: int | None, found: Boundaries) -> list[Notice]:
    """Warn that the version space is empty, or that G or its size is too hard to find."""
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
