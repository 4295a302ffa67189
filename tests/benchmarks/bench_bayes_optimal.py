"""Gestures on the Bayes optimal tab against a matplotlib redraw."""

from tests.benchmarks.bench_version_space import against_a_frame, dragging, stepping
from tests.benchmarks.harness import window


def run():
    for preset, steps in (
        ("The best hypothesis loses", 9),
        ("MAP has no bound", 9),
        ("Six hypotheses about sport", 4),
        ("Three maps of a rectangle", 8),
    ):
        with window("bayes-optimal", preset) as app:
            yield against_a_frame(f"key press to painted step: {preset}", stepping(app, steps))
    with window("bayes-optimal") as app:
        app.do("finish")
        ours = dragging(app, app.page.weights, [(0, 0.4 + step / 100) for step in range(50)])
        yield against_a_frame("drag to pixels: a posterior, with 10,000 trials", ours)
