"""Naive Bayes against scikit-learn: fitting, predicting, text, cross-validation and the regions."""

from dataclasses import replace
from itertools import cycle

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

from bayesgui.data import edits
from bayesgui.data.table import Table, categories, coded, numbers
from bayesgui.evaluation.spec import Testing
from bayesgui.maths.naive_bayes.classifier import fit, posteriors
from bayesgui.maths.naive_bayes.features import Split
from bayesgui.topics.naive_bayes import TOPIC
from bayesgui.topics.naive_bayes import fitting as stages
from bayesgui.topics.naive_bayes.fitting import fit_of
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from tests.benchmarks.harness import Row, application, once, peer_timed, timed, window

ROWS, COLUMNS, CLASSES = 1_000_000, 20, 3
PEER = "scikit-learn"


def drawn(rows, columns, kind="numeric"):
    rng = np.random.default_rng(0)
    y = rng.integers(CLASSES, size=rows)
    x = rng.normal(size=(CLASSES, columns))[y] + rng.normal(size=(rows, columns))
    if kind == "numeric":
        made = [numbers(f"x{i}", values) for i, values in enumerate(x.T)]
    else:
        x = (x + 3).clip(0, 5).astype(int)
        made = [coded(f"x{i}", codes, "abcdef") for i, codes in enumerate(x.T)]
    return x, y, Table(kind, (*made, coded("y", y, "ABC", "label")))


def fitting(kind, peer, targets):
    x, y, table = drawn(ROWS, COLUMNS, kind)
    fitted, size = fit_of(NaiveSpec(), table), f"{ROWS:,} rows, {COLUMNS} {kind} columns"
    features, labels = fitted.encoded.features, fitted.encoded.split.labels
    theirs = peer_timed(lambda: peer.fit(x, y))
    ours = timed(lambda: fit(features, Split(labels, CLASSES), fitted.model.options.pseudocounts))
    yield Row(f"fit: {size}", ours, theirs, PEER, targets[0])
    ours = timed(lambda: fit_of(NaiveSpec(), Table(kind, tuple(map(replace, table.columns)))))
    yield Row("  from the table, with its checks", ours, theirs, PEER)
    ours = timed(lambda: posteriors(fitted.model.classifier, features))
    yield Row("  probabilities", ours, peer_timed(lambda: peer.predict_proba(x)), PEER, targets[1])

    seeds = cycle([0, 1])
    ours = timed(
        lambda: TOPIC.solve(NaiveSpec(mode="evaluate", testing=Testing(seed=next(seeds))), table)
    )
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    theirs = peer_timed(
        lambda: cross_val_predict(peer, x, y, cv=folds, method="predict_proba"), 0, 1
    )
    yield Row("  10-fold cross-validation, with its scores and curves", ours, theirs, PEER, 10)
    priced = cycle([Testing(costs=(("A", "B", cost),)) for cost in (2, 3)])
    ours = timed(lambda: TOPIC.solve(NaiveSpec(mode="evaluate", testing=next(priced)), table))
    yield Row("  the same under new costs", ours)
    spec = NaiveSpec(mode="evaluate", testing=Testing("leave-one-out"))
    yield Row("  leave-one-out", once(lambda: TOPIC.solve(spec, table)))


def text(rows):
    rng = np.random.default_rng(0)
    y, spellings = rng.integers(2, size=rows), np.array([f"Word{i}" for i in range(30_000)])
    texts = [" ".join(spellings[(rng.zipf(1.2, 16) + k) % 30_000]) + "." for k in y]

    def ours():
        stages._bags.cache_clear()
        columns = categories("t", texts, kind="text"), coded("y", y, "AB", "label")
        return fit_of(NaiveSpec(), Table("texts", columns)).predictions.probabilities

    def peer():
        x = CountVectorizer().fit_transform(texts)
        return MultinomialNB().fit(x, y).predict_proba(x)

    work = f"text: fit and probabilities from {rows:,} raw strings"
    return Row(work, timed(ours), peer_timed(peer), PEER, 1)


def regions():
    """Both refit, and paint the regions and the points on 800 by 800 pixels.

    Ours shades every third pixel and solves for the boundaries; the peer samples every pixel.
    """
    application()
    from PySide6.QtCore import QSize

    x, y, table = drawn(300, 2)
    with window("naive-bayes") as app:
        app.use(table)
        page, moves = app.page, cycle([0.0, 1.0])
        plot = page.canvas.plot
        app.window.resize(1700, 1300)
        plot.setFixedSize(QSize(800, 800))
        app.settle()
        plot.setFixedSize(QSize(1600, 1600) - plot.view().rect.size().toSize())
        app.settle()

        def repaint():
            page.draw(
                TOPIC.solve(NaiveSpec(), edits.with_values(table, 0, {"x0": next(moves)})), False
            )
            plot.viewport().repaint()

        whole = timed(repaint)
        for layer in (page.ellipses, page.margins, page.legend, page.marked, *page.mistakes):
            layer.set_visible(False)

        def regions_alone():
            result = TOPIC.solve(NaiveSpec(), edits.with_values(table, 0, {"x0": next(moves)}))
            scatter = result.scatter
            page.shading.set(result.regions.shade)
            page.boundaries.set(result.regions)
            page.canvas.points.set(scatter.x, scatter.y, scatter.colours, scatter.shapes)
            plot.viewport().repaint()

        app.settle()
        ours = timed(regions_alone)

    figure = Figure((8, 8), 100)
    canvas, axes = FigureCanvasAgg(figure), figure.add_axes((0, 0, 1, 1))

    def peer():
        axes.clear()
        DecisionBoundaryDisplay.from_estimator(
            GaussianNB().fit(x, y), x, grid_resolution=800, response_method="predict_proba", ax=axes
        )
        axes.scatter(*x.T, c=y)
        canvas.draw()

    theirs = peer_timed(peer), "DecisionBoundaryDisplay"
    yield Row("refit and repaint of 800x800 regions and their points", ours, *theirs, 30)
    yield Row("  with our ellipses, margins, rings and side panels too", whole, *theirs)


def dragging(rows):
    with window("naive-bayes") as app:
        app.use(drawn(rows, COLUMNS)[2])
        moves = cycle([0.0, 1.0])

        def move():
            app.model.edit_table(
                "Move", lambda t: edits.with_values(t, 0, {"x0": next(moves)}), True
            )
            app.settle()

        return Row(f"moved point to painted window: {rows:,} rows, {COLUMNS} columns", timed(move))


def run():
    yield from fitting("numeric", GaussianNB(), (5, 10))
    yield from fitting("categorical", CategoricalNB(), (5, 5))
    yield text(100_000)
    yield from regions()
    for rows in (300, 100_000, ROWS):
        yield dragging(rows)
