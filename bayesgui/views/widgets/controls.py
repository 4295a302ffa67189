"""The left-hand panel. Each control is declared with the part of the spec it shows and edits."""

from collections.abc import Callable, Sequence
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


class Controls(QWidget, Generic[S]):
    """A column of controls. `when` hides one for specs that it does not apply to."""

    def __init__(self, model: TopicModel[S], nested: bool = False) -> None:
        super().__init__()
        self._model, self._nested = model, nested
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(6)
        self._rows: list[tuple[QWidget, When[S], Callable[[S], object] | None]] = []

    def refresh(self, spec: S) -> None:
        for widget, when, show in self._rows:
            wanted = when is None or when(spec)
            if when and wanted == widget.isHidden():
                widget.setVisible(wanted)
            if wanted and show:
                show(spec)

    def add(
        self,
        widget: QWidget,
        show: Callable[[S], object] | None = None,
        label: str = "",
        when: When[S] = None,
    ) -> None:
        """Any widget, with what makes it `show` a spec."""
        if label:
            caption = Line(label, "muted")
            caption.setFixedWidth(theme.px(_LABEL_WIDTH))
            widget = row(caption, widget, spacing=4)
        self._column.addWidget(widget)
        if when:
            widget.hide()
        self._rows.append((widget, when, show))

    def heading(self, text: str, when: When[S] = None) -> None:
        heading = Label(text, "title")
        heading.setContentsMargins(0, 8 if self._rows or self._nested else 0, 0, 0)
        self.add(heading, when=when)

    def note(self, text: Callable[[S], str], when: When[S] = None) -> None:
        note = Label(look="muted", wrap=True)
        self.add(note, lambda spec: note.setText(text(spec)), when=when)

    def group(self, when: When[S] = None) -> "Controls[S]":
        """Controls that come and go together, such as one mode's."""
        inner = Controls(self._model, nested=True)
        self.add(inner, inner.refresh, when=when)
        return inner

    def fold(
        self, title: str, build: Callable[["Controls[S]"], None], when: When[S] = None
    ) -> None:
        """A closed section, whose controls `build` declares when it is first opened."""
        outer = self.group(when)
        arrows = [QIcon(str(resource(f"icons/{name}.svg"))) for name in ("right", "down")]

        def toggle() -> None:
            if not inner._rows:
                build(inner)
            opener.setIcon(arrows[opener.isChecked()])
            outer.refresh(self._model.spec)

        opener = button(title, toggle, "fold")
        opener.setCheckable(True)
        opener.setIcon(arrows[0])
        opener.setIconSize(QSize(theme.px(11), theme.px(11)))
        outer.add(opener)
        inner = outer.group(lambda _: opener.isChecked())

    def buttons(self, *actions: tuple[str, Callable[[], object]], when: When[S] = None) -> None:
        self.add(row(*(button(text, action) for text, action in actions)), when=when)

    def choice(
        self,
        label: str,
        options: Options | Callable[[], Options],
        bind: Binding[S, V],
        when: When[S] = None,
        bare: bool = False,
    ) -> None:
        """`bare` leaves the label off, for choices that need the whole width."""
        box = Choice(label)
        box.chosen.connect(lambda value: self._write(label, bind, lambda: value))

        def show(spec: S) -> None:
            box.show_value(options() if callable(options) else options, bind.read(spec))

        self.add(box, show, "" if bare else label, when)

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
        box = QCheckBox(literal(label))
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.setToolTip(tooltip(tip))
        box.clicked.connect(lambda checked: self._write(label, bind, lambda: checked))
        self.add(box, lambda spec: box.setChecked(bind.read(spec)), when=when)

    def checklist(
        self,
        label: str,
        options: Callable[[], Options],
        bind: Binding[S, tuple[V, ...]],
        when: When[S] = None,
    ) -> None:
        """Bound to a tuple of the values that are ticked."""
        items = Checklist(label)
        items.chosen.connect(lambda values: self._write(label, bind, lambda: values))
        self.add(items, lambda spec: items.show_value(options(), bind.read(spec)), when=when)

    def text(
        self,
        label: str,
        bind: Binding[S, str],
        when: When[S] = None,
        placeholder: str = "",
        bare: bool = False,
    ) -> None:
        entry = Entry(label, placeholder)
        entry.entered.connect(lambda typed: self._write(label, bind, lambda: typed))
        self.add(entry, lambda spec: entry.show_value(bind.read(spec)), "" if bare else label, when)

    def count(
        self, label: str, low: int, high: int, bind: Binding[S, int], when: When[S] = None
    ) -> None:
        """A whole number, typed or nudged."""
        entry = Entry(label)
        entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        entry.entered.connect(
            lambda typed: self._write(
                label, bind, lambda: words.parse_within(label, typed, (low, high), True)
            )
        )

        def nudger(text: str, change: int) -> QWidget:
            def nudged() -> int:
                return int(min(max(bind.read(self._model.spec) + change, low), high))

            made = button(text, lambda: self._write(label, bind, nudged), "small")
            made.setAccessibleName(f"{label} {'up' if change > 0 else 'down'}")
            made.setFixedWidth(theme.px(26))
            return made

        widgets = row(nudger(words.MINUS, -1), entry, nudger("+", 1), spacing=3)
        self.add(widgets, lambda spec: entry.show_value(str(bind.read(spec))), label, when)

    def number(
        self,
        label: str,
        limits: tuple[float, float],
        bind: Binding[S, N],
        slide: tuple[float, float] | None = None,
        log: bool = False,
        whole: bool = False,
        when: When[S] = None,
    ) -> None:
        """A number typed as 0.008, 0.8% or 1/125, with a slider over the range `slide` if given."""
        entry = Entry(label)
        entry.entered.connect(
            lambda typed: self._write(
                label, bind, lambda: words.parse_within(label, typed, limits, whole)
            )
        )
        self.add(entry, lambda spec: entry.show_value(f"{bind.read(spec):.10g}"), label, when)
        if slide:
            slider = Slider(label, *slide, log)
            slider.slid.connect(
                lambda value: self._write(
                    label, bind, lambda: round(value) if whole else value, True
                )
            )
            slider.sliderReleased.connect(self._model.end_gesture)
            self.add(slider, lambda spec: slider.show_value(bind.read(spec)), when=when)

    def _write(
        self, label: str, bind: Binding[S, Any], value: Callable[[], Any], merge: bool = False
    ) -> None:
        def edit(spec: S) -> S:
            new = value()
            return spec if new == bind.read(spec) else bind.write(spec, new)

        self._model.edit(f"Change {label[0].lower()}{label[1:]}", edit, merge)
        self.refresh(self._model.spec)  # puts back a value that was refused
