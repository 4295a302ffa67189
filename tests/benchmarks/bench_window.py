"""Every feature through the window: its time, the event loop's longest stall, and peak memory.

Each tab meets its built-in example and tables of 200 to 1M rows, narrow and wide.
"""

import gc
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest

from bayesgui import catalogue
from bayesgui.data import edits
from bayesgui.data.table import Table, coded, numbers
from bayesgui.data.writing import write_csv
from tests.benchmarks.harness import Row, peak_megabytes, window

SIZES = {
    "200 x 8": (200, 6),
    "5,000 x 8": (5000, 6),
    "100k x 4": (100_000, 2),
    "1M x 4": (1_000_000, 2),
    "100k x 32": (100_000, 30),
    "1M x 22": (1_000_000, 20),
}


def table_of(rows, numeric):
    """Three skewed groups, two categories and a two-class label."""
    rng = np.random.default_rng(rows + numeric)
    groups = rng.choice(3, rows, p=[0.55, 0.3, 0.15])
    columns = [
        numbers(
            f"m{i}",
            (rng.normal(0, 3, 3)[groups] + rng.gamma(9, 0.3, rows)).round(4) * 10.0 ** (i % 3),
        )
        for i in range(numeric)
    ]
    site = coded("site", (groups + rng.integers(2, size=rows)) % 4, "NESW")
    label = coded(
        "label", rng.random(rows) < np.array([0.1, 0.8, 0.5])[groups], ["no", "yes"], "label"
    )
    return Table("unseen", (*columns, site, label))


def measured(app, name, act):
    """Runs `act` from a real event loop, whose longest gap is what a user feels."""
    loop, timer, beats = QEventLoop(), QTimer(interval=2), []
    acted = False

    def beat():
        nonlocal acted
        beats.append(time.perf_counter())
        if not acted:
            acted = True
            act()
        elif not (app.window.runner.busy() or app.window.tabs.clearing):
            loop.quit()

    timer.timeout.connect(beat)
    peak_megabytes(reset=True)
    timer.start()
    loop.exec()
    timer.stop()
    app.settle()
    beats.append(time.perf_counter())
    stall = 1000 * np.diff(beats).max()
    return Row(
        name,
        beats[-1] - beats[0],
        note=f"stall {stall:4.0f} ms{' FELT' * bool(stall > 100)}, peak {peak_megabytes():.0f} MB",
    )


def exporting(app, action, path):
    app.dialogs.path = path
    app.window.commands[action].trigger()


def on_a_tab(app, topic, folder):
    trigger = lambda name: app.window.commands[name].trigger  # noqa: E731
    if not app.result:
        return
    plot = app.tab.plots()[0]
    middle = tuple(sum(span) / 2 for span in (plot.view().x, plot.view().y))
    yield "hover", lambda: app.hover(plot, middle)
    if app.tab.playback.timeline:
        yield "step", trigger("forward" if not app.tab.playback.timeline.finished else "back")
    if rows := app.model.table.rows:
        yield "select a tenth", lambda: app.model.select(np.arange(0, rows, 10))
        yield (
            "edit a row",
            lambda: app.model.edit_table(
                "Edit", lambda t: edits.with_enabled(t, np.array([1]), False)
            ),
        )
        yield "undo", trigger("undo")
        app.model.select(np.arange(0))
    yield "export a PNG", lambda: exporting(app, "figure", folder / "a.png")
    opened, modes = app.model.spec, app.find("Mode")
    for mode in app.model.topic.modes:
        if not mode.active(opened):
            yield f"mode {mode.title}", app.find(mode.title, within=modes).click
            app.model.edit("Go back", lambda _: opened)
            app.settle()
    if topic == "em" and rows < 100_000:
        yield "find the groups", app.find("Find the groups").click
        app.model.edit("Go back", lambda _: opened)
        app.settle()
    yield "practise", trigger("practise")
    app.window.practice.hide()


def on_the_document(app, folder):
    trigger = lambda name: app.window.commands[name].trigger  # noqa: E731
    yield "switch to a built tab", trigger("last_tab")
    app.go("em")
    yield "switch theme", trigger("theme")
    app.do("theme")
    yield "show the data panel", trigger("data_panel")
    yield "sort", lambda: app.window.data_panel.view.horizontalHeader().sectionClicked.emit(0)
    yield "select all", app.window.data_panel.view.selectAll
    app.model.select(np.arange(0))
    app.do("data_panel")
    app.model.change("Shorten", most_iterations=5)
    app.settle()
    for action, name in (
        ("figure", "a.pdf"),
        ("figure", "a.svg"),
        ("animation", "a.gif"),
        ("animation", "b.pdf"),
        ("solution", "a.tex"),
    ):
        yield f"export {action} {name[1:]}", lambda a=action, n=name: exporting(app, a, folder / n)
    yield "save as CSV", lambda: exporting(app, "save_table", folder / "b.csv")
    yield "save", lambda: exporting(app, "save_as", folder / "a.bayes")
    yield "reopen", lambda: app.window.files.open(folder / "a.bayes")


def session(size, folder):
    with window("em") as app:
        app.window.tabs.preload()  # as at a launch, and likewise the freeze
        QTest.qWait(1500)
        gc.freeze()
        key = None
        if size in SIZES:
            write_csv(table_of(*SIZES[size]), folder / "a.csv")
            yield measured(
                app, f"{size}: open a CSV", lambda: app.window.files.open(folder / "a.csv")
            )
            key = app.model.spec.table
        for topic in catalogue.TITLES:
            yield measured(
                app, f"{size}, {topic}: first show", lambda t=topic: app.window.tabs.turn_to(t)
            )
            if key and topic != "em":
                yield measured(
                    app, f"{size}, {topic}: use the table", lambda: app.model.choose_table(key)
                )
            for name, act in on_a_tab(app, topic, folder):
                yield measured(app, f"{size}, {topic}: {name}", act)
        for name, act in on_the_document(app, folder):
            yield measured(app, f"{size}: {name}", act)


def run():
    with tempfile.TemporaryDirectory() as folder:
        for size in ("built in", *SIZES):
            yield from session(size, Path(folder))
