"""Damaged tables, documents and typing: python -m tests.stress.fuzz CASES [SEED]

Each must give a result or a sentence, within a cap on memory and on time.
"""

import io
import json
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from bayesgui import catalogue, progress
from bayesgui.data import edits
from bayesgui.data.options import Options
from bayesgui.data.reading import Source, read
from bayesgui.documents import notes, storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.exercises import sheets
from bayesgui.exercises.homework import set_homework
from bayesgui.exercises.marking import mark
from bayesgui.exercises.moodle import as_moodle
from bayesgui.exercises.scenes import askable, kinds_in
from bayesgui.protocol.scene import Exercise, Scene
from bayesgui.protocol.topic import END, NO_TABLE, checked
from bayesgui.topics.bayes import numeric
from bayesgui.topics.bayes.pasting import with_pasted
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.writers.latex import as_latex
from tests.data import test_stored
from tests.data.cells import table_of
from tests.data.test_files import PACKERS
from tests.data.test_formats import ARFF, npy, workbook
from tests.data.test_layout import as_text, laid_out
from tests.data.test_text import SAME_AS_CLEAN
from tests.exercises.kinds import all_kinds

PIECES = [
    *(bytes([c]) for c in b"\"',;\t \n\r#{}%@\\\0\xff-."),
    b"1e999",
    b"NA",
    b"9" * 30,
    b"sep=",
    "é²".encode(),
]
VALUES = [
    None,
    True,
    0,
    1,
    2,
    3,
    17,
    -1,
    10**6,
    0.5,
    1e-300,
    1e300,
    "",
    "x",
    [],
    [0],
    [[1, 2]],
    ["x"],
    {},
]
OPTIONS = [{}] * 8 + [
    {"header": True}, {"header": False}, {"separator": " "}, {"separator": ""}, {"quote": ""},
    {"quote": "'"}, {"decimal": ","}, {"rows": (2, 3)}, {"kinds": {"1": "number"}},
    {"encoding": "utf-16"}, {"kinds": {"1": "date"}}, {"dates": "day-first"}, {"missing": ("1",)},
]  # fmt: skip
FORMULAS = [
    "log(size) + n ^ 2 / 3", 'if(kind == "red", "a", "b")', "bins(size, 3)", "cut(n, -5, 5)",
    'day >= "1999-01-01" and not missing(size)', "standardise([size]) * round(n, 1) % 7",
    "max(size, n) - mean(day) < sd(n) <= 2 ** -1e3",
]  # fmt: skip


PROBLEMS = {
    with_pasted: [
        "h\tprior\tP(+|h)\tloss of a\tloss of b\nill\t1%\t0.9\t0\t9\nwell\t99%\t1/20\t1\t0"
    ],
    numeric.with_values: ["1 to 1,000", "0 to 1 by 0.01", "4, 6, 8"],
    numeric.with_priors: ["1/h", "1 2 3 4 5"],
    numeric.with_observations: ["6*2 8", "1, 0, 3"],
}
ANSWERS = ["21%", "0,21", "49/235", "1,234.5 bits", "(a, ?); <?, b>"]
NOTE = "Is **$x^2$** [[Rows]]?\n- `a`\n--- step 1\n---\n[[MAP %]] $$\\frac{1}{2}$$\n+++\nSo."


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 6))):
        at, length = rng.randrange(len(data) + 1), rng.choice((0, 0, 1, 1, 9, len(data)))
        data[at : at + length] = rng.choice([b"", rng.randbytes(1), data[at // 2 : at], *PIECES])
    return bytes(data)


def repacked(data, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return stream.getvalue()


def edited(value, rng):
    """The JSON value, with one part of it changed."""
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = edited(value[key], rng)
        return value
    return value[:-1] if isinstance(value, list) and rng.random() < 0.5 else rng.choice(VALUES)


def a_table(rng, folder):
    texts = [text.encode() if isinstance(text, str) else text for text in SAME_AS_CLEAN.values()]
    others = [ARFF.encode(), b"a\tb\nc\td\n\tclass\n1\tx\n", npy(np.eye(3)), BOOK]
    others += [pack(texts[0]) for pack in PACKERS.values()]
    laid = [as_text(laid_out(rng)[1], rng).encode()]
    data = rng.choice(rng.choice((texts, others, laid)))
    if data is BOOK and rng.random() < 0.7:
        data = repacked(data, lambda name, part: damaged(part, rng) if "sheet2" in name else part)
    else:
        data = damaged(data, rng)
    options, preview = Options(**rng.choice(OPTIONS)), rng.random() < 0.3
    return (data, options), lambda: read(Source("t", data), options, preview)


@cache
def stored_files(folder):
    columns = test_stored.drawn(0, rows=6)
    files = (write(columns, Path(folder)) for write in test_stored.WRITERS.values())
    return [data.encode() if isinstance(data, str) else data for data in files]


def a_stored_table(rng, folder):
    data = bytearray(rng.choice(stored_files(folder)))
    for _ in range(rng.choice((1, 2, 6))):  # in place, since most of these formats hold offsets
        data[rng.randrange(len(data))] = rng.choice((0, 1, 127, 255, rng.randrange(256)))
    data = damaged(data, rng) if rng.random() < 0.2 else bytes(data)
    options, preview = Options(**rng.choice(OPTIONS)), rng.random() < 0.3
    return (data, options), lambda: read(Source("t", data), options, preview)


def a_formula(rng, folder):
    parts, others = (re.findall(r'"[^"]*"|[\w.]+|[^\w\s]+', f) for f in rng.sample(FORMULAS, 2))
    at = rng.randrange(len(parts))
    parts[at : at + rng.choice((0, 1, 1, 3))] = [rng.choice([*others, "0", "1e999", "1e300", ""])]
    typed = " ".join(parts)
    typed = damaged(typed.encode(), rng).decode(errors="replace") if rng.random() < 0.2 else typed
    table = table_of(json.dumps(test_stored.drawn(0, rows=rng.choice((1, 6))), default=str))

    def attempt():
        derived = edits.with_definitions(table, [typed])
        edits.with_cell(derived, 0, "size", "").columns[-1].cell(0)
        edits.disabled_where(derived, typed)

    return typed, attempt


def a_document(rng, folder):
    path, name = Path(folder) / "a.bayes", rng.choice(list(catalogue.TITLES))
    topic = catalogue.topic(name)
    storage.save(Document().with_spec(name, rng.choice(topic.presets).spec), name, path)
    changed = []

    def change(member, part):
        if member != "document.json":
            return part
        manifest = json.loads(part)
        owner, key = (
            (manifest["specs"], name)
            if rng.random() < 0.85
            else (manifest, rng.choice(("tables", "columns")))
        )
        owner[key] = edited(owner[key], rng)
        changed.append(manifest["specs"][name])
        return json.dumps(manifest)

    data = path.read_bytes()
    path.write_bytes(repacked(data, change) if rng.random() < 0.8 else damaged(data, rng))

    def attempt():
        document = storage.load(path).document
        topic.solve(document.spec(name), document.table(document.spec(name).table))

    return (name, changed), attempt


def garbled(texts, rng):
    return damaged(rng.choice(texts).encode(), rng).decode(errors="replace")


def a_typed_problem(rng, folder):
    topic, change = catalogue.topic("bayes"), rng.choice(list(PROBLEMS))
    spec, typed = BayesSpec(mode="table", step=END), garbled(PROBLEMS[change], rng)
    if change is not with_pasted:
        spec = numeric.with_likelihood(spec, rng.choice(list(numeric.FAMILIES)))
    return (
        spec.likelihood,
        typed,
    ), lambda: topic.solve(checked(change(spec, typed)), NO_TABLE).report


def an_answer(rng, folder):
    kind, typed = rng.choice(("coin", "boundaries")), garbled(ANSWERS, rng)
    parts = all_kinds()[kind].draw("fuzz").parts
    return typed, lambda: mark(rng.choice(parts), typed)


def an_exercise(rng, folder):
    name, note = rng.choice(list(catalogue.TITLES)), garbled([NOTE], rng)
    spec, seed = rng.choice(catalogue.topic(name).presets).spec, rng.random()

    def attempt():
        scene = Scene(note[:20], name, spec, note)
        if names := list(askable(notes.solved(Document(), scene, spec).report)):
            asked = Exercise(tuple(random.Random(seed).sample(names, min(len(names), 3))))
            homework = set_homework(
                note, kinds_in(Document(scenes=(replace(scene, exercise=asked),))), 1, 0
            )
            json.loads(sheets.as_json(homework))
            ElementTree.fromstring(as_moodle(homework, {}))
            as_latex([*sheets.sheets(homework, {}), *sheets.key(homework)])

    return (name, spec, note), attempt


KINDS = (a_table, a_stored_table, a_formula, a_document, a_typed_problem, an_answer) * 5
KINDS += (*[a_table] * 5, an_exercise)
BOOK = workbook(one=[["x", "y"], [1, "a"], [2.5, "b"]])


def main(cases, seed=0):
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    warnings.simplefilter("error", RuntimeWarning)
    rng, faults = random.Random(seed), {}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(cases):
            case, attempt = rng.choice(KINDS)(rng, folder)
            watch = progress.Watch()
            watch.deadline = time.monotonic() + 2  # work that can be cancelled may be long
            signal.alarm(30)  # work that cannot is a hang, and ends the process
            try:
                with progress.watched(watch):
                    attempt()
            except (InputError, progress.Cancelled):
                pass
            except BaseException as error:
                frames = traceback.extract_tb(error.__traceback__)
                place = [frame for frame in frames if "bayesgui/" in frame.filename][-1]
                faults.setdefault(f"{place.filename}:{place.lineno}", (error, case))
    for place, (error, case) in faults.items():
        print(f"{place}: {error!r}\n    {str(case)[:700]}")
    print(f"{cases:,} cases, {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
