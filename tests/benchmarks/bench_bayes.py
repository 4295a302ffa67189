"""Bayes' rule: each gesture on the built-in examples, and a column of a million observations."""

import math

import numpy as np

from bayesgui.data.table import Table, coded
from tests.benchmarks.gestures import dragging, painted, sliding, stepping
from tests.benchmarks.harness import Row, once, window


def run():
    with window("bayes") as app:
        yield painted("slide the false alarm rate", sliding(app, "If healthy"))
        plot, start = (
            app.page.prior_plot,
            (math.log10(0.008), float(app.result.frequencies.posterior)),
        )
        yield painted("drag the prior", dragging(app, plot, start, (-1, 0.5)))
    for preset in (
        "A second opinion",
        "Which urn?",
        "The locomotive problem",
        "Seven heads in ten",
    ):
        with window("bayes", preset) as app:
            yield painted(f"step: {preset}", stepping(app))
    with window("bayes", "Seven heads in ten") as app:
        yield painted("slide the coin's prior", sliding(app, "Heads, α"))
    for outcomes in ("HT", "abcdef"):
        codes = np.random.default_rng(0).integers(len(outcomes), size=1_000_000)
        table, name = Table("draws", (coded("x", codes, outcomes),)), f"{len(outcomes)} outcomes"
        with window("bayes") as app:
            yield Row(f"table to pixels: 1,000,000 rows, {name}", once(lambda t=table: app.use(t)))
            yield Row(f"step: 1,000,000 rows, {name}", stepping(app))
