"""A small tree's actual bit string, decoded one field at a time."""

from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.learners.tree import NEEDS, DecisionTree, EncodedDataset
from bayesgui.maths.mdl import trees
from bayesgui.maths.mdl.message import Decoded, Field, decode, encode
from bayesgui.maths.mdl.trees import Node, Path
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result, Timeline
from bayesgui.topics.mdl import drawing, tree, working
from bayesgui.topics.mdl.spec import MdlSpec

QUESTION = "What do these bits say?"
MOST_ROWS = 200
_MOST_NODES = 40
_TOO_LONG = (
    f"A message is spelled out for up to {MOST_ROWS} rows and {_MOST_NODES} nodes. "
    "Choose fewer, or see the bill under Trees."
)
_TITLES = {
    "shape": "Leaf or split?",
    "attribute": "Which attribute?",
    "threshold": "Which threshold?",
    "leaf": "Which class?",
    "count": "How many rows are wrong?",
    "which": "Which rows are wrong?",
    "corrections": "What are their right classes?",
}
_CODE = Working(
    "The code",
    "Nodes go in preorder: 0 for a leaf and then its class, or 1 for a split and then its "
    "attribute among those still available and, for a number, its threshold. Then come the number "
    "k of wrong rows, their rank among all sets of k rows, and their right classes. Each field is "
    "a binary number that counts from 0, and so do the rows in a rank. One choice takes no bit.",
    (r"\text{rank of rows } r_1 < \cdots < r_k = \sum_j \binom{r_j}{j}",),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class MessageResult(Result[MdlSpec]):
    dataset: Dataset
    model: DecisionTree
    encoded: EncodedDataset
    bits: str
    decoded: Decoded
    meanings: tuple[str, ...]  # of the fields read so far
    boxes: list[drawing.Box]  # the whole tree, so that it holds still as it is revealed
    shown: list[drawing.Box]
    current: Path | None

    def describe(self) -> Report:
        answers = [
            Fact("Length", len(self.bits), words.counted(len(self.bits), "bit")),
            working.in_bits("Length without rounding up", self.model.length.total_bits),
        ]
        tables = [tree.attributes(self.encoded), Listing("fields", self._fields)]
        if not self.unfinished:
            answers.append(Fact("Errors corrected", len(self.decoded.wrong)))
            answers.append(Fact("Labels recovered", _recovered(self.encoded, self.decoded)))
            tables += [tree.outline(self.boxes), Listing("the labels", self._labels)]
        givens = [*tree.givens(self.model), Fact("Message", self.bits)]
        return Report(QUESTION, givens, answers, tables, lambda: [_CODE])

    def _fields(self) -> Table:
        read = self.decoded.fields[: len(self.meanings)]
        return tabulated(
            "Fields",
            ("question", [_TITLES[field.kind] for field in read]),
            ("bits", [field.bits for field in read]),
            ("meaning", self.meanings),
        )

    def _labels(self) -> Table:
        classes, decoded = self.model.classes, self.decoded
        return tabulated(
            "Labels",
            ("row", np.tile(self.dataset.rows + 1, self.model.copies)),
            ("the tree says", [classes[label] for label in decoded.predicted]),
            ("decoded label", [classes[label] for label in decoded.labels]),
        )


def is_short(rows: int, root: Node) -> bool:
    return rows <= MOST_ROWS and len(list(root.walk())) <= _MOST_NODES


def sent(encoded: EncodedDataset, root: Node, copies: int) -> tuple[Node, str]:
    """Return the tree on every copy of every row, and its message."""
    once = encoded.training
    copied = replace(once, codes=np.tile(once.codes, copies), labels=np.tile(once.labels, copies))
    whole = encoded.build(copied.root(), encoded.splits_of(root))
    return whole, encode(whole)


def solve(spec: MdlSpec, table: Table) -> MessageResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    rows = spec.copies * len(dataset.rows)
    if rows > MOST_ROWS:  # before any search for a tree
        raise InputError(_TOO_LONG)
    encoded, found = tree.fitted(spec, dataset)
    if not is_short(rows, found.tree):
        raise InputError(_TOO_LONG)
    whole, bits = sent(encoded, found.tree, spec.copies)
    decoded = decode(bits, whole.subset)
    fields, step = decoded.fields, min(spec.step, len(decoded.fields))
    meanings = tuple(_meaning(encoded, decoded, field) for field in fields[:step])
    finished = step == len(fields)
    boxes = drawing.boxes(encoded, whole if finished else decoded.tree, 1, labelled=finished)
    exact = working.bits(found.model.length.total_bits)
    text = f"Each field is rounded up to whole bits here: {len(bits)}, against {exact} on the bill."
    if finished:
        text = f"Decoded: {_recovered(encoded, decoded)} labels match the table. {text}"
    return MessageResult(
        spec=spec,
        working=_working(fields[step - 1], meanings[-1], rows) if step else _start(bits, rows),
        notices=(Notice(text, "teaching"), *found.notices, *dataset.notices),
        timeline=Timeline(step, len(fields), finished, f"Field {step} of {len(fields)}", "Read"),
        dataset=dataset,
        model=found.model,
        encoded=encoded,
        bits=bits,
        decoded=decoded,
        meanings=meanings,
        boxes=boxes,
        shown=_revealed(boxes, fields[step:]),
        current=fields[step - 1].path if step else None,
    )


MESSAGE = Mode("message", "Decode a tree", solve, NEEDS)


def _recovered(encoded: EncodedDataset, decoded: Decoded) -> str:
    truth = np.resize(encoded.training.labels, len(decoded.labels))
    return f"{np.count_nonzero(decoded.labels == truth)} of {len(truth)}"


def _revealed(boxes: list[drawing.Box], unread: tuple[Field, ...]) -> list[drawing.Box]:
    """Return the boxes to show: a node appears, blank, once its parent is known."""
    waiting = {field.path for field in unread if field.path is not None}
    return [
        replace(box, text="?", symbol=None, action="")
        if box.path in waiting
        else replace(box, action="")
        for box in boxes
        if not any(box.path[:depth] in waiting for depth in range(len(box.path)))
    ]


def _meaning(encoded: EncodedDataset, decoded: Decoded, field: Field) -> str:
    """Say what the receiver learns from a field."""
    if field.kind == "shape":
        return "a split" if field.value else "a leaf"
    if field.kind == "leaf":
        return f"class {words.clipped(encoded.classes[field.value])}"
    if field.kind == "count":
        return f"{words.counted(field.value, 'row')} wrong"
    if field.kind == "which":
        copies_and_places = (divmod(row, len(encoded.dataset.rows)) for row in decoded.wrong)
        named = (
            f"{encoded.dataset.rows[place] + 1}{f' (copy {copy + 1})' if copy else ''}"
            for copy, place in copies_and_places
        )
        return f"{'rows' if len(decoded.wrong) > 1 else 'row'} {words.listed(named, 6)}"
    if field.kind == "corrections":
        return words.listed(
            words.clipped(encoded.classes[decoded.labels[r]]) for r in decoded.wrong
        )
    split = dict(decoded.tree.walk())[field.path or ()].split
    assert split
    if field.kind == "threshold":
        return f"at {drawing.answer(encoded, split, 0)}"
    return f"on {words.clipped(encoded.columns[split.attribute].name)}"


def _start(bits: str, rows: int) -> Working:
    return Working(
        "The message",
        f"The receiver has the attributes of all {rows} rows, but no label. It always knows how "
        "many choices come next, and so how many bits to read: no separators are needed.",
        (r"L = \sum_{\text{fields}} \lceil \log_2(\text{choices}) \rceil", f"= {len(bits)}"),
    )


def _working(field: Field, meaning: str, rows: int) -> Working:
    choices, width = words.number(field.choices, 1 if field.choices < 1e11 else 4), len(field.bits)
    text = (
        f"There are {choices} choices, so the receiver reads {words.counted(width, 'bit')}: "
        f"{meaning}."
    )
    if field.kind == "count":
        sums = words.listed(map(words.number, trees.false_kraft_sums(rows)))
        text += (
            " The count cannot be skipped: log C(n, k), log n per error or n times the entropy "
            f"alone give Kraft sums of {sums}, and a code's is at most 1."
        )
    formula = rf"\lceil \log_2({latex.typeset(choices)}) \rceil = {width}"
    read = rf",\quad {field.bits}_2 = {field.value}" if width <= 24 else ""
    return Working(_TITLES[field.kind], text, (formula + read,))
