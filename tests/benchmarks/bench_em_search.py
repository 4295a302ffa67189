"""The search beside mclust's `Mclust()`, both with k up to 9. It needs R with mclust and MASS."""

import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bayesgui import caches
from bayesgui.topics.em import TOPIC, sweep
from bayesgui.topics.em.spec import EmSpec
from tests.benchmarks.bench_em import as_table, blobs
from tests.benchmarks.harness import Row, once

TUNED = 12  # the first tables, which the search was developed on; the rest were held out


def mclust(folder, *paths):
    script = Path(__file__).with_name("mclust.R")
    lines = subprocess.check_output(["Rscript", script, folder, *paths], text=True).splitlines()
    return [line.split() for line in lines]


def compared(folder, name, seconds, model, k, bic, target=None):
    points = np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1, ndmin=2)
    table, found = as_table(points), []
    caches.clear()
    ours = once(lambda: found.append(TOPIC.solve(sweep.choose(EmSpec(most_k=9), table), table)))
    fit, behind = found[0].model, found[0].model.bic - float(bic)
    note = (
        f"{fit.mixture.family.model} {found[0].spec.k} against {model} {k}, "
        f"BIC {behind:+.2f}{', SHORT' * (behind > 0.1)}"
    )
    work = f"{name}: {len(points):,} rows, {points.shape[1]} columns"
    return Row(work, ours, float(seconds), "Mclust", target, note)


def run():
    if not shutil.which("Rscript"):
        yield "skipped: R is not installed"
        return
    warm = as_table(blobs(50, 2, 2)[0].round())
    TOPIC.solve(sweep.choose(EmSpec(), warm), warm)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [compared(folder, *line) for line in mclust(folder)]
        yield from rows
        for title, part in (("all", rows), ("the held-out", rows[TUNED:])):
            ours, peer = (sum(getattr(row, side) for row in part) for side in ("ours", "peer"))
            median = statistics.median(row.peer / row.ours for row in part)
            note = f"the median table {median:.2f}x (target 2x{', SHORT' * (median < 2)})"
            yield Row(f"{title} {len(part)} tables", ours, peer, "Mclust", 5, note)
        path = folder / "blobs"
        np.savetxt(path, blobs(100_000, 4, 5, 11)[0], "%.6f", ",", header="a,b,c,d", comments="")
        yield compared(folder, *mclust(folder, path)[0], target=15)
