import gc
import os
import sys
import threading
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Idle BLAS and OpenMP threads sleep, where they would spin on the other worker's core.
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "4"
os.environ["OMP_WAIT_POLICY"] = "passive"

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtCore import QEvent, QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication
from xdist.scheduler import WorkStealingScheduling

from bayesgui import catalogue
from bayesgui.cli import main
from bayesgui.shell.preferences import Preferences
from bayesgui.views.plots.plot import Plot
from tests.contract.cases import TOPICS
from tests.driver import Driver

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
gc.disable()  # as in the application: Qt objects must be collected on the GUI thread


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """The slow tests stand together, so an idle worker must take over some of the other's."""
    return WorkStealingScheduling(config, log)


@pytest.fixture(autouse=True)
def _collect():
    """Collect what the last test left, and spare later collections the search of what lasts."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def first_tab(request):
    """The tab that the window opens on, as if left there; or None for a first launch.

    A topic's tests start on its own, which halves what their windows cost.
    """
    folder = request.path.parent.name.replace("_", "-")
    return folder if folder in catalogue.TITLES else None


@pytest.fixture
def app(qtbot, tmp_path, monkeypatch, first_tab):
    """The real window at 1280x720, solving synchronously, with its dialogs scripted.

    A test fails if anything raised on the way, or if a thread or a window outlives it.
    """
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "state"))
    monkeypatch.setattr(Plot, "animated", False)
    if first_tab or "BAYESGUI_TOPICS" in os.environ:
        Preferences().set("tab", first_tab or TOPICS[0])
    driver = Driver()
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: driver.errors.append(error))
    yield driver
    driver.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    if driver.errors:
        raise driver.errors[0]
    assert not [t for t in threading.enumerate() if t.name.startswith("bayesgui-runner")]
    assert not [w for w in QApplication.topLevelWidgets() if w.isVisible()]


@pytest.fixture
def corpus():
    """The folder of public files as users bring them."""
    if "BAYESGUI_CORPUS" not in os.environ:
        pytest.skip("BAYESGUI_CORPUS is not set")
    return Path(os.environ["BAYESGUI_CORPUS"])


@pytest.fixture
def command(capsys):
    """Runs the command line, and returns its status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *(text.replace(os.linesep, "\n") for text in capsys.readouterr())

    return run
