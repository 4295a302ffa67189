"""The table as it will be read, with a way to overrule each guess."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.data import edits, options
from bayesgui.data.reading import Reading, Source, read
from bayesgui.data.table import Role, ShownKind, Table
from bayesgui.errors import InputError
from bayesgui.models.offers import Offers
from bayesgui.models.runner import Runner
from bayesgui.protocol.topic import NO_TABLE
from bayesgui.shell.offer_buttons import OfferButtons
from bayesgui.shell.sizing import resize_within_screen
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.inputs import Choice, Entry, Options, button
from bayesgui.views.widgets.table_view import TableView

_NOTES_HEIGHT = 54
_ENCODINGS = {
    "ascii": "Plain ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a BOM",
    "utf-16": "UTF-16",
    "cp1252": "Western (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "mac-roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (cp949)",
}
_CHOICES: dict[str, tuple[str, Options]] = {
    "sheet": ("Sheet", {}),
    "encoding": ("Encoding", _ENCODINGS),
    "separator": (
        "Separator",
        {mark: name.capitalize() for name, mark in options.SEPARATORS.items()},
    ),
    "decimal": (
        "Decimal mark",
        {mark: name.capitalize() for name, mark in options.DECIMALS.items()},
    ),
    "quote": ("Quotes", {mark: name.capitalize() for name, mark in options.QUOTES.items()}),
    "header": ("Header", {True: "Column names", False: "None"}),
    "dates": ("Date order", {o: o.replace("-", " ").capitalize() for o in options.DATE_ORDERS}),
}


class ImportDialog(QDialog):
    """`derive` defines columns to add. With `offer`, the user also picks the tab to open."""

    def __init__(
        self,
        source: Source,
        runner: Runner,
        parent: QWidget,
        derive: Sequence[str] = (),
        offer: Callable[[Table], Offers] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {source.name}")
        resize_within_screen(self, QSize(1040, 620) * theme.zoom())
        self.options = options.Options()
        self.reading: Reading | None = None
        self._source, self._runner = source, runner
        self._derive, self._offer = derive, offer
        self.offers = OfferButtons()
        self._given: list[tuple[str, Role]] = []  # the roles that the user chose, in turn
        self._found, self._sheets = options.Options(), tuple[str, ...]()
        self.choices = {name: Choice(label) for name, (label, _) in _CHOICES.items()}
        self.rows, self.missing = (
            Entry("Rows", "all, or such as 5:120"),
            Entry("Missing words", "NA, ?, #N/A, …"),
        )
        self.column, self.kind, self.role = Choice("Column"), Choice("Kind"), Choice("Role")
        self.preview = TableView("Preview", editable=False)
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.preview.setSelectionBehavior(TableView.SelectionBehavior.SelectColumns)
        self.preview.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.notes = Label(look="warning", wrap=True)
        self._notes_area = Scroller(self.notes)
        self._notes_area.setFixedHeight(_NOTES_HEIGHT)
        self.accept_button = button("Import", self.accept, "primary")
        self.accept_button.setDefault(True)
        self._card = Card(
            source.name, self.preview, hint="Click a column to change its kind or role"
        )
        self._form, self._layout = QFormLayout(), QVBoxLayout(self)
        self._lay_out()

        for name, choice in self.choices.items():
            choice.chosen.connect(lambda value, name=name: self._override(name, lambda: value))
        self.rows.entered.connect(
            lambda text: self._type(self.rows, "rows", options.parse_rows, text)
        )
        self.missing.entered.connect(
            lambda text: self._type(self.missing, "missing", options.parse_missing, text)
        )
        self.column.chosen.connect(self._show_column)
        self.preview.selectionModel().currentColumnChanged.connect(
            lambda index: self._show_column(index.column())
        )
        self.kind.chosen.connect(
            lambda kind: self._override("kinds", lambda: {**self.options.kinds, self._name: kind})
        )
        self.role.chosen.connect(lambda role: self._override("roles", lambda: self._roles(role)))
        self.offers.label_chosen.connect(self._make_label)
        self.finished.connect(lambda: runner.drop(self))
        self.accept_button.setFocus()
        self._show_choices()
        self._read()

    def reader(self) -> Callable[[], tuple[Table, str, str]]:
        """Return work, for any thread, that gives the whole table, its topic and its label."""
        source, chosen, derive = self._source, self.options, self._derive
        offer, topic, label = self._offer, self.offers.topic, self.offers.label

        def work() -> tuple[Table, str, str]:
            table = edits.with_definitions(read(source, chosen).table, derive)
            # There is no topic yet if the dialog was accepted before its preview had come.
            return table, topic or (offer(table).first if offer else ""), label

        return work

    def _lay_out(self) -> None:
        form = self._form
        form.setVerticalSpacing(6)
        form.addRow(Label("Reading", "title"))
        for widget in (*self.choices.values(), self.rows, self.missing):
            form.addRow(Label(widget.accessibleName(), "muted"), widget)
        heading = Label("Columns", "title")
        heading.setContentsMargins(0, 10, 0, 0)
        form.addRow(heading)
        for widget in (self.column, self.kind, self.role):
            form.addRow(Label(widget.accessibleName(), "muted"), widget)
        form.setContentsMargins(0, 0, 6, 0)
        fields = QWidget()
        fields.setLayout(form)
        settings = Card("", Scroller(fields))
        settings.setFixedWidth(theme.px(310))
        settings.column.setContentsMargins(12, 9, 6, 10)
        body, footer, layout = QHBoxLayout(), QHBoxLayout(), self._layout
        body.addWidget(settings)
        right = QVBoxLayout()
        right.addWidget(self._card, 1)
        right.addWidget(self.offers)
        body.addLayout(right, 1)
        footer.addWidget(self._notes_area, 1)
        for action in (button("Cancel", self.reject), self.accept_button):
            footer.addWidget(action, alignment=Qt.AlignmentFlag.AlignBottom)
        layout.addLayout(body, 1)
        layout.addLayout(footer)

    @property
    def _name(self) -> str:
        assert self.reading is not None
        place: int = self.column.value
        return self.reading.table.columns[place].name

    def _roles(self, role: Role) -> dict[str, Role]:
        """Give the column a role. One that loses the label or the weights is as it was before."""
        shared = role not in ("label", "weight")
        self._given = [each for each in self._given if shared or each[1] != role]
        self._given.append((self._name, role))
        return dict(self._given)

    def _make_label(self, name: str) -> None:
        """Give the column the label's role, so that every tab that can will predict it."""
        assert self.reading is not None
        place = [column.name for column in self.reading.table.columns].index(name)
        self._show_column(place)
        if self.role.isEnabled():
            self.role.chosen.emit("label")
        else:
            self._read()

    def _type(self, entry: Entry, name: str, parse: Callable[[str], Any], text: str) -> None:
        entry.show_value(text)
        self._override(name, lambda: parse(text) if text.strip() else None)

    def _override(self, name: str, value: Callable[[], Any]) -> None:
        try:
            changes = {name: value()}
        except InputError as error:
            self._fail(str(error))
            return
        if name not in ("kinds", "roles", "missing", "decimal", "dates"):
            changes |= {"kinds": {}, "roles": {}}  # the columns may not be the same ones
            self._given = []
        self.options = replace(self.options, **changes)
        self._read()

    def _read(self) -> None:
        source, chosen, derive, offer = self._source, self.options, self._derive, self._offer

        def work() -> tuple[Reading, Offers | None]:
            reading = read(source, chosen, preview=True)
            table = reading.table
            try:
                table = edits.with_definitions(table, derive)
            except InputError:
                if not reading.partial:  # or it may name a value that only later rows have
                    raise
            return replace(reading, table=table), offer(table) if offer else None

        self._runner.submit(
            self, f"Reading {source.name}", work, lambda found: self._show(*found), self._fail
        )

    def _show(self, reading: Reading, offers: Offers | None) -> None:
        self.offers.show_offers(offers)
        self.reading, self._found, self._sheets = reading, reading.found, reading.sheets
        table, place = reading.table, self.column.value or 0
        self.preview.show_table(table)
        rows = f"{'the first ' * reading.partial}{words.counted(table.rows, 'row')}"
        self._card.figure.setText(f"{rows} · {words.counted(len(table.columns), 'column')}")
        self._say("\n".join(table.notes))
        self._show_choices()
        self._show_column(min(place, len(table.columns) - 1))

    def _fail(self, sentence: str) -> None:
        self.reading = None
        self.offers.show_offers(None)
        self.preview.show_table(NO_TABLE)
        self._card.figure.clear()
        self._say(sentence)
        self._show_choices()
        self.accept_button.setEnabled(False)

    def _say(self, text: str) -> None:
        """Show the notes whole, in up to a fifth of the dialog, since each may change numbers."""
        self.notes.setText(text)
        self._layout.activate()
        needed = self.notes.heightForWidth(self._notes_area.width() - 4) + 4
        self._notes_area.setFixedHeight(max(_NOTES_HEIGHT, min(needed, self.height() // 5)))

    def _show_choices(self) -> None:
        for name, choice in self.choices.items():
            known = (
                {sheet: sheet for sheet in self._sheets} if name == "sheet" else _CHOICES[name][1]
            )
            chosen, found = getattr(self.options, name), getattr(self._found, name)
            guess = f": {known.get(found, found)}" if chosen is None and found is not None else ""
            choice.show_value({None: f"Auto{guess}", **known}, chosen)
            self._form.setRowVisible(
                choice,
                found is not None
                or (self._found == options.Options() and self.reading is None and name != "sheet"),
            )
        self.accept_button.setEnabled(True)
        for choice in (self.column, self.kind, self.role):
            choice.setEnabled(self.reading is not None)

    def _show_column(self, place: int) -> None:
        if self.reading and place >= 0:
            columns = self.reading.table.columns
            self.column.show_value(
                {index: column.name for index, column in enumerate(columns)}, place
            )
            self.kind.show_value(
                {kind: kind.capitalize() for kind in get_args(ShownKind)}, columns[place].shown_kind
            )
            self.role.show_value(
                {role: role.capitalize() for role in get_args(Role)}, columns[place].role
            )
            for choice in (self.kind, self.role):
                choice.setEnabled(not columns[place].formula)
