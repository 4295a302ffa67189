"""What the commands that draw have in common."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bayesgui.progress import Watch
from bayesgui.shell.platform import start_qt

if TYPE_CHECKING:
    from bayesgui.models.runner import Runner


@contextmanager
def cancelling(watch: Watch) -> Iterator[None]:
    """Have Ctrl-C stop the work at its next check. An exception in mid-paint would crash Qt."""
    usual = signal.signal(signal.SIGINT, lambda *_: watch.cancel())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def painter(dark: bool = False) -> "Runner":
    """Start Qt with no display, and return a runner that paints on this thread."""
    start_qt(offscreen=True)
    from PySide6.QtCore import QLoggingCategory

    from bayesgui.models.runner import Runner
    from bayesgui.views import theme

    QLoggingCategory.setFilterRules("qt.text.font.db=false")  # it remarks on each fallback font
    theme.apply(theme.DARK if dark else theme.LIGHT)
    return Runner(synchronous=True)
