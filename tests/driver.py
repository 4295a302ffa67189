"""Works the real window as a user would, for tests and benchmarks."""

import threading
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QWidget

from bayesgui import progress
from bayesgui.shell.window import Window
from bayesgui.views import theme

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


class ScriptedDialogs:
    """Answers from its attributes, and records what the user was told."""

    def __init__(self):
        self.path = None
        self.unsaved = "discard"
        self.recovery = "recover"
        self.changed_file = "cancel"
        self.confirmed = True
        self.operate = lambda dialog: True  # works a dialog, and says whether to accept it
        self.told, self.asked = [], []

    def path_to_open(self, folder):
        return self.path

    def path_to_save(self, title, suggestion, formats):
        return self.path

    def about_unsaved(self, name):
        self.asked.append(name)
        return self.unsaved

    def confirm(self, question):
        self.asked.append(question)
        return self.confirmed

    def about_changed_file(self, name):
        self.asked.append(f"changed {name}")
        return self.changed_file

    def about_recovery(self, name, when):
        self.asked.append(f"recovery {name}".strip())
        return self.recovery

    def tell(self, sentence, details=""):
        self.told.append(sentence)

    def run(self, dialog):
        dialog.show()
        (dialog.accept if self.operate(dialog) else dialog.reject)()
        dialog.close()
        dialog.parent().activateWindow()
        dialog.deleteLater()
        return dialog.result()


class Driver:
    def __init__(self, size=(1280, 720), synchronous=True):
        self.errors = []
        self.hasty = False  # acts again without waiting for background work
        self.dialogs = ScriptedDialogs()
        self.window = Window(self.dialogs)
        self.window.runner.synchronous = synchronous
        self.window.runner.crashed.connect(self.errors.append)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        self.settle()

    def close(self):
        self.settle()
        self.window.document.mark_saved(self.window.document.state, None, None)
        self.window.close()
        self.window.deleteLater()

    @property
    def tab(self):
        return self.window.tabs.current

    @property
    def page(self):
        return self.tab.page

    @property
    def model(self):
        return self.tab.model

    @property
    def result(self):
        return self.model.result

    def view(self):
        """Everything the user can see of the result."""
        self.tab.setFocus()
        self.settle()
        plots = [pixels(plot).tobytes() for plot in self.tab.plots()]
        return self.result.working, self.result.notices, plots

    def settle(self, timeout=120):
        """Let background work finish and the window paint."""
        deadline = time.monotonic() + timeout
        QApplication.processEvents()
        while (self.window.runner.busy() or self.window.tabs.clearing) and not self.hasty:
            assert time.monotonic() < deadline, "the work never finished"
            time.sleep(0.0005)
            QApplication.processEvents()
        QApplication.processEvents()

    def flush(self):
        """Settle, and delete what the event loop would."""
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.settle()

    @contextmanager
    def lagging(self, *kinds):
        """Within the block, work runs on real workers, and solves (or `kinds`) do not finish."""
        runner, gate = self.window.runner, threading.Event()
        synchronous = runner.synchronous

        def wait():
            while not gate.wait(0.002):
                progress.check()

        runner.synchronous, self.hasty = False, True
        self.delay(wait, kinds or ("solve",))
        try:
            yield
        finally:
            gate.set()
            self.hasty = False
            self.settle()
            del runner.submit
            runner.synchronous = synchronous

    def delay(self, wait, kinds):
        """Have work of these kinds call `wait` before it starts."""
        submit = self.window.runner.submit

        def delayed(lane, title, work, done, failed, patient=True, kind="view"):
            if kind in kinds:
                submit(lane, title, lambda: wait() or work(), done, failed, False, kind)
            else:
                submit(lane, title, work, done, failed, patient, kind)

        self.window.runner.submit = delayed

    def go(self, topic, preset=None):
        self.window.tabs.turn_to(topic)
        self.settle()
        if preset:
            self.choose("Try this", preset)
        return self

    def use(self, table):
        self.window.importing.add_table(table)
        self.settle()

    def open(self, path):
        self.dialogs.path = path
        self.do("open")

    def do(self, action):
        self.window.commands[action].trigger()
        self.settle()

    def press(self, keys, times=1):
        combination = QKeySequence(keys)[0]
        for _ in range(times):
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def find(self, name, kind=QWidget, within=None):
        """The visible widget with this accessible name or button text."""
        for widget in (within or self.window).findChildren(kind):
            text = widget.text() if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and name in (widget.accessibleName(), text):
                return widget
        raise LookupError(f"nothing visible is called {name!r}")

    def push(self, name, within=None):
        self.find(name, QAbstractButton, within).click()
        self.settle()

    def choose(self, name, text, within=None):
        if name == "Mode":
            return self.push(text, self.find(name))
        box = self.find(name, QComboBox, within)
        for _ in range(50):  # a menu of tables is filled once the window is on screen
            if (index := box.findText(text)) >= 0:
                break
            QTest.qWait(10)
        assert index >= 0, f"{name} offers {[box.itemText(i) for i in range(box.count())]}"
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def type(self, name, text, within=None):
        entry = self.find(name, QLineEdit, within)
        entry.setFocus()
        self.enter(entry, text)

    def click_cell(self, grid, row, column):
        index = grid.model().index(row, column)
        grid.scrollTo(index)
        QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(index).center())
        self.settle()

    def type_cell(self, grid, row, column, text):
        self.click_cell(grid, row, column)
        self.enter(grid.indexWidget(grid.model().index(row, column)), text)

    def enter(self, entry, text):
        entry.selectAll()
        entry.insert(text)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def mouse(self, plot, kind, at, held=LEFT, keys=PLAIN):
        """One mouse event at a place in the plot's own coordinates."""
        position = plot.view().point(*at) * theme.zoom()
        button = NONE if kind == QEvent.Type.MouseMove else LEFT
        everywhere = plot.viewport().mapToGlobal(position)
        QApplication.sendEvent(
            plot.viewport(), QMouseEvent(kind, position, everywhere, button, held, keys)
        )
        self.settle()

    def drag(self, plot, *path, keys=PLAIN):
        self.mouse(plot, QEvent.Type.MouseButtonPress, path[0], keys=keys)
        for at in path[1:]:
            self.mouse(plot, QEvent.Type.MouseMove, at, keys=keys)
        self.mouse(plot, QEvent.Type.MouseButtonRelease, path[-1], NONE, keys)

    def click(self, plot, at):
        self.drag(plot, at)

    def hover(self, plot, at):
        """What the plot says about this place."""
        self.mouse(plot, QEvent.Type.MouseMove, at, NONE)
        return plot.mouse.readout.text() if plot.mouse.readout.isVisible() else ""


def pixels(source):
    """A widget or an image, as rows of 0xAARRGGBB."""
    image = source if isinstance(source, QImage) else source.grab().toImage()
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()
