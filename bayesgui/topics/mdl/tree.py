"""A decision tree and its bill, and the edits that split and prune it."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import progress, words
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.mdl import search, trees
from bayesgui.maths.mdl.cases import Reach, Split
from bayesgui.maths.mdl.trees import Bill, Node, Path
from bayesgui.notices import Notice
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.mdl import drawing, working
from bayesgui.topics.mdl.examples import Examples, prepare
from bayesgui.topics.mdl.spec import DEEPEST, MdlSpec, Question

MODEL_ITEMS = ("Leaf or split", "Attributes", "Thresholds", "Leaves’ classes")
ITEMS = (*MODEL_ITEMS, "How many are wrong", "Which rows", "Their right classes")
_MOST_OFFERS = 8


@dataclass(frozen=True)
class Offer:
    """What the selected node could be in place of what it is: a leaf, or one split."""

    text: str
    question: Question | None
    errors: int
    change: float  # in the total bits


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeResult(Result[MdlSpec]):
    examples: Examples
    tree: Node
    exact: bool | None  # how the best tree was found; None for one made by hand
    bill: Bill
    leaf_bill: Bill
    raw_bits: float
    boxes: list[drawing.Box]
    selected: Path
    threshold: float | None  # the selected node's
    offers: list[Offer]


def solve(spec: MdlSpec, table: Table) -> TreeResult:
    examples = prepare(table, spec.label, spec.columns)
    tree, exact, notices = chosen_tree(spec, examples)
    nodes, bill = dict(tree.walk()), trees.bill(tree, spec.copies)
    selected = spec.node if spec.node in nodes else ()
    split = nodes[selected].split
    raw = trees.raw_bits(spec.copies * len(examples.rows), len(examples.classes))
    return TreeResult(
        spec=spec,
        working=_working(bill, raw, exact),
        notices=(*notices, *examples.notices, working.HANDOUT),
        examples=examples,
        tree=tree,
        exact=exact,
        bill=bill,
        leaf_bill=trees.bill(trees.build(examples.root, lambda *_: None), spec.copies),
        raw_bits=raw,
        boxes=drawing.boxes(examples, tree, spec.copies),
        selected=selected,
        threshold=examples.threshold(split) if split else None,
        offers=_offers(examples, selected, nodes[selected], bill, spec.copies),
    )


def chosen_tree(spec: MdlSpec, examples: Examples) -> tuple[Node, bool | None, list[Notice]]:
    if spec.questions is None:
        found = _best(examples, spec.copies)
        return found.tree, found.exact, []
    tree = asked(examples, examples.root, spec.questions)
    lost = len(spec.questions) - sum(node.split is not None for _, node in tree.walk())
    text = f"Left out: {words.counted(lost, 'split')} that these rows and columns cannot make."
    return tree, None, [Notice(text)] if lost else []


def asked(examples: Examples, root: Reach, questions: tuple[Question, ...]) -> Node:
    """The tree of those `questions` that can be asked."""
    by_path = {question.path: question for question in questions}
    places = {column.key: place for place, column in enumerate(examples.columns)}

    def choose(path: Path, reach: Reach) -> Split | None:
        question = by_path.get(path)
        if question is None or places.get(question.column) not in reach.available:
            return None
        attribute = places[question.column]
        code = np.searchsorted(examples.values[attribute], question.threshold, "right") - 1
        return reach.nearest(attribute, int(code))

    return trees.build(root, choose)


def questions_of(examples: Examples, tree: Node) -> tuple[Question, ...]:
    return tuple(_question(examples, path, node.split) for path, node in tree.walk() if node.split)


def with_node(shown: TreeResult, path: Path, question: Question | None) -> MdlSpec:
    """The node at `path` as one split or a leaf, without what was below it."""
    if question and len(path) >= DEEPEST:
        raise InputError(f"A tree can be {DEEPEST} questions deep at most.")
    questions = questions_of(shown.examples, shown.tree)
    kept = tuple(each for each in questions if each.path[: len(path)] != path)
    return replace(shown.spec, questions=(*kept, question) if question else kept, node=path)


def toggled(shown: TreeResult, path: Path) -> MdlSpec:
    """Prune a split, or give a leaf its most promising one."""
    node = dict(shown.tree.walk())[path]
    splits = [] if node.split else _promising(node.reach, shown.spec.copies)
    return with_node(shown, path, _question(shown.examples, path, splits[0]) if splits else None)


def with_threshold(shown: TreeResult, threshold: float) -> MdlSpec:
    questions = (
        replace(each, threshold=threshold) if each.path == shown.selected else each
        for each in questions_of(shown.examples, shown.tree)
    )
    return replace(shown.spec, questions=tuple(questions))


@remembered()
def _best(examples: Examples, copies: int) -> search.Found:
    return search.best_tree(examples.root, copies)


def _question(examples: Examples, path: Path, split: Split) -> Question:
    return Question(path, examples.columns[split.attribute].key, examples.threshold(split) or 0.0)


def _promising(reach: Reach, copies: int) -> list[Split]:
    ranked = search.ranked_splits(reach, copies)[:_MOST_OFFERS]
    return [reach.nearest(split.attribute, split.cut) for _, split in ranked]


@remembered(_MOST_OFFERS + 1)
def _stump(reach: Reach, split: Split | None) -> tuple[float, int]:
    """The model bits and errors of a node with only leaves below it."""
    progress.check()
    leaves = reach.branches(split, keep=False) if split else (reach,)
    bits = sum(trees.node_bits(reach, split)) if split else 0.0
    bits += sum(sum(trees.node_bits(leaf, None)) for leaf in leaves)
    return bits, sum(leaf.errors for leaf in leaves)


def _offers(examples: Examples, path: Path, node: Node, bill: Bill, copies: int) -> list[Offer]:
    now, rows, offers = trees.bill(node, copies), copies * len(examples.rows), []
    for split in (None, *_promising(node.reach, copies)):
        bits, wrong = _stump(node.reach, split)
        errors = bill.errors - now.errors + copies * wrong
        total = bill.model_bits - now.model_bits + bits
        total += sum(trees.error_bits(rows, errors, len(examples.classes)))
        text = examples.question(split, 15) if split else "a leaf"
        question = _question(examples, path, split) if split else None
        offers.append(Offer(text, question, errors, round(total - bill.total_bits, 6)))
    return [offers[0], *sorted(offers[1:], key=lambda offer: offer.change)]


def _working(bill: Bill, raw: float, exact: bool | None) -> Working:
    titles = {
        None: "Your tree",
        True: "The best of all trees, by exact search",
        False: "The best tree found by growing and pruning",
    }
    saved = round(raw - bill.total_bits, 9)
    verdict = f"is {working.bits(abs(saved))} bits {'shorter' if saved > 0 else 'longer'} than"
    return Working(
        titles[exact],
        f"With {words.counted(bill.errors, 'error')}, it {verdict if saved else 'ties with'} the "
        f"raw labels. {working.IS_MAP}",
        working.two_parts(bill.model_bits, bill.data_bits),
    )
