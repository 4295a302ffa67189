"""The frame that every tab shares: choices on the left, plots beside them, the working below."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from bayesgui.data import edits
from bayesgui.models.page import AnyPageModel, PageModel
from bayesgui.models.playback import Playback
from bayesgui.models.topic import BEHIND, TopicModel
from bayesgui.notices import Remedy
from bayesgui.protocol.pose import ASKING, SOLVED, Pose
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Mode, R, Result, S
from bayesgui.views import theme
from bayesgui.views.page import GAP, Page
from bayesgui.views.plots.mouse import DragFollower
from bayesgui.views.plots.plot import Plot
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card, Overflow, Scroller, Stack
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.data_controls import DataControls
from bayesgui.views.widgets.focus import order_by_place
from bayesgui.views.widgets.grid import TypingGate
from bayesgui.views.widgets.inputs import Choice
from bayesgui.views.widgets.modes import Modes
from bayesgui.views.widgets.notices import Notices, Problem
from bayesgui.views.widgets.transport import Transport
from bayesgui.views.widgets.working import WORKING_HEIGHT, WorkingStrip

if TYPE_CHECKING:
    from bayesgui.views.widgets.guessing import GuessStrip

_PANEL_WIDTH = 256
_LEAST_PAGE = 345  # the height below which a plot is of little use
_REFUSAL_MS = 12_000


_Maker = Callable[[AnyPageModel], Page[Any]]


class TopicTab(QWidget, TypingGate, DragFollower, Generic[S]):
    """A subclass adds a page for each mode, and its `controls` under the choice of mode."""

    requested = Signal(str)  # the name of one of the window's actions, such as "open"
    refused_unseen = Signal(str)  # a refusal, while the panel that shows them is tucked away
    folded = Signal()  # the working may have come or gone

    def __init__(self, model: TopicModel[S]) -> None:
        super().__init__()
        model.setParent(self)
        self.model, self.playback = model, Playback(model)
        self.pose = SOLVED
        self._tucked = self._peeking = self._posed = False
        self.side_folded, self.working_fits = False, True
        self._working_wanted: bool | None = None
        self.controls = Controls(model)
        self.data = DataControls(model, lambda: self.requested.emit("open"))
        modes = Modes({mode.key: mode.title for mode in model.topic.modes})
        modes.chosen.connect(self._choose_mode)
        self.controls.add(modes, lambda spec: modes.show_mode(spec.mode))
        self.transport, self.notices = Transport(self.playback), Notices(self._remedy)
        self.working = WorkingStrip()
        self.transport.setParent(self)
        self.notices.setParent(self)
        self.page: Page[Any] | None = None
        self._makers: list[tuple[Mode[S, Any], _Maker, Callable[[Any], bool]]] = []
        self._pages: dict[_Maker, tuple[Page[Any], AnyPageModel]] = {}
        self._refused_at: object = None
        self._shown: Result[S] | None = None
        self.problem = Problem(model.undo, model.retry)
        # The problem shares a cell with the pages, since hiding one would end a drag on it.
        self._stage, self._stack = QGridLayout(), Stack()
        self._stage.addWidget(self._stack, 0, 0)
        self._stage.addWidget(self.problem, 0, 0)

        self.presets, self._preset_hint = (
            Choice("Try this", "Choose an example…"),
            Label(look="muted", wrap=True),
        )
        self._invitation = Label("Try this", "title")  # gives its room to a blurb
        self.presets.chosen.connect(self._try)
        self.refusal = Label(look="warning", wrap=True)
        self._refusal_timer = QTimer(self, singleShot=True, interval=_REFUSAL_MS)
        self._refusal_timer.timeout.connect(self.refusal.hide)

        self._right = right = QVBoxLayout()
        right.addLayout(self._stage, 1)
        right.addWidget(self.working)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        self._choices = self._panel()
        layout.addWidget(self._choices)
        layout.addLayout(right, 1)
        self.refusal.hide()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        model.spec_changed.connect(self._show_spec)
        model.solved.connect(self._show_result)
        model.refused.connect(self._show_refusal)

    def add_page(
        self,
        mode: Mode[S, R],
        page: Callable[[PageModel[S, R]], Page[R]],
        when: Callable[[R], bool] = lambda _: True,
    ) -> None:
        """Have a class of page draw the mode's results. The first that applies is used.

        Each is built once, when it is first needed.
        """
        self._makers.append((mode, page, when))

    def with_mode(self, spec: S, key: str) -> S:
        """Return the spec in another mode. A tab may add what only the window knows."""
        return self.model.topic.with_mode(spec, key, self.model.table)

    def take_typed(self, take: Callable[[], bool]) -> None:
        """A typed cell waits for a result that lags, and stands if its table keeps its shape."""
        model = self.model
        seen = (model.result.spec.mode, *model.solved_table.by_key) if model.result else None

        def taken() -> None:
            if model.problem or seen != (model.spec.mode, *model.table.by_key) or not take():
                model.refused.emit(BEHIND)

        model.when_up_to_date(taken)

    def follow_drag(self) -> Callable[[], None]:
        shown = next(shown for page, shown in self._pages.values() if page is self.page)
        self.playback.held = True
        shown.grab()
        return partial(self._release, shown)

    def plots(self) -> list[Plot]:
        """The plots on show, the main one first."""
        return self.page.plots() if self.page and self.model.result else []

    def tuck_controls(self, tucked: bool) -> None:
        self._tucked = tucked
        self._choices.setVisible(not tucked and (self._peeking or not self.controls_withheld))

    def fold_side(self, folded: bool) -> None:
        self.side_folded = folded
        if self.page:
            self.page.fold_side(folded)

    def want_working(self, wanted: bool | None) -> None:
        """With None, it is shown wherever it fits."""
        self._working_wanted = wanted
        self._show_strip()

    def give_way(self) -> None:
        """From now on make do with any room: fold the working, close up, and then scroll.

        A tab that is only exported is given the room that it needs instead.
        """
        self._stage.removeWidget(self._stack)
        pages = Overflow(self._stack)
        self._stage.addWidget(pages, 0, 0)
        pages.fitted.connect(self._fit_room)

    @property
    def shows_controls(self) -> bool:
        return not self._choices.isHidden()

    @property
    def has_working(self) -> bool:
        return not (self.pose.hidden or self.pose.board)

    @property
    def controls_withheld(self) -> bool:
        """Some controls show what the fit found, and a board needs their room."""
        return self.pose.hidden or bool(self.pose.board)

    def peek_at_controls(self) -> None:
        """Bring back the controls that a pose withholds, or put them away again."""
        self._peeking = not self._peeking
        self.tuck_controls(False)

    def hide_answers(self, hidden: bool) -> None:
        """Show the problem: the data without the fit, and the report's givens."""
        self.take_pose(ASKING if hidden else SOLVED)

    def take_pose(self, pose: Pose) -> None:
        if pose == self.pose:
            return
        self.pose, self._posed = pose, True
        self._peeking &= self.controls_withheld
        self.tuck_controls(self._tucked)
        self.guesses.show_pose(pose)
        self._show_strip()
        self._show_result()

    def take_guess(self, typed: str) -> bool:
        """Begin the audience's guess with this character, if it can begin one."""
        return self.pose.hidden and self.guesses.begin_typing(typed)

    @cached_property
    def guesses(self) -> "GuessStrip":
        from bayesgui.views.widgets.guessing import GuessStrip

        strip = GuessStrip()
        strip.verdict.setParent(self)
        self._right.addWidget(strip)
        return strip

    def event(self, event: QEvent) -> bool:
        # Just before Tab acts, since folds and pages are built on first use.
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            order_by_place(self)
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.model.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.playback.pause()
        self.model.set_active(False)

    def _panel(self) -> Card:
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 6, 0)
        column.addWidget(self.controls)
        column.addStretch()
        panel = Card("", Scroller(body))
        panel.setFixedWidth(theme.px(_PANEL_WIDTH))
        panel.column.setContentsMargins(12, 10, 6, 11)
        footer = QVBoxLayout()
        footer.setContentsMargins(0, 4, 6, 0)
        footer.setSpacing(6)
        for widget in (self.refusal, self._invitation, self.presets, self._preset_hint):
            footer.addWidget(widget)
        for label in (self.refusal, self._preset_hint):
            label.setFont(theme.ui_font(12))
        panel.column.addLayout(footer)
        return panel

    def _choose_mode(self, key: str) -> None:
        if key != self.model.spec.mode:
            self.model.edit("Change mode", lambda spec: self.with_mode(spec, key))
            self.controls.refresh(self.model.spec)  # puts back a mode that was refused

    def _try(self, index: int) -> None:
        preset = self.model.topic.presets[index]
        self.model.edit(f"Try “{preset.title}”", lambda _: preset.applied())

    def _remedy(self, remedy: Remedy) -> None:
        model = self.model

        def remedied(spec: S) -> S:
            changed = replace(spec, **remedy.changes)
            if changed.data == spec.data:
                return changed
            return model.topic.with_selection(changed, changed.data, model.table)

        if model.problem or not model.up_to_date:  # the notice must be about what is there now
            model.refused.emit(model.problem or BEHIND)
            return
        if rows := list(remedy.disables):
            disable = partial(edits.with_enabled, rows=np.array(rows), enabled=False)
            model.edit_table(remedy.text, disable, merge=True)
        model.edit(remedy.text, remedied, merge=True)
        model.end_gesture()

    def _show_spec(self) -> None:
        spec, presets = self.model.spec, self.model.topic.presets
        titles = [preset.title for preset in presets]
        index = self.model.topic.preset_of(spec)
        self.presets.show_value(dict(enumerate(titles)), index)
        self._preset_hint.setText("" if index is None else presets[index].hint)
        self._preset_hint.setVisible(index is not None)
        self._invitation.setVisible(index is None)
        if self._refused_at != (spec, self.model.table):
            self.refusal.hide()
        self.controls.refresh(spec)

    def _show_refusal(self, sentence: str) -> None:
        self._refused_at = self.model.spec, self.model.table
        self.refusal.setText(sentence)
        self.refusal.show()
        self._refusal_timer.start()
        if not self.shows_controls:
            self.refused_unseen.emit(sentence)

    def _show_strip(self) -> None:
        wanted = self.working_fits if self._working_wanted is None else self._working_wanted
        guessing = self.pose.hidden and not self.pose.board
        if self._posed and not guessing:  # first, or the window would grow to hold both
            self.guesses.hide()
        self.working.setVisible(self.has_working and wanted)
        if guessing:
            self.guesses.show()
        self.folded.emit()

    def _fit_room(self) -> None:
        page, least = self.page, theme.px(_LEAST_PAGE)
        needed = max(self._main_height(page), page.side_height, least) if page else least
        fits = self.height() >= needed + GAP + theme.px(WORKING_HEIGHT)
        if fits != self.working_fits:
            self.working_fits = fits
            self._show_strip()
        self.working.set_low(not fits and not self.shows_controls)  # its lines are then longer
        if page is None:
            return
        strips = (self.working, self.guesses) if self._posed else (self.working,)
        room = self.height() - sum(GAP + s.minimumHeight() for s in strips if not s.isHidden())
        page.cramp(room < least)
        if page.side_height > room:
            page.scroll_side()
        self._place_transport(page, pinned=self._main_height(page) > room)

    def _main_height(self, page: Page[Any]) -> int:
        """Return the least that the main card needs, with the transport in it."""
        height, transport = page.main.minimumSizeHint().height(), self.transport
        if transport.parent() is self and not transport.isHidden():
            height += page.main.column.spacing() + transport.minimumSizeHint().height()
        return height

    def _place_transport(self, page: Page[Any], pinned: bool) -> None:
        """It is `pinned` under a main card that must scroll, so that it stays in sight."""
        if self.transport.parent() is not (self if pinned else page.main):
            shown = not self.transport.isHidden()
            if pinned:
                self._right.insertWidget(1, self.transport)
            else:
                page.main.column.addWidget(self.transport)
            self.transport.setVisible(shown)
            QTimer.singleShot(0, self, self._right.invalidate)  # it may be laying itself out now

    def _show_working(self) -> None:
        result = self.model.result
        if self.pose.hidden:
            self.working.show_working(Working("", ""))
        else:
            self.working.show_working(result.working if result else Working("No result", ""))

    def _show_result(self) -> None:
        before, result = self._shown, self.model.result
        self._shown = result
        self.problem.show_sentence(self.model.problem)
        self._guard_pages()
        self.controls.refresh(self.model.spec)  # some list what the result found
        self._show_working()
        if result is None:
            return
        page, shown = self._turn_to(
            next(
                make
                for mode, make, when in self._makers
                if mode.active(result.spec) and when(result)
            )
        )
        shown.result, shown.table = result, self.model.solved_table
        stepped = (
            before is not None
            and before.spec.table == result.spec.table
            and abs(before.spec.step - result.spec.step) == 1
        )
        page.present(result, stepped, self.pose)
        self.transport.show_timeline(None if page.bare else result.timeline)
        self.notices.show_notices(() if self.pose.hidden else result.notices)
        if self._posed:
            if self.guesses.verdict.parent() is not page.main:
                page.main.column.addWidget(self.guesses.verdict)
            self.guesses.show_result(result.stated, next(iter(self.plots()), None))

    def _release(self, shown: AnyPageModel) -> None:
        self.playback.held = False
        shown.release()
        self._guard_pages()

    def _guard_pages(self) -> None:
        """A covered page takes no keys. A drag on it goes on, and may lead back to a result."""
        plots = self.page.findChildren(Plot) if self.page and self.model.problem else []
        covered = bool(self.model.problem) and not any(plot.mouse.dragging for plot in plots)
        if covered and self._stack.isAncestorOf(self.focusWidget()):
            self.setFocus()
        self._stack.setEnabled(not covered)

    def _turn_to(self, make: _Maker) -> tuple[Page[Any], AnyPageModel]:
        if make not in self._pages:
            shown: AnyPageModel = PageModel(self.model)
            made = make(shown)
            self._pages[make] = made, shown
        page, shown = self._pages[make]
        if page is not self.page:
            self.page = page
            page.fold_side(self.side_folded)
            page.main.column.addWidget(self.transport)
            page.side.addWidget(self.notices)
            self.notices.setVisible(bool(self.notices.notices))
            self._stack.show_only(page)
        return page, shown


AnyTab = TopicTab[Any]
