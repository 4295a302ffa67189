"""From starting the process to the first painted plot."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bayesgui import catalogue
from tests.benchmarks.harness import Row, once

# Both leave as soon as the event loop is free after a plot's first paint.
_LEAVE_WHEN_PAINTED = """
import os
import pyqtgraph as pg
from PySide6.QtCore import QTimer
paint = pg.GraphicsView.paintEvent
def painted(self, event):
    QTimer.singleShot(0, lambda: os._exit(0))
    paint(self, event)
pg.GraphicsView.paintEvent = painted
"""
_BARE = """
application = pg.mkQApp()
plot = pg.PlotWidget()
plot.plot([1, 3, 2])
plot.resize(800, 800)
plot.show()
application.exec()
"""
_OURS = """
from bayesgui.cli import main
main([])
"""


def run():
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "QT_QPA_PLATFORM": "offscreen",
            "XDG_CONFIG_HOME": home,
            "XDG_DATA_HOME": home,
        }

        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode

        def launch(script):
            command = [sys.executable, "-c", _LEAVE_WHEN_PAINTED + script]
            return once(
                lambda: subprocess.run(
                    command, env=environment, check=True, capture_output=True, timeout=60
                )
            )

        settings = Path(home, "bayesgui", "bayesgui.ini")
        settings.parent.mkdir()
        for topic in catalogue.TITLES:
            settings.write_text(f"[General]\ntab={topic}\n")
            pairs = [(launch(_OURS), launch(_BARE)) for _ in range(6)][1:]
            ours, bare = map(statistics.median, zip(*pairs, strict=True))
            yield Row(f"launch to the painted {topic} tab", ours, bare, "bare pyqtgraph", 1 / 1.5)
