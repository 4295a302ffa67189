"""Bringing tables into the document other than from files, and taking them out."""

from functools import partial

from PySide6.QtWidgets import QApplication, QMenu

from bayesgui.data.samples import sample_table, samples
from bayesgui.data.table import Table
from bayesgui.datasets.pairs import paired
from bayesgui.evaluation.spec import KEY, EvaluatedSpec
from bayesgui.models.offers import offers_for
from bayesgui.shell.importing import Importing
from bayesgui.shell.services import Services
from bayesgui.views.text import literal, tooltip

_SHELVES = ("With a &label", "With&out a label", "&Generated")


class Tables:
    def __init__(self, services: Services, importing: Importing) -> None:
        self._services, self._importing = services, importing

    def fill_samples(self, menu: QMenu) -> None:
        labelled, unlabelled, generated = map(menu.addMenu, _SHELVES)
        for key, sample in samples().items():
            stored = labelled if sample.columns and sample_table(key).label else unlabelled
            shelf = stored if sample.columns else generated
            shelf.setToolTipsVisible(True)
            action = shelf.addAction(
                literal(f"{sample.name}\t{sample.shows}"), partial(self._use, key)
            )
            action.setToolTip(tooltip(sample.credit or sample.shows))

    def fill_own(self, menu: QMenu) -> None:
        for key, table in self._services.document.state.own_tables().items():
            menu.addAction(literal(" ".join(table.name.split())), partial(self.remove, key))

    def paste(self) -> None:
        if text := QApplication.clipboard().text():
            self._importing.read_text(text)
        else:
            self._services.announce("The clipboard holds no cells.")

    def generate(self) -> None:
        from bayesgui.shell.generate_dialog import GenerateDialog

        def add(table: Table) -> None:
            self._importing.add_table(table, self._suited(table))

        dialog = GenerateDialog(self._services.window)
        if self._services.dialogs.run(dialog):
            self._services.background("Generating", dialog.value(), add, "import")

    def choose_second(self) -> None:
        """Read a labelled file, and test on it the model of the tab on show."""
        services, model = self._services, self._services.tabs.current.model
        key = model.spec.table

        def testing(spec: EvaluatedSpec) -> EvaluatedSpec:
            turned: EvaluatedSpec = (
                spec if spec.mode == KEY else model.topic.with_mode(spec, KEY, model.table)
            )
            return turned.with_testing(method="file")

        def use(second: Table) -> None:
            text = "Test on a file"
            if model is not services.tabs.current.model or model.spec.table != key:
                services.announce("The file was not used, because the table changed meanwhile.")
                return
            model.end_gesture()
            model.edit_table(text, lambda table: paired(table, second), merge=True)
            model.edit(text, testing, merge=True)
            model.end_gesture()

        needs = model.topic.needs(model.spec)
        if not isinstance(model.spec, EvaluatedSpec) or needs is None:
            services.dialogs.tell("This view has no classifier or regression to test.")
        elif path := services.dialogs.path_to_open(services.preferences.folder()):
            self._importing.read_file(path, use)

    def remove(self, key: str) -> None:
        document = self._services.document
        document.commit("Remove table", document.state.without_table(key))

    def _use(self, key: str) -> None:
        """Show a sample in the tab on show or, if that cannot use it, in one that can."""
        tabs = self._services.tabs
        tabs.turn_to(self._suited(sample_table(key)))
        tabs.current.model.choose_table(key)

    def _suited(self, table: Table) -> str:
        return offers_for(table, self._services.document.state, self._services.tabs.name).first
