"""A tree laid out from left to right, with a line for each leaf, and as text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bayesgui import words
from bayesgui.data.table import distinct_names
from bayesgui.maths.mdl.trees import Node, Path
from bayesgui.protocol import palette
from bayesgui.topics.mdl.examples import MISSING, Examples


@dataclass(frozen=True)
class Box:
    path: Path  # its length is the box's column
    line: float  # from the top
    answer: str  # to its parent's question
    text: str
    detail: str
    shares: tuple[tuple[str, float], ...]  # each class's colour and share of the rows here
    symbol: tuple[int, str] | None = None  # a leaf's class
    action: str = ""  # "split" or "prune"


def boxes(examples: Examples, tree: Node, copies: int, told: bool = True) -> list[Box]:
    """In preorder. Unless the labels have been `told`, nothing is shown that depends on them."""
    made: dict[Path, Box] = {}
    leaves = 0

    def place(node: Node, path: Path, answer: str) -> float:
        nonlocal leaves
        counts, split = node.reach.counts.tolist(), node.split
        rows = sum(counts)
        shares = tuple(
            (palette.colour(hue), count / rows)
            for hue, count in zip(examples.hues, counts, strict=True)
            if count and told
        )
        detail = words.counted(copies * rows, "row")
        if split:
            lines = [
                place(child, (*path, index), examples.answer(split, index))
                for index, child in enumerate(node.children)
            ]
            name = f"{words.clipped(examples.columns[split.attribute].name)}?"
            line, action = (lines[0] + lines[-1]) / 2, "prune" * told
            made[path] = Box(path, line, answer, name, detail, shares, None, action)
        else:
            if told and node.errors:
                detail = f"{copies * node.errors:,} of {copies * rows:,} wrong"
            hue, name = examples.hues[node.label], words.clipped(examples.classes[node.label])
            symbol, action = (hue, palette.colour(hue)), "split" * bool(node.reach.available) * told
            made[path] = Box(path, leaves, answer, name, detail, shares, symbol, action)
            leaves += 1
        return made[path].line

    place(tree, (), "")
    return [made[path] for path in sorted(made)]


def outline(tree: list[Box]) -> str:
    return "\n".join(
        f"{'    ' * len(box.path)}{box.answer}{': ' * bool(box.path)}{box.text} ({box.detail})"
        for box in tree
    )


def nested(examples: Examples, node: Node) -> str | Mapping[str, Any]:
    """A class, or {attribute: {answer: subtree}}, with every name and threshold in full."""
    split = node.split
    if split is None:
        return examples.classes[node.label]
    column, threshold = examples.columns[split.attribute], examples.threshold(split)
    if threshold is None:
        answers = [column.levels[int(code)] for code in examples.values[split.attribute]]
    else:
        answers = [f"{sign} {words.exact(threshold)}" for sign in ("<=", ">")]
    branches = zip(distinct_names([*answers, MISSING]), node.children, strict=False)
    return {column.name: {answer: nested(examples, child) for answer, child in branches}}
