"""Exercises on version spaces: their boundaries, their size and their vote."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from bayesgui import words
from bayesgui.exercises.drawing import Dice, Kind, require
from bayesgui.exercises.kinds.setting import Solved, count, equation, printed, probability
from bayesgui.exercises.kinds.stories import CLASSES, STORIES, Example, Instance, Story
from bayesgui.exercises.problem import Mistake, Part, Problem, tex
from bayesgui.protocol.latex import over
from bayesgui.protocol.topic import END
from bayesgui.topics.version_space.spec import VersionSpaceSpec

_TOPIC = "version-space"
_SIZE = "Number of hypotheses in the version space"
_ONLY_BOUNDARIES = "That counts only S and G. Every hypothesis between them belongs too."
_POSITIVE = "positive, so S must cover it, and G loses any member that does not"
_NEGATIVE = (
    "negative. Each member of G that covers it gives way to versions that add one of S's values "
    "which the example lacks, unless another member is more general"
)
_IDLE = "negative, and no member of G covers it, so nothing changes"
_GRID = 10
_MOST_LISTED = 14  # members of a version space, which is counted by writing them out


def _conjunctions(dice: Dice) -> tuple[Story, list[Example], Solved]:
    """Draw a few examples of some conjunction, whose version space has members between S and G."""
    story = dice.choice(STORIES).narrowed(dice, width := dice.whole(4, 5))
    first = story.instance(dice)
    constrained = dice.sample(range(width), dice.whole(1, 2))
    others = [story.instance(dice) for _ in range(dice.whole(3, 4))]
    examples = [
        Example(each, CLASSES[any(each[at] != first[at] for at in constrained)])
        for each in (first, *others)
    ]
    positives = sum(example.label == CLASSES[0] for example in examples)
    require(len(set(examples)) == len(examples), 2 <= positives <= len(examples) - 1)
    spec = VersionSpaceSpec(data=story.selection, step=END)
    solved = Solved(_TOPIC, spec, story.table(examples))
    members = len(_boundary(solved, "G"))
    require(members <= 3, 1 + members < solved["Hypotheses left"] <= _MOST_LISTED)
    return story, examples, solved


def _boundary(solved: Solved, name: str) -> list[str]:
    return [_written(cells) for its, *cells in solved.rows("boundaries") if its == name]


def _members(solved: Solved) -> list[Instance]:
    return [tuple(cells) for _, *cells in solved.rows("members, from S to G")]


def _written(hypothesis: Sequence[str]) -> str:
    return f"({', '.join(hypothesis)})"


def _setting(story: Story) -> str:
    values = "; ".join(f"{name} is {words.either(each)}" for name, each in story.attributes.items())
    return (
        f"{story.opening} {values}. A hypothesis gives each attribute a value, or “?” for any, and "
        "says yes to the instances that match all its values."
    )


def _elimination(solved: Solved, examples: Sequence[Example]) -> list[str]:
    lines, before = [], list[str]()
    for step, example in enumerate(examples, 1):
        now = solved.but(step=step)
        general = _boundary(now, "G")
        rule = (
            _POSITIVE if example.label == CLASSES[0] else _IDLE if general == before else _NEGATIVE
        )
        lines.append(
            f"Example {step} is {rule}.\n- S = {now.text('S')}\n- G = {'; '.join(general)}"
        )
        before = general
    members = [_written(each) for each in _members(solved)]
    return [
        *lines,
        "The version space holds every hypothesis that lies between S and a member of G: "
        f"{words.listed(members, _MOST_LISTED)}. That is {len(members)} in all.",
    ]


def _size(solved: Solved) -> Part:
    constraints = sum(value != "?" for value in _members(solved)[0])
    return count(
        _SIZE,
        solved["Hypotheses left"],
        (1 + len(_boundary(solved, "G")), _ONLY_BOUNDARIES),
        (2**constraints, "That counts all that fit the positives. The negatives rule some out."),
    )


def boundaries(dice: Dice) -> Problem:
    story, examples, solved = _conjunctions(dice)
    specific, general, first = solved.text("S"), solved.text("G"), _written(examples[0].values)

    anything = _written("?" * len(story.attributes))
    wrong_s = (
        Mistake(first, "That is the first example alone. S must cover every positive."),
        Mistake(general, "That is G. S is the most specific hypothesis that fits."),
    )
    wrong_g = (
        Mistake(anything, "That covers the negatives too, and G must not."),
        Mistake(specific, "That is S. G holds the most general hypotheses that fit."),
        *(
            Mistake(each, "That belongs to G, but G has more members.")
            for each in _boundary(solved, "G")
            if each != general
        ),
    )

    parts = (
        Part("The specific boundary, S", specific, mistakes=wrong_s),
        Part("The general boundary, G", general, mistakes=wrong_g),
        _size(solved),
    )
    question = (
        f"{_setting(story)}\n\nRun candidate elimination on the examples. Write a hypothesis with "
        f"its attributes in the table's order, as {_written('a?b??'[: len(story.attributes)])}, "
        "and put a semicolon between two hypotheses."
    )
    scene, working = solved.scene("S and G"), tuple(_elimination(solved, examples))
    givens = {"attributes": story.attributes}
    return Problem(scene, question, (story.listed(examples),), givens, parts, working)


def vote(dice: Dice) -> Problem:
    story, examples, solved = _conjunctions(dice)
    pairs = zip(examples[0].values, story.instance(dice), strict=True)
    query, members = tuple(map(dice.choice, pairs)), _members(solved)
    covering = [
        _written(each)
        for each in members
        if all(value in ("?", seen) for value, seen in zip(each, query, strict=True))
    ]
    require(1 + (dice.aim < 0.7) <= len(covering) < len(members))
    solved = solved.but(query=query)
    share = solved[f"votes; {', '.join(query)}; P(positive)"]
    edges = [*_boundary(solved, "S"), *_boundary(solved, "G")]
    parts = (
        _size(solved),
        probability(
            "Probability that the new instance is a yes",
            share,
            (0, "S says no, but S is only one of the hypotheses that vote."),
            (sum(each in covering for each in edges) / len(edges), _ONLY_BOUNDARIES),
        ),
    )
    question = (
        f"{_setting(story)} The prior over hypotheses is uniform, and the examples have no noise."
        f"\n\nA new instance has {story.described(query)}."
    )
    working = (
        *_elimination(solved, examples),
        "Each has the same posterior. The new instance matches "
        f"{words.listed(covering, _MOST_LISTED)}, so "
        + equation(r"P(\mathrm{yes})", over(len(covering), len(members)), tex(share)),
    )
    givens = {"attributes": story.attributes, "new instance": list(query)}
    return Problem(
        solved.scene("The vote"), question, (story.listed(examples),), givens, parts, working
    )


def rectangles(dice: Dice) -> Problem:
    """A negative faces each side of S, so that the four edges can be counted apart."""
    left, bottom = dice.whole(2, 5), dice.whole(2, 5)
    right, top = left + dice.whole(1, 3), bottom + dice.whole(1, 3)
    gaps = [dice.whole(1, room) for room in (left, _GRID - right, bottom, _GRID - top)]
    across, up = range(left, right + 1), range(bottom, top + 1)
    positives = {(left, dice.choice(up)), (right, top), (dice.choice(across), bottom)}
    negatives = [
        (left - gaps[0], dice.choice(up)),
        (right + gaps[1], dice.choice(up)),
        (dice.choice(across), bottom - gaps[2]),
        (dice.choice(across), top + gaps[3]),
    ]
    require(len(positives) == 3, gaps[1] > 1, gaps[2] > 1, gaps[0] * gaps[3] > 1)
    beyond = dice.whole(1, gaps[1] - 1), dice.whole(1, gaps[2] - 1)
    x, y = right + beyond[0], bottom - beyond[1]
    signed = [(*each, True) for each in sorted(positives)] + [(*each, False) for each in negatives]
    points = tuple(dice.shuffled(signed))
    solved = Solved(
        _TOPIC, VersionSpaceSpec(mode="rectangles", points=points, grid=_GRID, step=END)
    )
    size, share = solved["Hypotheses left"], solved[f"votes; ({x}, {y}); P(positive)"]
    touching = "An edge cannot pass through a negative point, since edges count as inside."
    parts = (
        count(
            _SIZE,
            size,
            (math.prod(gap + 1 for gap in gaps), touching),
            (sum(gaps), "The four edges are chosen independently, so their counts multiply."),
            (2, _ONLY_BOUNDARIES),
        ),
        replace(
            probability(f"Probability that the point ({x}, {y}) is positive", share),
            mistakes=(Mistake(0.0, "S says no, but S is only one of the hypotheses that vote."),),
        ),
    )
    reaching = gaps[1] - beyond[0], gaps[2] - beyond[1]
    working = (
        f"S is the smallest rectangle that holds the positives: {solved.text('S')}.",
        f"G reaches to just short of the negatives: {solved.text('G')}.",
        "Each edge may lie anywhere from S's to G's. Left, right, bottom and top, that makes "
        + equation(r" \times ".join(map(str, gaps)), tex(size))
        + " rectangles.",
        f"To hold ({x}, {y}), the right edge must be {x} or more, and the bottom {y} or less: "
        + equation(
            rf"{over(reaching[0], gaps[1])} \times {over(reaching[1], gaps[2])}", tex(share)
        ),
    )
    question = (
        r"A hypothesis is a rectangle $a \le x \le b$, $c \le y \le d$, where $a$, $b$, $c$ and "
        f"$d$ are whole numbers from 0 to {_GRID}. It says that the points inside it or on its "
        "edge are positive. The prior is uniform, and the examples have no noise."
    )
    xs, ys, signs = zip(*points, strict=True)
    labels = ["positive" if sign else "negative" for sign in signs]
    table = printed("The examples", ("x", xs), ("y", ys), ("label", labels))
    givens = {"largest coordinate": _GRID, "new point": [x, y]}
    return Problem(
        solved.scene("Rectangles"), question, (table,), givens, parts, working, solved.plot
    )


KINDS = (
    Kind("boundaries", _TOPIC, "S, G and the size", boundaries),
    Kind("vote", _TOPIC, "The version space's vote", vote),
    Kind("rectangles", _TOPIC, "Counting rectangles", rectangles),
)
