"""A tab that is laid out but never seen, to export from."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.shell import figures
from bayesgui.shell.tabs import build_tab
from bayesgui.topics.document import Document
from bayesgui.views import theme


def export_figure(
    document: Document, topic: str, path: Path, plot: int, size: tuple[int, int], dark: bool
) -> None:
    theme.apply(theme.DARK if dark else theme.LIGHT)
    model, runner = DocumentModel(), Runner(synchronous=True)
    model.reset(document, None)
    tab = build_tab(topic, model, runner)
    tab.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    tab.resize(1280, 720)
    tab.show()
    try:
        if tab.model.problem:
            raise InputError(tab.model.problem)
        plots = tab.plots()
        if plot >= len(plots):
            raise InputError(f"This tab has only {words.counted(len(plots), 'plot')}.")
        figures.write(plots[plot], QSize(*size), path)
    finally:
        tab.close()
        runner.close()
