"""Exercises on version spaces: their boundaries, their size and their vote."""

import math
from collections.abc import Sequence
from itertools import product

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
_S_ALONE = "S says no, but S is only one of the hypotheses that vote."
_POSITIVE = "positive, so S must cover it, and G loses any member that does not"
_NEGATIVE = (
    "negative. Each member of G that covers it gives way to versions that add one of S's values "
    "which the example lacks, unless another member is more general"
)
_IDLE = "negative, and no member of G covers it, so nothing changes"
_GRID = 12
# Of a version space, which is counted by writing it out. So few examples hardly ever leave 9.
_SIZES = (4, 5, 6, 7, 8, 10, 11, 12, 13, 14)


def _conjunctions(dice: Dice, sizes: Sequence[int]) -> tuple[Story, list[Example], Solved]:
    """Draw a few examples of some conjunction. Each of the sizes is as likely as another."""
    story = dice.choice(STORIES).narrowed(dice, width := dice.whole(4, 5))
    first, constrained = story.instance(dice), dice.sample(range(width), dice.whole(3, width - 1))
    positives = [
        tuple(first[at] if at in constrained else value for at, value in enumerate(drawn))
        for drawn in (first, *(story.instance(dice) for _ in range(dice.whole(1, 2))))
    ]
    negatives = [story.instance(dice) for _ in range(dice.whole(1, 5 - len(positives)))]
    options = [
        {"?", *seen} if len(set(seen)) == 1 else {"?"} for seen in zip(*positives, strict=True)
    ]
    size = sum(not any(_covers(h, each) for each in negatives) for h in product(*options))
    require(size == sizes[int(dice.aim * len(sizes))])
    examples = [Example(each, CLASSES[each in negatives]) for each in (*positives, *negatives)]
    examples[1:] = dice.shuffled(examples[1:])
    require(len(set(examples)) == len(examples) > 3)
    spec = VersionSpaceSpec(data=story.selection, step=END)
    solved = Solved(_TOPIC, spec, story.table(examples))
    require(len(_boundary(solved, "G")) <= min(3, size - 2))
    return story, examples, solved


def _covers(hypothesis: Sequence[str], instance: Instance) -> bool:
    return all(value in ("?", seen) for value, seen in zip(hypothesis, instance, strict=True))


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
        f"{words.listed(members, len(members))}. That is {len(members)} in all.",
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
    story, examples, solved = _conjunctions(dice, _SIZES)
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


def _vote_on(solved: Solved, query: Instance, name: str) -> tuple[Part, str]:
    """Return the part that asks about an instance, and its line of the working."""
    members = _members(solved)
    covering = [_written(each) for each in members if _covers(each, query)]
    share = solved.but(query=query)[f"votes; {', '.join(query)}; P(positive)"]
    edges = [*_boundary(solved, "S"), *_boundary(solved, "G")]
    on_edges = sum(each in covering for each in edges) / len(edges)
    part = probability(
        f"Probability that {name} is a yes",
        share,
        (0, _S_ALONE),
        (on_edges, _ONLY_BOUNDARIES),
    )
    return part, (
        f"{name} matches {words.listed(covering, len(members))}, so "
        + equation(r"P(\mathrm{yes})", over(len(covering), len(members)), tex(share))
    )


def vote(dice: Dice) -> Problem:
    story, examples, solved = _conjunctions(dice, _SIZES[2:])
    members, by_votes = _members(solved), dict[int, list[Instance]]()
    for each in product(*story.attributes.values()):
        by_votes.setdefault(sum(_covers(member, each) for member in members), []).append(each)
    split = [votes for votes in by_votes if 0 < votes < len(members)]
    require(len(split) > 1)
    drawn = (dice.choice(by_votes[votes]) for votes in dice.sample(split, 2))
    queries = dict(zip("AB", drawn, strict=True))
    parts, lines = zip(
        *(_vote_on(solved, each, name) for name, each in queries.items()), strict=True
    )
    question = (
        f"{_setting(story)} The prior over hypotheses is uniform, and the examples have no noise."
        "\n\nThere are two new instances."
    ) + "".join(f"\n- {name} has {story.described(each)}." for name, each in queries.items())
    equal = "Each has the same posterior, so a probability is the share of them that say yes."
    working = *_elimination(solved, examples), equal, *lines
    givens = {"attributes": story.attributes, "new instances": queries}
    scene, data = solved.but(query=queries["A"]).scene("The vote"), (story.listed(examples),)
    return Problem(scene, question, data, givens, (_size(solved), *parts), working)


def rectangles(dice: Dice) -> Problem:
    """A negative faces each side of S, so that the four edges can be counted apart."""
    left, bottom = dice.whole(2, 5), dice.whole(3, 7)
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
    require(
        len(positives) == 3, gaps[1] > 1, gaps[2] > 1, gaps[1] + gaps[2] > 5, gaps[0] * gaps[3] > 1
    )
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
            mistakes=(Mistake(0.0, _S_ALONE),),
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
