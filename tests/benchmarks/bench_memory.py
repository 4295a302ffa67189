"""What edits to a million rows add to the process, and what New gives back."""

import gc
import time

import numpy as np
from PySide6.QtCore import QEvent

from bayesgui.data import edits
from tests.benchmarks.bench_window import table_of
from tests.benchmarks.harness import Row, peak_megabytes, resident_megabytes, window
from tests.driver import NONE

TARGET = 150  # MB


def spray(app):
    app.push("Spray")
    plot, deadline = app.page.canvas.plot, time.monotonic() + 5
    view, rng = plot.view(), np.random.default_rng(0)
    at = sum(view.x) / 2, sum(view.y) / 2
    app.hasty = True
    app.mouse(plot, QEvent.Type.MouseButtonPress, at)
    while time.monotonic() < deadline:
        app.mouse(plot, QEvent.Type.MouseMove, (rng.uniform(*view.x), rng.uniform(*view.y)))
        time.sleep(0.008)
    app.hasty = False
    app.mouse(plot, QEvent.Type.MouseButtonRelease, at, NONE)


def type_cells(app):
    for row in range(200):
        key = f"m{row % 2}"
        app.model.edit_table("Edit", lambda t, r=row, k=key: edits.with_cell(t, r, k, "1"))
        app.settle()


def run():
    for name, act in (("five seconds of Spray", spray), ("200 cell edits", type_cells)):
        with window("em") as app:
            app.do("new")
            app.flush()
            empty = resident_megabytes()
            app.use(table_of(1_000_000, 2))
            gc.collect()
            before, start = resident_megabytes(), time.perf_counter()
            peak_megabytes(reset=True)
            act(app)
            taken, added = time.perf_counter() - start, resident_megabytes() - before
            peak = peak_megabytes() - before
            app.do("new")
            app.flush()
            note = (
                f"adds {added:.0f} MB, at the peak {peak:.0f}{' SHORT' * (added > TARGET)}; "
                f"after New, {resident_megabytes() - empty:.0f} MB over an empty document"
            )
            yield Row(f"1M x 4: {name}", taken, note=note)
