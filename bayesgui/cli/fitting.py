"""What the commands that fit a model share: choosing columns, predicting, reporting and saving."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from bayesgui import words
from bayesgui.cli import common, outputs, testing
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.data.writing import write_csv
from bayesgui.datasets import defaults
from bayesgui.datasets.schema import class_named
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.evaluation import mode, trials
from bayesgui.evaluation.spec import EvaluatedSpec
from bayesgui.learners.model import Predictions
from bayesgui.notices import Notice
from bayesgui.protocol.report import Listing
from bayesgui.protocol.topic import AnyResult, Mode, checked
from bayesgui.writers import text
from bayesgui.writers.blocks import Block, rows_of

Answer = tuple[dict[str, Any], list[Block]]  # for --json, and for reading


def add_arguments(parser: ArgumentParser, *needs: Needs) -> None:
    """Add TABLE, the flags that choose columns for models of these `needs`, and the outputs."""
    common.add_table_arguments(parser)
    add = parser.add_argument_group(
        "the columns (by default, worked out from the table)"
    ).add_argument
    labels = {each.label for each in needs}
    if labels & {"classes", "positive"}:
        add("--label", metavar="COL", help="the column to predict")
    if "positive" in labels:
        add("--positive", metavar="VALUE", help="the label's value that counts as yes")
    if "number" in labels:
        add("--x", action="append", metavar="COL", help="the input")
        add("--y", metavar="COL", help="the column to predict")
    if not all(each.single for each in needs):
        add("--columns", metavar="A,B", help="the inputs")
    add("--weights", metavar="COL", help="counts: a row of weight 3 is three such rows")
    parser.set_defaults(label=None, positive=None, x=None, y=None, columns=None)
    add = parser.add_argument_group("using the fit").add_argument
    add("--predict", type=Path, metavar="TABLE", help="apply the model to another table")
    add_output(parser)
    add("--save", type=_document_path, metavar="DOC.bayes", help="keep the fit for the window")


def add_output(parser: ArgumentParser) -> None:
    help = "write the table with its predictions beside it"
    parser.add_argument("-o", "--output", type=_csv_path, metavar="OUT.csv", help=help)
    common.add_force(parser)


def read(arguments: Namespace, needs: Needs) -> tuple[Table, Selection]:
    """Read the table and the flags that choose from it, once the outputs are known to be safe."""
    for output in (arguments.save, arguments.output):
        outputs.check_replaceable(output, (arguments.table, arguments.predict), arguments.force)
    if (
        arguments.save
        and arguments.output
        and arguments.save.resolve() == arguments.output.resolve()
    ):
        raise InputError("--save and -o name the same file.")
    if arguments.weights:
        arguments.role.append((arguments.weights, "weight"))
    if needs.single and len(arguments.x or ()) > 1:
        raise InputError(f"{needs.name} has one input, so give --x once.")
    table = common.read(arguments)
    xs = tuple(dict.fromkeys(table.find(x).key for x in arguments.x or ()))
    label = arguments.label or arguments.y
    numeric = [column for column, kind in arguments.kind if kind == "number"]
    selection = Selection(
        label=table.find(label).key if label else "",
        inputs=xs or _keys(table, arguments.columns),
        kinds=tuple((table.find(c).key, "number") for c in numeric if needs.offers_categories),
    )
    _check_chosen(table, selection, needs, "--x" if arguments.x else "--columns")
    if arguments.positive is not None and (found := defaults.label_of(table, selection, needs)):
        selection = msgspec.structs.replace(
            selection, positive=class_named(found, arguments.positive)
        )
    return table, selection


def finish(
    arguments: Namespace,
    topic: str,
    result: AnyResult,
    data: dict[str, Any],
    evaluation: Mode[Any, Any] | None = None,
) -> None:
    """Give the notices, the tests, the predictions and the document asked for, then the answer.

    That is `data` or the report. `evaluation` is the topic's mode for `testing`'s flags.
    """
    assert result.dataset is not None
    table, blocks = result.dataset.table, [] if arguments.json else text.summary(result)
    tell([notice for notice in result.notices if notice.text not in table.notes])
    if evaluation:
        result = replace(result, spec=testing.applied(arguments, result.spec, result))
    spec = result.spec
    if evaluation and arguments.folds:
        spec = msgspec.structs.replace(spec, mode=evaluation.key)
        with common.showing_progress():
            tested = evaluation.solve(spec, table)
        tell([notice for notice in tested.notices if notice not in result.notices])
        found, shown = testing.answer(tested.scores, arguments.json)
        data, blocks = data | {"cross_validation": found}, blocks + shown
    if arguments.predict or arguments.output:
        found, shown = predict(arguments, result, arguments.predict or table)
        data, blocks = data | (found if arguments.predict else {}), blocks + shown
    if arguments.save:
        document, key = Document().with_table(table)
        spec = checked(msgspec.structs.replace(spec, table=key))
        storage.save(document.with_spec(topic, spec), topic, arguments.save, "command")
    common.answer(arguments, data, text.as_text(blocks))


def predict(
    arguments: Namespace, result: AnyResult, other: Path | Table, derive: Sequence[str] = ()
) -> Answer:
    """Apply the model, and write `-o` if it is given; otherwise the predictions are printed.

    `derive` adds columns to a file, besides those that the model works out for itself. A file
    that has labels is also a test.
    """
    from bayesgui.datasets.queries import read_queries

    model, from_file = result.fitted(), isinstance(other, Path)
    with common.showing_progress():
        if isinstance(other, Path):
            other = read_queries(other, common.shared_options(arguments), model.schema)
            other = edits.with_definitions(other, derive)
            outputs.tell(other.notes)
        found = model.apply(other)
        tell([notice for notice in found.notices if notice.text not in other.notes])
        if arguments.output:
            write_csv(found.beside(other, model.schema), arguments.output)
        scored = from_file and any(notice.kind == "score" for notice in found.notices)
        test, blocks = _test(arguments, result, other, found) if scored else ({}, [])
    if arguments.json or arguments.output:
        return found.plain() | test if arguments.json else {}, blocks
    answers = found.beside(Table(other.name, ()), model.schema)
    table = edits.numbered(answers, np.arange(other.rows))
    return {}, [*rows_of(Listing("predictions", lambda: table), table, table.rows), *blocks]


def tell(notices: Sequence[Notice]) -> None:
    said = (notice for notice in notices if notice.kind != "teaching")
    outputs.tell(f"{n.text} {n.remedy.flag}".strip() if n.remedy else n.text for n in said)


def _test(arguments: Namespace, result: AnyResult, other: Table, found: Predictions) -> Answer:
    assert result.dataset is not None
    spec = result.spec if isinstance(result.spec, EvaluatedSpec) else EvaluatedSpec()
    trial = trials.on_table(result.fitted(), other, found)
    scores, notices = mode.score(spec, result.dataset, result.fitted(), trial)
    tell(notices)
    data, blocks = testing.answer(scores, arguments.json)
    return {"test": data}, blocks


def _keys(table: Table, references: str | None) -> tuple[str, ...] | None:
    if references is None:
        return None
    whole = any(column.name == references for column in table.columns)  # a name with a comma
    parts = [references] if whole else references.split(",")
    return tuple(dict.fromkeys(table.find(part).key for part in parts))


def _check_chosen(table: Table, selection: Selection, needs: Needs, flag: str) -> None:
    """Refuse flags that cannot all be meant, where the window would leave a column out."""
    for key in (selection.label, *(selection.inputs or ())):
        if table.weight and key == table.weight.key:
            name = words.quoted(table.weight.name)
            raise InputError(
                f"{name} counts the rows; add --role {table.weight.name}=input to fit it."
            )
    if flag == "--x" and selection.inputs:
        x = table.column(selection.inputs[0])
        if x.key == selection.label:
            raise InputError(f"--x and --y are both {words.quoted(x.name)}; choose two columns.")
        if x.kind not in needs.inputs:
            raise InputError(f"{words.quoted(x.name)} is not a column of numbers.")


def _csv_path(text: str) -> Path:
    if Path(text).suffix.lower() not in ("", ".csv", ".txt"):
        raise ArgumentTypeError("the predictions are CSV, so the name must end in .csv")
    return Path(text)


def _document_path(text: str) -> Path:
    if not text.lower().endswith(storage.SUFFIX):
        raise ArgumentTypeError(f"a document's name must end in {storage.SUFFIX}")
    return Path(text)
