"""Latent classes against StepMix and poLCA, and the memory that text takes.

poLCA is run by the Rscript that POLCA_RSCRIPT names, and skipped without it.
"""

import os
import subprocess
import tempfile
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
from stepmix import StepMix

from bayesgui import caches
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, coded
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.maximisation import maximise
from bayesgui.topics.em import TOPIC, fit
from bayesgui.topics.em.spec import EmSpec
from tests.benchmarks.harness import Row, peer_timed, timed
from tests.em.test_outcomes import survey


def as_table(codes):
    return Table(
        "survey", tuple(coded(f"q{i}", c, "abcde"[: c.max() + 1]) for i, c in enumerate(codes.T))
    )


def iteration(rows, items, k=4):
    codes = survey(0, rows, items, 3, k, missing=0)[0]
    result = TOPIC.solve(EmSpec(k=k, step=6), as_table(codes))
    data, mixture = result.data, result.run.mixture
    with ONE_BLAS_THREAD:  # as a run holds it
        ours = timed(lambda: maximise(data, mixture, expect(data, mixture)))
    # Given its indicators ready made, StepMix does not encode the codes again at each step.
    ready = {"integer_codes": False, "max_n_outcomes": 3, "total_outcomes": 3 * items}
    quickest = peer_iteration(np.eye(3)[codes].reshape(rows, -1), k, ready)
    work = f"an iteration: {rows:,} rows, {items} items, k = {k}"
    note = f"{quickest / ours:.1f}x if it is given indicators"
    return Row(work, ours, peer_iteration(codes, k, {}), "StepMix", 10, note)


def peer_iteration(X, k, options):
    peer = StepMix(
        k, measurement="categorical", measurement_params=options, max_iter=1, progress_bar=0
    )
    with warnings.catch_warnings(action="ignore"):
        peer.fit(X)
    return peer_timed(lambda: peer._m_step(X, np.exp(peer._e_step(X)[1])))


def whole_fit(name, codes, k, rscript):
    table, found = as_table(codes), []

    def work():
        caches.clear()
        found.append(TOPIC.solve(fit.best_fit(EmSpec(k=k), table), table))

    with tempfile.TemporaryDirectory() as folder:
        path, header = Path(folder, "items.csv"), ",".join(table.by_key)
        np.savetxt(path, codes + 1, "%d", ",", header=header, comments="")
        command = [rscript, Path(__file__).with_name("polca.R"), path, str(k)]
        seconds, theirs = map(float, subprocess.check_output(command, text=True).split())
    ours, lead = timed(work, 0.3), found[0].run.log_likelihood - theirs
    note = f"our log-likelihood less its: {lead:+.4f}"
    return Row(f"a default fit: {name}, k = {k}", ours, seconds, "poLCA", 5, note)


def text_memory(documents=20_000, vocabulary=30_000, length=120):
    rng = np.random.default_rng(0)
    spellings, odds = (
        np.char.add("w", np.arange(vocabulary).astype(str)),
        1 / np.arange(1, vocabulary + 1),
    )
    drawn = rng.choice(spellings, (documents, length), p=odds / odds.sum())
    table = Table("texts", (categories("text", [" ".join(row) for row in drawn], kind="text"),))
    tracemalloc.start()
    for step in (0, 1, 2, 40):
        TOPIC.solve(TOPIC.go_to(EmSpec(k=5, tolerance=0), step), table)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    work = f"40 steps on {documents:,} texts with {vocabulary:,} distinct words"
    return f"peak memory of {work}: {peak:.0f} MB (limit 100)"


def run():
    yield iteration(1000, 10)
    yield iteration(100_000, 20)
    if rscript := os.environ.get("POLCA_RSCRIPT"):
        *items, people = sample_table("sample:surveys").columns
        answers = np.array([item.values for item in items]).T.repeat(people.values.astype(int), 0)
        for name, codes, k in (
            ("the opinions of surveys", answers, 2),
            ("the opinions of surveys", answers, 3),
            ("200 rows, 6 items", survey(1, 200, 6, 2, 3, 0)[0], 3),
            ("1,000 rows, 10 items", survey(2, 1000, 10, 3, 4, 0)[0], 4),
            ("20,000 rows, 20 items", survey(3, 20_000, 20, 4, 5, 0)[0], 5),
        ):
            yield whole_fit(name, codes, k, rscript)
    yield text_memory()
