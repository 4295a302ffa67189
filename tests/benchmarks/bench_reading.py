"""From a path to a typed table, against pandas' bare read."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from bayesgui.data.reading import Source, read, read_table
from tests.benchmarks.harness import Row, timed


def frame(rows, mixed):
    rng = np.random.default_rng(0)
    made = pd.DataFrame(rng.normal(size=(rows, 6)).round(5), columns=list("abcdef"))
    if mixed:
        made["e"] = rng.choice(["north", "south", "east, far"], rows)
        made["f"] = rng.choice(["yes", "no"], rows)
        made.loc[rng.random(rows) < 0.05, "a"] = np.nan
    return made


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, mixed, marks in (
            ("numbers", False, {}),
            ("with categories, quotes and gaps", True, {}),
            ("semicolons and decimal commas", True, {"sep": ";", "decimal": ","}),
            ("runs of spaces", False, {"sep": " "}),
            ("Excel's UTF-8, with a BOM", True, {"encoding": "utf-8-sig"}),
        ):
            frame(1_000_000, mixed).to_csv(path, index=False, **marks)
            ours, peer = (
                timed(lambda: read_table(path)),
                timed(lambda marks=marks: pd.read_csv(path, **marks)),
            )
            yield Row(f"read 1M rows by 6: {name}", ours, peer, "pandas.read_csv", 0.5)
        for rows in (100_000, 1_000_000):
            frame(rows, True).to_csv(path, index=False)
            source = Source.from_path(path)
            yield Row(
                f"preview of {rows:,} rows, once the encoding is known",
                timed(lambda source=source: read(source, preview=True)),
            )
        yield Row(
            "the one pass for the encoding of 1M rows",
            timed(lambda: Source.from_path(path).encoding),
        )
