"""Exercises on the description length of a decision tree."""

import math
from collections.abc import Sequence

from msgspec import Struct

from bayesgui import words
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds import setting
from bayesgui.exercises.kinds.setting import Solved, choice, equation, number, printed
from bayesgui.exercises.kinds.stories import CLASSES, STORIES, Example, Story
from bayesgui.exercises.problem import Problem, tex
from bayesgui.topics.mdl.spec import MdlSpec, Question
from bayesgui.writers.blocks import Rows

_TOPIC = "mdl"
_CODE = (
    "Each leaf gives its commonest label. The tree is sent first, and then its errors:\n\n"
    "- Each node takes 1 bit, to say whether it is a leaf or a split.\n"
    "- A split takes $\\log_2 a$ more to name its attribute, among the $a$ not used above it.\n"
    "- A leaf takes 1 more for its label.\n"
    "- If $k$ of all the $n$ rows are wrong, the errors take $\\log_2 (n + 1)$ bits to say how "
    "many, and $\\log_2 \\binom{n}{k}$ to say which."
)
_TREES = ("the single leaf", "the split")


class _Leaf(Struct, frozen=True):
    path: dict[str, str]  # the value of each attribute on the way to it
    yes: int
    no: int


def _grown(
    dice: Dice, story: Story, paths: Sequence[dict[str, str]]
) -> tuple[list[_Leaf], list[Example]]:
    """Draw each leaf's counts, and rows that have them."""
    leaves, examples = [], []
    for path in paths:
        most, few = dice.whole(3, 9), dice.choice((0, 0, 1, 1, 2))
        leaves.append(leaf := _Leaf(path, *dice.shuffled((most, few))))
        for label in [CLASSES[0]] * leaf.yes + [CLASSES[1]] * leaf.no:
            values = dict(zip(story.attributes, story.instance(dice), strict=True)) | path
            examples.append(Example(tuple(values.values()), label))
    require(story.shows_every_value(examples), len({leaf.yes > leaf.no for leaf in leaves}) == 2)
    return leaves, examples


def _counts(leaves: Sequence[_Leaf], story: Story) -> Rows:
    names = [" and ".join(map(" = ".join, leaf.path.items())) for leaf in leaves]
    return printed(
        "The rows at each leaf",
        ("leaf", names),
        (f"{story.label} = yes", [leaf.yes for leaf in leaves]),
        (f"{story.label} = no", [leaf.no for leaf in leaves]),
    )


def _opening(story: Story) -> str:
    names = words.listed(story.attributes)
    return f"{story.opening} The receiver knows each row's attributes, which are {names}."


def _error_slips(solved: Solved, rows: int, total: float) -> list[setting.Slip]:
    return [
        (total - solved["Data"] * (1 - math.log(2)), "The errors are in nats. Bits need base 2."),
        (total - solved["Data"] * (1 - math.log10(2)), setting.BASE_TEN),
        (total - math.log2(rows + 1), "That leaves out the bits that say how many are wrong."),
    ]


def _errors_working(solved: Solved, rows: int) -> str:
    wrong = int(solved["Errors"])
    return f"With {wrong or 'none'} of the {rows} rows wrong, the errors take " + equation(
        rf"\log_2 {rows + 1} + \log_2 \binom{{{rows}}}{{{wrong}}}",
        rf"\log_2 {rows + 1} + \log_2 {tex(math.comb(rows, wrong))}",
        tex(solved["Data"]),
    )


def two_trees(dice: Dice) -> Problem:
    story = dice.choice(STORIES).narrowed(dice, dice.whole(3, 4))
    name, values = next(iter(story.attributes.items()))
    leaves, examples = _grown(dice, story, [{name: value} for value in values])
    spec = MdlSpec(mode="tree", data=story.selection, questions=(Question((), name),))
    split, rows = Solved(_TOPIC, spec, story.table(examples)), len(examples)
    leaf = split.but(questions=())
    margin = leaf["Total"] - split["Total"]
    require(2 * leaf["Errors"] != rows, between(0.3, abs(margin), 4))
    shorter = _TREES[margin > 0]
    parts = (
        *(
            number(
                f"Total bits with {tree}",
                solved["Total"],
                (solved["Data"], "That is only the errors. The tree must be sent too."),
                (solved["Model"], "That is only the tree. Its errors must be sent too."),
                *_error_slips(solved, rows, solved["Total"]),
            )
            for tree, solved in zip(_TREES, (leaf, split), strict=True)
        ),
        choice(
            "MDL prefers",
            shorter,
            _TREES,
            (_TREES[1], "It has fewer errors, but they do not save what the tree costs."),
            (_TREES[0], "It is the smaller tree, but its errors count too."),
        ),
    )
    question = (
        f"{_opening(story)} Compare two trees: a single leaf, and a split on {name} with a leaf "
        f"for each value.\n\n{_CODE}"
    )
    attributes, ends = len(story.attributes), len(leaves)
    working = (
        "The single leaf takes 1 bit to be a leaf and 1 for its label. "
        f"{_errors_working(leaf, rows)}, so its total is {tex(leaf['Total'])} bits.",
        f"The split and its {ends} leaves take "
        + equation(rf"1 + \log_2 {attributes} + {ends} \times 2", tex(split["Model"]))
        + " bits.",
        f"{_errors_working(split, rows)}, so its total is {tex(split['Total'])} bits.",
        f"MDL prefers the shorter message, which is that of {shorter}.",
    )
    givens = {"attributes": list(story.attributes), "split": name}
    scene = split.scene("Which tree is shorter?")
    return Problem(scene, question, (_counts(leaves, story),), givens, parts, working)


def tree_bits(dice: Dice) -> Problem:
    story = dice.choice(STORIES).narrowed(dice, dice.whole(3, 5))
    (root, values), *others = story.attributes.items()
    branches = sorted(dice.sample(range(len(values)), 1 + (dice.aim < 0.5)))
    below = {values[at]: dice.choice(others) for at in branches}
    paths: list[dict[str, str]] = []
    for value in values:
        inner, deeper = below.get(value, ("", ()))
        paths += [{root: value, inner: each} for each in deeper] or [{root: value}]
    leaves, examples = _grown(dice, story, paths)
    require(1 <= sum(min(leaf.yes, leaf.no) for leaf in leaves) <= 5, len(examples) <= 35)
    for value in below:
        require(len({leaf.yes > leaf.no for leaf in leaves if leaf.path[root] == value}) == 2)
    questions = Question((), root), *(Question((at,), below[values[at]][0]) for at in branches)
    spec = MdlSpec(mode="tree", data=story.selection, questions=questions)
    solved, rows = Solved(_TOPIC, spec, story.table(examples)), len(examples)
    model, data, attributes = solved["Model"], solved["Data"], len(story.attributes)
    parts = (
        number(
            "Bits for the tree, L(h)",
            model,
            (
                model + len(below) * math.log2(attributes / (attributes - 1)),
                f"Below a split on {root}, one attribute fewer is left to choose from.",
            ),
            (
                model - len(leaves),
                "A leaf takes two bits: one to be a leaf, and one for its label.",
            ),
            (
                model - len(questions),
                "A split takes a bit to be a split, besides naming its attribute.",
            ),
        ),
        number("Bits for its errors, L(D | h)", data, *_error_slips(solved, rows, data)),
    )
    further = " ".join(
        f"Where {root} is {value}, it splits again on {name}." for value, (name, _) in below.items()
    )
    question = f"{_opening(story)} A tree splits on {root}. {further}\n\n{_CODE}"
    choices = [attributes, *[attributes - 1] * len(below)]
    splits = " + ".join(rf"(1 + \log_2 {each})" for each in choices)
    working = (
        f"The tree has {len(questions)} splits and {len(leaves)} leaves. The first split chooses "
        f"among {attributes} attributes, and one below it among {attributes - 1}.",
        "So it takes " + equation(rf"{splits} + {len(leaves)} \times 2", tex(model)) + " bits.",
        "At each leaf the rarer label is wrong: "
        + equation(
            " + ".join(str(min(each.yes, each.no)) for each in leaves), tex(solved["Errors"])
        )
        + ".",
        f"{_errors_working(solved, rows)} bits.",
    )
    givens = {
        "attributes": list(story.attributes),
        "splits": [root, *(name for name, _ in below.values())],
    }
    scene = solved.scene("A tree's message")
    return Problem(scene, question, (_counts(leaves, story),), givens, parts, working)


KINDS = (
    Kind("two-trees", _TOPIC, "Which of two trees is shorter", two_trees),
    Kind("tree-bits", _TOPIC, "The two parts of a tree's message", tree_bits),
)
