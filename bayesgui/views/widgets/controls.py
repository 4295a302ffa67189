"""The left-hand panel. Each control is declared with the part of the spec it shows and edits."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import S
from bayesgui.resources import resource
from bayesgui.views import theme
from bayesgui.views.text import Label, Line, literal, tooltip
from bayesgui.views.widgets.binding import Binding
from bayesgui.views.widgets.checklist import Checklist
from bayesgui.views.widgets.inputs import Choice, Entry, Options, Slider, button, row

_LABEL_WIDTH = 82

V = TypeVar("V")
N = TypeVar("N", int, float)
When = Callable[[S], bool] | None
_Made = tuple[QWidget, Callable[[S], object] | None]  # a control, and what makes it show a spec


class Controls(QWidget, Generic[S]):
    """A column of controls. `when` hides one for specs that it does not apply to.

    Each is built when it is first wanted, since most belong to modes that are not on show.
    """

    def __init__(self, model: TopicModel[S], nested: bool = False) -> None:
        super().__init__()
        self._model, self._nested = model, nested
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(6)
        self._rows: list[tuple[Callable[[], _Made[S]], str, When[S]]] = []
        self._made: dict[int, _Made[S]] = {}  # by place in `_rows`
        self._captions: dict[str, Label] = {}  # of headings and controls, by their declared text
        self._wording: Callable[[S], Mapping[str, str]] = lambda _: {}

    def refresh(self, spec: S) -> None:
        for place, (_, _, when) in enumerate(self._rows):
            wanted = when is None or when(spec)
            if wanted or place in self._made:
                widget, show = self._made.get(place) or self._build(place)
                if wanted and show:
                    show(spec)
                if wanted == widget.isHidden():
                    widget.setVisible(wanted)
        for declared, text in self._wording(spec).items():
            if declared in self._captions:
                self._captions[declared].setText(text)

    def reword(self, wording: Callable[[S], Mapping[str, str]]) -> None:
        """Have some headings and labels, known by their declared text, follow the spec."""
        self._wording = wording

    def add(
        self,
        widget: QWidget,
        show: Callable[[S], object] | None = None,
        label: str = "",
        when: When[S] = None,
    ) -> None:
        """Any widget, with what makes it `show` a spec."""
        widget.setParent(self)
        widget.hide()
        self._declare(lambda: (widget, show), label, when)

    def heading(self, text: str, when: When[S] = None) -> None:
        above = 8 if self._rows or self._nested else 0

        def make() -> _Made[S]:
            heading = self._captions[text] = Line(text, "title")
            heading.setContentsMargins(0, above, 0, 0)
            return heading, None

        self._declare(make, when=when)

    def note(self, text: Callable[[S], str], when: When[S] = None) -> None:
        def make() -> _Made[S]:
            note = Label(look="muted", wrap=True)
            return note, lambda spec: note.setText(text(spec))

        self._declare(make, when=when)

    def group(self, when: When[S] = None) -> "Controls[S]":
        """Controls that come and go together, such as one mode's."""
        inner = Controls(self._model, nested=True)
        self.add(inner, inner.refresh, when=when)
        return inner

    def later(self, build: Callable[["Controls[S]"], None], when: When[S]) -> None:
        """A group whose controls `build` declares when it is first wanted."""

        def make() -> _Made[S]:
            inner = Controls(self._model, nested=True)
            build(inner)
            return inner, inner.refresh

        self._declare(make, when=when)

    def fold(
        self, title: str, build: Callable[["Controls[S]"], None], when: When[S] = None
    ) -> None:
        """A closed section, whose controls `build` declares when it is first opened."""
        outer, opened = self.group(when), False

        def make() -> _Made[S]:
            opener = button(title, toggle, "fold")
            opener.setCheckable(True)
            opener.setIcon(_arrow(opened))
            opener.setIconSize(QSize(theme.px(11), theme.px(11)))
            opener.toggled.connect(lambda checked: opener.setIcon(_arrow(checked)))
            return opener, None

        def toggle() -> None:
            nonlocal opened
            opened = not opened
            if not inner._rows:
                build(inner)
            outer.refresh(self._model.spec)

        outer._declare(make)
        inner = outer.group(lambda _: opened)

    def buttons(self, *actions: tuple[str, Callable[[], object]], when: When[S] = None) -> None:
        self._declare(lambda: (row(*(button(*action) for action in actions)), None), when=when)

    def choice(
        self,
        label: str,
        options: Options | Callable[[], Options],
        bind: Binding[S, V],
        when: When[S] = None,
        bare: bool = False,
    ) -> None:
        """`bare` leaves the label off, for choices that need the whole width."""

        def make() -> _Made[S]:
            box, offered = Choice(label), options if callable(options) else lambda: options
            box.chosen.connect(lambda value: self._write(label, bind, lambda: value))
            return box, lambda spec: box.show_value(offered(), bind.read(spec))

        self._declare(make, "" if bare else label, when)

    def axes(
        self,
        options: Callable[[], Options],
        shown: Callable[[S], Sequence[str]],
        write: Callable[[S, str, str], S] = lambda spec, x, y: replace(spec, across=x, up=y),
        when: When[S] = None,
    ) -> None:
        """Across and Up, for the two keys `shown`. Choosing the other axis's column swaps them."""

        def bound(axis: int) -> Binding[S, str]:
            def chosen(spec: S, key: str) -> S:
                keys = list(shown(spec))
                if key in keys:
                    keys.reverse()
                keys[axis] = key
                return write(spec, *keys)

            return Binding(lambda spec: shown(spec)[axis], chosen)

        for axis, label in enumerate(("Across", "Up")):
            self.choice(label, options, bound(axis), when)

    def switch(
        self, label: str, bind: Binding[S, bool], when: When[S] = None, tip: str = ""
    ) -> None:
        def make() -> _Made[S]:
            box = QCheckBox(literal(label))
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.setToolTip(tooltip(tip))
            box.clicked.connect(lambda checked: self._write(label, bind, lambda: checked))
            return box, lambda spec: box.setChecked(bind.read(spec))

        self._declare(make, when=when)

    def checklist(
        self,
        label: str,
        options: Callable[[], Options],
        bind: Binding[S, tuple[V, ...]],
        when: When[S] = None,
    ) -> None:
        """Bound to a tuple of the values that are ticked."""

        def make() -> _Made[S]:
            items = Checklist(label)
            items.chosen.connect(lambda values: self._write(label, bind, lambda: values))
            return items, lambda spec: items.show_value(options(), bind.read(spec))

        self._declare(make, when=when)

    def text(
        self,
        label: str,
        bind: Binding[S, str],
        when: When[S] = None,
        placeholder: str = "",
        bare: bool = False,
    ) -> None:
        def make() -> _Made[S]:
            entry = Entry(label, placeholder)
            entry.entered.connect(lambda typed: self._write(label, bind, lambda: typed))
            return entry, lambda spec: entry.show_value(bind.read(spec))

        self._declare(make, "" if bare else label, when)

    def count(
        self, label: str, low: int, high: int, bind: Binding[S, int], when: When[S] = None
    ) -> None:
        """A whole number, typed or nudged."""

        def nudger(text: str, change: int) -> QWidget:
            def nudged() -> int:
                return int(min(max(bind.read(self._model.spec) + change, low), high))

            made = button(text, lambda: self._write(label, bind, nudged), "small")
            made.setAccessibleName(f"{label} {'up' if change > 0 else 'down'}")
            made.setFixedWidth(theme.px(26))
            return made

        def make() -> _Made[S]:
            entry = self._number_entry(label, (low, high), bind, whole=True)
            entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
            widgets = row(nudger(words.MINUS, -1), entry, nudger("+", 1), spacing=3)
            return widgets, lambda spec: entry.show_value(str(bind.read(spec)))

        self._declare(make, label, when)

    def number(
        self,
        label: str,
        limits: tuple[float, float],
        bind: Binding[S, N],
        slide: tuple[float, float] | Callable[[], tuple[float, float]] | None = None,
        log: bool = False,
        whole: bool = False,
        when: When[S] = None,
    ) -> None:
        """A number typed as 0.008, 0.8% or 1/125, with a slider over the range `slide` if given."""

        def make_entry() -> _Made[S]:
            entry = self._number_entry(label, limits, bind, whole)
            return entry, lambda spec: entry.show_value(f"{bind.read(spec):.10g}")

        def make_slider(ends: Callable[[], tuple[float, float]]) -> _Made[S]:
            slider = Slider(label, *ends(), log)

            def show(spec: S) -> None:
                slider.set_ends(*ends())
                slider.show_value(bind.read(spec))

            slider.slid.connect(
                lambda value: self._write(
                    label, bind, lambda: round(value) if whole else value, True
                )
            )
            slider.sliderReleased.connect(self._model.end_gesture)
            return slider, show

        self._declare(make_entry, label, when)
        if slide:
            self._declare(
                lambda: make_slider(slide if callable(slide) else lambda: slide), when=when
            )

    def _declare(self, make: Callable[[], _Made[S]], label: str = "", when: When[S] = None) -> None:
        self._rows.append((make, label, when))

    def _build(self, place: int) -> _Made[S]:
        make, label, _ = self._rows[place]
        widget, show = make()
        if label:
            caption, control = Line(label, "muted"), widget
            self._captions[label] = caption
            caption.setFixedWidth(theme.px(_LABEL_WIDTH))
            widget = row(caption, control, spacing=4)
            control.show()
        widget.hide()
        self._column.insertWidget(sum(other < place for other in self._made), widget)
        self._made[place] = widget, show
        return widget, show

    def _number_entry(
        self, label: str, limits: tuple[float, float], bind: Binding[S, Any], whole: bool
    ) -> Entry:
        entry = Entry(label)
        entry.entered.connect(
            lambda typed: self._write(
                label, bind, lambda: words.parse_within(label, typed, limits, whole)
            )
        )
        return entry

    def _write(
        self, label: str, bind: Binding[S, Any], value: Callable[[], Any], merge: bool = False
    ) -> None:
        def edit(spec: S) -> S:
            new = value()
            return spec if new == bind.read(spec) else bind.write(spec, new)

        self._model.edit(f"Change {label[0].lower()}{label[1:]}", edit, merge)
        self.refresh(self._model.spec)  # puts back a value that was refused


def _arrow(opened: bool) -> QIcon:
    return QIcon(str(resource(f"icons/{'down' if opened else 'right'}.svg")))
