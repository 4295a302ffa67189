"""A small tree's actual bit string, decoded one field at a time."""

from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.mdl import trees
from bayesgui.maths.mdl.message import Decoded, Field, decode, encode
from bayesgui.maths.mdl.trees import Node, Path
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result, Timeline
from bayesgui.topics.mdl import drawing, working
from bayesgui.topics.mdl.examples import Examples, prepare
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.tree import asked, chosen_tree, questions_of

MOST_ROWS = 200
_MOST_NODES = 40
_TITLES = {
    "shape": "Leaf or split?",
    "attribute": "Which attribute?",
    "threshold": "Which threshold?",
    "leaf": "Which class?",
    "count": "How many rows are wrong?",
    "which": "Which rows are wrong?",
    "corrections": "What are their right classes?",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class MessageResult(Result[MdlSpec]):
    bits: str
    fields: tuple[Field, ...]
    meanings: tuple[str, ...]  # of the fields read so far
    boxes: list[drawing.Box]  # the whole tree, so that it holds still as it is revealed
    shown: list[drawing.Box]
    current: Path | None


def fits(rows: int, tree: Node) -> bool:
    return rows <= MOST_ROWS and len(list(tree.walk())) <= _MOST_NODES


def sent(examples: Examples, tree: Node, copies: int) -> tuple[Node, str]:
    """The tree on every copy of every row, and its message."""
    cases = examples.cases
    copied = replace(
        cases, codes=np.tile(cases.codes, copies), labels=np.tile(cases.labels, copies)
    )
    whole = asked(examples, copied.root(), questions_of(examples, tree))
    return whole, encode(whole)


def solve(spec: MdlSpec, table: Table) -> MessageResult:
    examples = prepare(table, spec.label, spec.columns)
    rows = spec.copies * len(examples.rows)
    if rows <= MOST_ROWS:
        tree, _, notices = chosen_tree(spec, examples)
    if rows > MOST_ROWS or not fits(rows, tree):
        raise InputError(
            f"A message is spelled out for up to {MOST_ROWS} rows and {_MOST_NODES} nodes. "
            "Choose fewer, or see the bill under Decision trees."
        )
    whole, bits = sent(examples, tree, spec.copies)
    decoded = decode(bits, whole.reach)
    fields, step = decoded.fields, min(spec.step, len(decoded.fields))
    meanings = tuple(_meaning(examples, decoded, field) for field in fields[:step])
    finished = step == len(fields)
    boxes = drawing.boxes(examples, whole if finished else decoded.tree, 1, told=finished)
    exact = working.bits(trees.bill(whole).total_bits)
    text = f"Each field is rounded up to whole bits here: {len(bits)}, against {exact} on the bill."
    if finished:
        right = int(np.count_nonzero(decoded.labels == whole.reach.cases.labels))
        text = f"Decoded: {right} of {rows} labels match the table. {text}"
    return MessageResult(
        spec=spec,
        working=_working(fields[step - 1], meanings[-1], rows) if step else _start(bits, rows),
        notices=(Notice(text), *notices, *examples.notices),
        timeline=Timeline(step, len(fields), finished, f"Field {step} of {len(fields)}", "Read"),
        bits=bits,
        fields=fields,
        meanings=meanings,
        boxes=boxes,
        shown=_revealed(boxes, fields[step:]),
        current=fields[step - 1].path if step else None,
    )


def _revealed(boxes: list[drawing.Box], unread: tuple[Field, ...]) -> list[drawing.Box]:
    """A node appears, blank, once its parent is known."""
    waiting = {field.path for field in unread if field.path is not None}
    return [
        replace(box, text="?", symbol=None, action="")
        if box.path in waiting
        else replace(box, action="")
        for box in boxes
        if not any(box.path[:depth] in waiting for depth in range(len(box.path)))
    ]


def _meaning(examples: Examples, decoded: Decoded, field: Field) -> str:
    if field.kind == "shape":
        return "a split" if field.value else "a leaf"
    if field.kind == "leaf":
        return f"class {words.clipped(examples.classes[field.value])}"
    if field.kind == "count":
        return f"{words.counted(field.value, 'row')} wrong"
    if field.kind == "which":
        copies_and_places = (divmod(row, len(examples.rows)) for row in decoded.wrong)
        named = (
            f"{examples.rows[place] + 1}{f' (copy {copy + 1})' * bool(copy)}"
            for copy, place in copies_and_places
        )
        return f"row{'s' * (len(decoded.wrong) > 1)} {words.listed(named, 6)}"
    if field.kind == "corrections":
        return words.listed(
            words.clipped(examples.classes[decoded.labels[r]]) for r in decoded.wrong
        )
    split = dict(decoded.tree.walk())[field.path or ()].split
    assert split
    if field.kind == "threshold":
        return f"at {examples.answer(split, 0)}"
    return f"on {words.clipped(examples.columns[split.attribute].name)}"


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
            " Without this count, charging log C(n, k), log n per error or n times the entropy "
            f"gives Kraft sums of {sums}: over 1, so no code."
        )
    formula = rf"\lceil \log_2({latex.typeset(choices)}) \rceil = {width}"
    read = rf",\quad {field.bits}_2 = {field.value}" if width <= 24 else ""
    return Working(_TITLES[field.kind], text, (formula + read,))
