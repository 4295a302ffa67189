"""A decision tree and its message's length, and the edits that split and prune it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import astuple, replace

from bayesgui import progress, words
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.learners import tree as learner
from bayesgui.learners.tree import NEEDS, DecisionTree, EncodedDataset, GivenSplit, Options, TreeFit
from bayesgui.maths.mdl import search, trees
from bayesgui.maths.mdl.subsets import Split, Subset
from bayesgui.maths.mdl.trees import CodeLength, Node, Path
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics.mdl import drawing, working
from bayesgui.topics.mdl.spec import DEEPEST, MdlSpec, Question
from bayesgui.topics.mdl.working import bits, in_bits

QUESTION = "Is the tree worth its bits?"
MODEL_ITEMS = ("Leaf or split", "Attributes", "Thresholds", "Leaves’ classes")
_ITEMS = (*MODEL_ITEMS, "How many are wrong", "Which rows", "Their right classes")
_NODE_BITS = ("shape", "attribute", "threshold", "class")
_ORIGINS = {
    None: "Your tree",
    True: "The best of all trees, by exact search",
    False: "The best tree found by growing, revising and pruning",
}
_MOST_CANDIDATES = 8


@dataclass(frozen=True)
class Candidate:
    """What the selected node could be in place of what it is: a leaf, or one split."""

    text: str
    split: GivenSplit | None
    errors: int
    change: float  # in the total bits


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeResult(Result[MdlSpec]):
    dataset: Dataset
    model: DecisionTree
    encoded: EncodedDataset
    tree: Node
    leaf_length: CodeLength  # of the tree that is one leaf
    raw_bits: float
    boxes: list[drawing.Box]
    selected: Path
    threshold: float | None  # the selected node's
    dated: bool  # whether that is a date
    candidates: list[Candidate]

    def describe(self) -> Report:
        length = self.model.length
        items = list(zip(_ITEMS, length.items, strict=True))
        totals = [("Total", length.total_bits), ("Raw labels", self.raw_bits)]
        answers = [
            Fact("Tree", _ORIGINS[self.model.exact]),
            Fact("Leaves", self.model.root.leaves),
            Fact("Errors", length.errors),
            *working.lengths(length.model_bits, length.data_bits),
            in_bits("One leaf", self.leaf_length.total_bits),
            in_bits("Raw labels", self.raw_bits),
        ]
        tables = [
            attributes(self.encoded),
            outline(self.boxes),
            Listing("bill", lambda: _items(items + totals), exported=True, formats={"bits": bits}),
            Listing("tree", self._boxes, None, exported=True),
            Listing(
                "costs", lambda: _items(i for i in items if i[1]), None, formats={"bits": bits}
            ),
            Listing("candidates", self._candidates, None, formats={"bits": _signed}),
        ]
        return Report(QUESTION, givens(self.model), answers, tables, self._derivation)

    def _derivation(self) -> Sequence[Working | Listing]:
        tree, *rest = _code(self.model)
        formats = dict.fromkeys(_NODE_BITS, bits)
        return tree, Listing("bits by node", self._node_bits, formats=formats), *rest

    def _node_bits(self) -> Table:
        costs = np.array([trees.node_bits(node.subset, node.split) for _, node in self.tree.walk()])
        columns = zip(_NODE_BITS, np.where(costs, costs, np.nan).T, strict=True)
        return tabulated("Bits", ("node", [drawing.line(box) for box in self.boxes]), *columns)

    def _candidates(self) -> Table:
        return tabulated(
            "Candidates",
            ("node", [each.text for each in self.candidates]),
            ("errors", [each.errors for each in self.candidates]),
            ("bits", [each.change for each in self.candidates]),
        )

    def _boxes(self) -> Table:
        return tabulated(
            "Tree",
            ("depth", [len(box.path) for box in self.boxes]),
            ("branch", [box.answer or None for box in self.boxes]),
            ("question or class", [box.text for box in self.boxes]),
            ("rows", [box.detail for box in self.boxes]),
        )


def solve(spec: MdlSpec, table: Table) -> TreeResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    encoded, found = fitted(spec, dataset)
    model, nodes = found.model, dict(found.tree.walk())
    selected = spec.node if spec.node in nodes else ()
    split = nodes[selected].split
    raw = trees.raw_bits(sum(model.root.counts), len(model.classes))
    return TreeResult(
        spec=spec,
        working=_working(model, raw),
        notices=(*found.notices, *dataset.notices),
        dataset=dataset,
        model=model,
        encoded=encoded,
        tree=found.tree,
        leaf_length=trees.code_length(encoded.build(encoded.root, ()), spec.copies),
        raw_bits=raw,
        boxes=drawing.boxes(encoded, found.tree, spec.copies),
        selected=selected,
        threshold=encoded.threshold(split) if split else None,
        dated=split is not None and encoded.columns[split.attribute].dated,
        candidates=_candidates(encoded, model, selected, nodes[selected]),
    )


TREE = Mode("tree", "Trees", solve, NEEDS)

_encode = remembered()(learner.encode)
# These two remember apart, so that trying trees by hand does not lose the search's answer.
_search, _build = remembered()(learner.fit_encoded), remembered()(learner.fit_encoded)


def fitted(spec: MdlSpec, dataset: Dataset) -> tuple[EncodedDataset, TreeFit]:
    encoded = _encode(dataset)
    return encoded, (_search if spec.questions is None else _build)(encoded, options_of(spec))


def options_of(spec: MdlSpec) -> Options:
    if spec.questions is None:
        return Options(spec.copies)
    return Options(spec.copies, tuple(GivenSplit(*astuple(each)) for each in spec.questions))


def givens(model: DecisionTree) -> list[Fact]:
    classes = Fact("Classes", words.listed(map(words.clipped, model.classes), 30))
    return [classes, *row_copies(model.copies)]


def row_copies(copies: int) -> list[Fact]:
    return [Fact("Row copies", copies)] if copies > 1 else []


def attributes(encoded: EncodedDataset) -> Listing:
    """List what sender and receiver share: the attributes and their values, in the code's order."""

    def values(place: int) -> str:
        attribute = encoded.training.attributes[place]
        if attribute.numeric:
            numbers = words.counted(len(encoded.values[place]), "different number")
            return f"{numbers}, and missing" if attribute.has_missing else numbers
        return ", ".join(drawing.answer(encoded, Split(place), i) for i in range(attribute.size))

    def make() -> Table:
        names = [column.name for column in encoded.columns]
        return tabulated(
            "Attributes", ("attribute", names), ("values", [*map(values, range(len(names)))])
        )

    return Listing("attributes", make, "problem")


def outline(boxes: Sequence[drawing.Box]) -> Listing:
    """List the nodes in preorder, each indented by its depth."""

    def make() -> Table:
        return tabulated(
            "Outline",
            ("depth", [len(box.path) for box in boxes]),
            ("node", ["    " * len(box.path) + drawing.line(box) for box in boxes]),
            ("rows", [box.detail for box in boxes]),
        )

    return Listing("the tree", make, whole=True)


def with_node(shown: TreeResult, path: Path, split: GivenSplit | None) -> MdlSpec:
    """Make the node at `path` one split or a leaf, without what was below it."""
    if split and len(path) >= DEEPEST:
        raise InputError(f"A tree can be {DEEPEST} questions deep at most.")
    kept = [each for each in shown.encoded.splits_of(shown.tree) if each.path[: len(path)] != path]
    return replace(_with_splits(shown.spec, [*kept, split] if split else kept), node=path)


def toggled(shown: TreeResult, path: Path) -> MdlSpec:
    """Prune a split, or give a leaf its most promising one."""
    node = dict(shown.tree.walk())[path]
    splits = [] if node.split else _promising(node.subset, shown.spec.copies)
    return with_node(shown, path, shown.encoded.given(path, splits[0]) if splits else None)


def with_threshold(shown: TreeResult, threshold: float) -> MdlSpec:
    splits = (
        each._replace(threshold=threshold) if each.path == shown.selected else each
        for each in shown.encoded.splits_of(shown.tree)
    )
    return _with_splits(shown.spec, splits)


def _with_splits(spec: MdlSpec, splits: Iterable[GivenSplit]) -> MdlSpec:
    return replace(spec, questions=tuple(Question(*split) for split in splits))


def _promising(subset: Subset, copies: int) -> list[Split]:
    ranked = search.ranked_splits(subset, copies)[:_MOST_CANDIDATES]
    return [subset.nearest(split.attribute, split.cut) for _, split in ranked]


@remembered(_MOST_CANDIDATES + 1)
def _stump(subset: Subset, split: Split | None) -> tuple[float, int]:
    """Return the model bits and errors of a node with only leaves below it."""
    progress.check()
    leaves = subset.branches(split, keep=False) if split else (subset,)
    cost = sum(trees.node_bits(subset, split)) if split else 0.0
    cost += sum(sum(trees.node_bits(leaf, None)) for leaf in leaves)
    return cost, sum(leaf.errors for leaf in leaves)


def _candidates(
    encoded: EncodedDataset, model: DecisionTree, path: Path, node: Node
) -> list[Candidate]:
    """Price a leaf, and then the most promising splits, in the place of the node at `path`."""
    whole, now, found = model.length, trees.code_length(node, model.copies), []
    for split in (None, *_promising(node.subset, model.copies)):
        cost, wrong = _stump(node.subset, split)
        errors = whole.errors - now.errors + model.copies * wrong
        total = whole.model_bits - now.model_bits + cost
        total += sum(trees.error_bits(sum(model.root.counts), errors, len(model.classes)))
        text = drawing.question(encoded, split, 15) if split else "a leaf"
        given = encoded.given(path, split) if split else None
        found.append(Candidate(text, given, errors, round(total - whole.total_bits, 6)))
    return [found[0], *sorted(found[1:], key=lambda candidate: candidate.change)]


def _signed(change: float) -> str:
    return f"+{bits(change)}" if change > 0 else bits(change)


def _items(items: Iterable[tuple[str, float]]) -> Table:
    names, costs = zip(*items, strict=True)
    return tabulated("Bill", ("item", names), ("bits", costs))


def _code(model: DecisionTree) -> Sequence[Working]:
    """Explain how the tree, its errors and, for comparison, the raw labels are coded."""
    length, n, classes = model.length, sum(model.root.counts), len(model.classes)
    k = length.errors
    return (
        Working(
            "Sending the tree",
            "The receiver knows every row’s attributes, and nodes go in preorder. Each takes 1 bit "
            "to say leaf or split, unless nothing is left to ask. A split names one of the "
            "attributes still available and, for a number, one of its thresholds; a leaf names its "
            "class. A choice among m takes log₂ m bits.",
            (
                r"L(h) = \text{shape} + \text{attributes} + \text{thresholds} + \text{classes}",
                working.summed(length.items[: len(MODEL_ITEMS)]),
            ),
        ),
        Working(
            "Sending its errors",
            f"The tree gets k = {k:,} of the n = {n:,} rows wrong, among K = {classes} classes. "
            "The message says how many, which, and their right classes.",
            (
                r"L(D \mid h) = \log_2(n + 1) + \log_2 \binom{n}{k} + k \log_2(K - 1)",
                rf"= \log_2 {n + 1} + \log_2 \binom{{{n}}}{{{k}}} + {k} \log_2 {classes - 1}",
                working.summed(length.items[len(MODEL_ITEMS) :]),
            ),
        ),
        Working(
            "Sending the raw labels instead",
            "With no tree, each row names its own class.",
            (
                rf"n \log_2 K = {n} \log_2 {classes} = "
                + latex.typeset(bits(trees.raw_bits(n, classes))),
            ),
        ),
    )


def _working(model: DecisionTree, raw: float) -> Working:
    length = model.length
    saved = round(raw - length.total_bits, 9)
    verdict = f"is {bits(abs(saved))} bits {'shorter' if saved > 0 else 'longer'} than"
    return Working(
        _ORIGINS[model.exact],
        f"With {words.counted(length.errors, 'error')}, it {verdict if saved else 'ties with'} the "
        f"raw labels. {working.IS_MAP}",
        working.two_parts(length.model_bits, length.data_bits),
    )
