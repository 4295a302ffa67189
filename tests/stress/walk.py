"""A seeded random walk over the real window: python -m tests.stress.walk ACTIONS [SEED]

Work runs on real workers, slowed a little, and most actions come while some is still pending.
"""

import gc
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
)
from shiboken6 import isValid

from bayesgui import catalogue
from bayesgui.data import edits
from bayesgui.data.formulas.syntax import spelled
from bayesgui.data.samples import samples
from bayesgui.data.writing import write_csv
from bayesgui.views.widgets.grid import Grid
from tests.contract.tables import AWKWARD

TYPED = ("0", "1", "2", "3", "7", "0.5", "1/3", "5%", "-4", "1e-9", "40", "", "x", "a, b", "<b>&")
FORMULAS = (
    "log({a})", "sqrt({a})", "standardise({a})", "bins({a})", "{a} / {b}", "{a} > mean({a})",
    "{a} <= 0", "missing({b})", 'if({a} > {b}, "<b>&", "no")', "{a} == {b}", "1", "{a} +", "",
)  # fmt: skip
NOTES = ("", "What is it?\n---\n$x$ and [[MAP]]", "<b>&\n+++\n[[Rows]]")
KEYS = ("Right", "Right", "Left", "Home", "End", "H", "PgDown", "PgUp", "Ctrl+T", "Ctrl+L")
KEYS += ("Tab", "Tab", "Return")


class Walk:
    def __init__(self, app, folder, seed):
        self.app, self.rng, self.path = app, random.Random(seed), Path(folder) / "walk.bayes"
        self.opening = app.window.document.state
        delays = random.Random(seed)
        app.window.runner.synchronous = False
        app.delay(
            lambda: time.sleep(delays.choice((0, 0, 0.01, 0.03))), ("solve", "edit", "export")
        )
        self.moves = {
            self.use_control: 30, self.press_key: 14, self.work_plot: 20, self.work_grid: 8,
            self.undo_or_redo: 6, self.switch_tab: 3, self.try_preset: 5, self.switch_table: 3,
            self.edit_table: 5, self.select_rows: 2, self.add_scene: 0.3, self.restyle: 0.2,
            self.save_and_reopen: 0.4, self.export: 0.6, self.cancel: 0.5,
            self.type_formula: 3, self.use_data_panel: 4, self.import_table: 0.6,
            self.practise: 1.5, self.set_homework: 0.1,
        }  # fmt: skip

    def step(self):
        app = self.app
        move = self.rng.choices(list(self.moves), list(self.moves.values()))[0]
        app.dialogs.path, app.dialogs.operate = None, lambda dialog: False
        app.hasty = self.rng.random() < 0.7
        move()
        app.settle()
        app.tab.playback.pause()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if app.errors:
            app.errors[0].add_note(
                f"after {move.__name__} on {app.model.table.name}: {app.model.spec}"
            )
            raise app.errors[0]
        if not app.window.runner.busy():
            assert app.model.up_to_date and (app.result is not None or app.model.problem)

    def pick(self, items):
        return self.rng.choice(list(items))

    def visible(self, *kinds, within=None):
        found = (w for kind in kinds for w in (within or self.app.tab).findChildren(kind))
        return [
            w for w in found if w.isVisible() and w.isEnabled() and not isinstance(w, QScrollBar)
        ]

    def use_control(self, within=None):
        kinds = QAbstractButton, QComboBox, QLineEdit, QAbstractSlider
        widgets = self.visible(*kinds, within=within)
        widget = self.pick(widgets) if widgets else None
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(self.rng.randrange(widget.count()))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QLineEdit):
            self.app.enter(widget, self.pick(TYPED))
        elif isinstance(widget, QAbstractSlider):
            widget.setValue(self.rng.randint(widget.minimum(), widget.maximum()))

    def press_key(self):
        if self.rng.random() < 0.7:
            self.app.tab.setFocus()
        self.app.press(self.pick(KEYS))

    def work_plot(self):
        if plots := [plot for plot in self.app.tab.plots() if plot.isEnabled()]:
            plot = self.pick(plots)
            view = plot.view()
            path = [
                (self.rng.uniform(*view.x), self.rng.uniform(*view.y))
                for _ in range(self.pick((1, 3)))
            ]
            handles = [at for layer in plot.layers for at in getattr(layer, "places", ())]
            if handles and self.rng.random() < 0.5:
                path[0] = self.pick(handles)
            self.app.hover(plot, path[0])
            self.app.drag(plot, *path)

    def work_grid(self):
        grids = [grid for grid in self.visible(Grid) if grid.cells.rows and grid.cells.headers]
        if grids:
            grid = self.pick(grids)
            cell = (
                self.rng.randrange(len(grid.cells.rows)),
                self.rng.randrange(len(grid.cells.headers)),
            )
            self.app.click_cell(grid, *cell)
            # A result that lands meanwhile may make the list of givens anew.
            if isValid(grid) and (editor := grid.indexWidget(grid.model().index(*cell))):
                editor.setText(self.pick(TYPED))
                if self.rng.random() < 0.8:  # or it is left open for what comes next
                    self.app.press(self.pick(("Return", "Tab")))

    def export(self):
        self.app.dialogs.path = self.path.with_suffix(".csv")
        if self.app.result and (names := self.app.result.report.exports):
            self.app.window.exports.save_results(self.pick(names))
        self.app.hasty = False  # the path is asked for once the fit is in

    def cancel(self):
        self.app.window.runner.cancel()

    def undo_or_redo(self):
        self.app.do(self.pick(("undo", "undo", "redo")))

    def switch_tab(self):
        self.app.go(self.pick(catalogue.TITLES))

    def try_preset(self):
        self.app.tab.presets.activated.emit(self.rng.randrange(self.app.tab.presets.count()))

    def switch_table(self):
        if self.rng.random() < 0.3:
            self.app.use(self.pick(AWKWARD.values()))
        else:
            self.app.model.choose_table(self.pick([*samples(), *self.app.model.own_tables()]))

    def some_rows(self):
        rows = self.app.model.table.rows
        return np.array(
            sorted(self.rng.sample(range(rows), min(self.pick((1, 1, 5, 200)), rows))), int
        )

    def edit_table(self):
        from bayesgui.data.reading.meaning import with_kind

        table, rows = self.app.model.table, self.some_rows()
        if len(rows):
            key, text = self.pick(table.columns).key, self.pick(TYPED)
            edit = self.pick(
                (
                    partial(edits.with_cell, row=int(rows[0]), key=key, text=text),
                    partial(edits.with_rows, count=1, values={}),
                    partial(edits.without_rows, rows=rows),
                    partial(edits.with_enabled, rows=rows, enabled=False),
                    partial(edits.renamed, key=key, name=text),
                    partial(
                        edits.with_role, key=key, role=self.pick(("input", "label", "ignored"))
                    ),
                    partial(edits.without_column, key=key),
                    partial(edits.with_formula, key=self.last_derived(key), typed=self.formula()),
                    partial(with_kind, key=key, kind=self.pick(("number", "category", "text"))),
                )
            )
            self.app.model.run_on_table("Edit", edit, lambda sentence: None)

    def last_derived(self, otherwise):
        return next((c.key for c in self.app.model.table.columns[::-1] if c.formula), otherwise)

    def formula(self):
        names = [spelled(column.name) for column in self.app.model.table.columns] or ["x"]
        return self.pick(FORMULAS).format(a=self.pick(names), b=self.pick(names))

    def type_formula(self):
        self.app.dialogs.operate = lambda dialog: dialog.formula.setText(self.formula()) or True
        self.app.hasty = False  # the dialog opens once earlier edits are in
        self.app.do(self.pick(("derive", "derive", "disable_where")))

    def use_data_panel(self):
        def use(panel):
            cells = panel.view.cells
            if cells.table.rows:
                self.app.click_cell(panel.view, 0, self.rng.randrange(len(cells.table.columns)))
            self.use_control(panel.editor if self.rng.random() < 0.7 else panel)

        self.app.window.with_data(use)

    def import_table(self):
        if self.app.model.table.columns:
            write_csv(self.app.model.table, self.path.with_suffix(".txt"))
            self.app.dialogs.operate = lambda dialog: self.use_control(dialog.offers) or True
            self.app.hasty = False
            self.app.open(self.path.with_suffix(".txt"))

    def select_rows(self):
        self.app.model.select(self.some_rows())

    def add_scene(self):
        def edit(editor):
            editor.note.setPlainText(self.pick(NOTES))
            self.app.hasty = False  # so that its answers are listed
            self.app.settle()
            if (answers := self.app.find("Answers to ask for", within=editor)).count():
                answers.item(self.rng.randrange(answers.count())).setCheckState(
                    Qt.CheckState.Checked
                )
            return True

        self.app.dialogs.operate = edit
        self.app.do("add_scene")

    def practise(self):
        self.app.do("practise")
        for _ in range(self.pick((1, 4, 8))):
            self.use_control(self.app.window.practice)
            self.app.settle()
        self.app.window.practice.hide()
        self.app.window.activateWindow()

    def set_homework(self):
        def choose(dialog):
            self.app.find("Variants", within=dialog).setText("1")
            dialog.format.setCurrentIndex(self.rng.randrange(dialog.format.count()))
            self.app.dialogs.path = self.path.with_suffix(dialog.format.value)
            return True

        self.app.dialogs.operate, self.app.hasty = choose, False
        self.app.do("homework")

    def restyle(self):
        self.app.do("theme")

    def save_and_reopen(self):
        app, document = self.app, self.app.window.document
        app.dialogs.path, app.hasty = self.path, False
        app.do("save_as")
        app.do("save")  # a search may have landed meanwhile
        before = document.state.self_contained(app.window.tabs.name)
        self.undo_everything()
        if self.rng.random() < 0.7:
            app.open(self.path)
            assert dict(document.state.specs) == dict(before.specs), app.dialogs.told
            assert len(document.state.scenes) == len(before.scenes)
        else:
            app.do("new")
        self.opening = document.state

    def undo_everything(self):
        self.app.hasty = False
        self.app.settle()
        self.app.model.set_active(False)  # nothing needs solving on the way
        self.app.window.document.go_to(0)
        self.app.model.set_active(True)
        self.app.settle()
        assert self.app.window.document.state is self.opening


def main(actions, seed=0):
    from tests.benchmarks.harness import resident_megabytes, window

    gc.disable()
    with window("em") as app, tempfile.TemporaryDirectory() as folder:
        sys.excepthook = lambda _, error, __: app.errors.append(error)
        app.window.runner.crashed.disconnect(app.window.report_crash)
        walk, slowest = Walk(app, folder, seed), 0
        for done in range(1, actions + 1):
            start = time.monotonic()
            walk.step()
            slowest = max(slowest, time.monotonic() - start)
            gc.collect(2 if done % 200 == 0 else 0)
            if done % 1000 == 0:
                print(
                    f"{done:,} actions, {resident_megabytes():.0f} MB, slowest {slowest:.1f} s",
                    flush=True,
                )
        walk.undo_everything()
        sys.excepthook = sys.__excepthook__


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    finally:
        sys.excepthook = sys.__excepthook__
