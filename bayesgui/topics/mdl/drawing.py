"""A tree in words, and laid out from left to right with a line for each leaf."""

from dataclasses import dataclass

from bayesgui import words
from bayesgui.learners.tree import MISSING_ANSWER, EncodedDataset
from bayesgui.maths.mdl.subsets import Split
from bayesgui.maths.mdl.trees import Node, Path
from bayesgui.protocol import palette


@dataclass(frozen=True)
class Box:
    path: Path  # its length is the box's column
    line: float  # from the top
    answer: str  # to its parent's question
    text: str
    detail: str
    frequencies: tuple[tuple[str, float], ...]  # each class's colour and part of the rows here
    symbol: tuple[int, str] | None = None  # a leaf's class
    action: str = ""  # "split" or "prune"

    @property
    def bounded(self) -> bool:
        """Whether its answer is a side of a threshold."""
        return self.answer.startswith(("≤ ", "> "))


def question(encoded: EncodedDataset, split: Split, longest: int) -> str:
    name = words.clipped(encoded.columns[split.attribute].name, longest)
    return name if encoded.threshold(split) is None else f"{name} {answer(encoded, split, 0)}"


def answer(encoded: EncodedDataset, split: Split, branch: int) -> str:
    """Name a branch. A threshold has every digit that was typed, but not all of a computed one."""
    threshold, codes = encoded.threshold(split), encoded.values[split.attribute]
    if threshold is not None:
        column = encoded.columns[split.attribute]
        digits = f"{threshold:z.10g}".replace("-", words.MINUS)
        short = column.exact(threshold) if column.dated else digits
        return (f"≤ {short}", f"> {short}", MISSING_ANSWER)[branch]
    levels = encoded.columns[split.attribute].levels
    return words.clipped(levels[int(codes[branch])]) if branch < len(codes) else MISSING_ANSWER


def boxes(encoded: EncodedDataset, tree: Node, copies: int, labelled: bool = True) -> list[Box]:
    """Lay the nodes out, in preorder. Unless `labelled`, nothing shown depends on the labels."""
    made: dict[Path, Box] = {}
    leaves = 0

    def place(node: Node, path: Path, branch: str) -> float:
        nonlocal leaves
        counts, split = node.subset.counts.tolist(), node.split
        rows = sum(counts)
        frequencies = tuple(
            (palette.colour(code), count / rows)
            for code, count in zip(encoded.label_codes, counts, strict=True)
            if count and labelled
        )
        detail = words.counted(copies * rows, "row")
        if split:
            lines = [
                place(child, (*path, index), answer(encoded, split, index))
                for index, child in enumerate(node.children)
            ]
            name = f"{words.clipped(encoded.columns[split.attribute].name)}?"
            middle, action = (lines[0] + lines[-1]) / 2, "prune" if labelled else ""
            made[path] = Box(path, middle, branch, name, detail, frequencies, None, action)
        else:
            if labelled and node.errors:
                detail = f"{copies * node.errors:,} of {copies * rows:,} wrong"
            code, name = encoded.label_codes[node.label], words.clipped(encoded.classes[node.label])
            symbol = code, palette.colour(code)
            action = "split" if labelled and node.subset.available else ""
            made[path] = Box(path, leaves, branch, name, detail, frequencies, symbol, action)
            leaves += 1
        return made[path].line

    place(tree, (), "")
    return [made[path] for path in sorted(made)]


def line(box: Box) -> str:
    """Write a node with the answer that leads to it."""
    return f"{box.answer}: {box.text}" if box.path else box.text
