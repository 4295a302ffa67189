"""The practice window. It leaves the document alone until a solution is opened in its tab."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QHBoxLayout

from bayesgui import catalogue
from bayesgui.exercises.attempt import Attempt, Tally
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.kinds import kinds_of
from bayesgui.exercises.problem import Problem
from bayesgui.exercises.scenes import kinds_in
from bayesgui.models.lesson import LessonModel
from bayesgui.protocol.scene import Scene
from bayesgui.shell.exercises.answers import AnswerCard
from bayesgui.shell.exercises.kind_list import KindList
from bayesgui.shell.exercises.question import QuestionCard
from bayesgui.shell.explaining import Explainer
from bayesgui.shell.services import Services
from bayesgui.shell.sizing import resize_within_screen
from bayesgui.views import theme
from bayesgui.views.page import GAP

_SIZE = QSize(1140, 620)
_PROGRESS = "practice"  # the preference that holds the tally


class Practice(QDialog):
    """Closing only hides it, so a question that is half answered is there on coming back."""

    def __init__(self, services: Services, lesson: LessonModel) -> None:
        super().__init__(services.window)
        self.setWindowTitle("Practice")
        self._services, self._lesson = services, lesson
        self.zoom = theme.zoom()  # that it was built at
        self.attempt: Attempt | None = None
        self._scenes: tuple[Scene, ...] = ()
        self._own: list[Kind] = []
        self._set_aside: dict[Kind, tuple[Attempt, list[str]]] = {}  # with what was typed
        self._came_from = ""  # the tab
        self.kinds, self.question, self.answers = KindList(), QuestionCard(), AnswerCard()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(GAP, GAP, GAP, GAP)
        layout.setSpacing(GAP)
        for card, stretch in ((self.kinds, 0), (self.question, 1), (self.answers, 1)):
            layout.addWidget(card, stretch)
        resize_within_screen(self, _SIZE * self.zoom)
        Explainer(self, lambda: catalogue.TITLES[self.kinds.topic.value])
        self.kinds.topic.chosen.connect(self._turn_to)
        self.kinds.chosen.connect(self._choose)
        self.kinds.cleared.connect(self._clear)
        self.answers.checked.connect(self._check)
        self.answers.hinted.connect(self._hint)
        self.answers.revealed.connect(self._reveal)
        self.answers.opened.connect(self._open)
        self.answers.passed.connect(self._next)

    def practise(self, topic: str) -> None:
        """Come to the front. The question in hand stays, unless another tab has been turned to."""
        state = self._services.document.state
        if state.scenes != self._scenes:
            self._scenes, self._own = state.scenes, kinds_in(state)
        kind = self.attempt.kind if self.attempt else None
        same, self._came_from = topic == self._came_from, topic
        if kind and kind in self._kinds(kind.topic if same else topic):
            self._show()
        else:
            self._turn_to(topic)
        self.show()
        self.raise_()
        self.activateWindow()

    def take_over(self, before: "Practice") -> None:
        """Go on with the question of a window that was built at another zoom."""
        self._scenes, self._own, self._set_aside = before._scenes, before._own, before._set_aside
        self._came_from = before._came_from
        if before.attempt:
            self._begin(before.attempt, before.answers.typed)
        self._services.runner.drop(before)
        before.deleteLater()

    def ask(self, kind: Kind, seed: str) -> None:
        def drawn(problem: Problem) -> None:
            self._begin(Attempt(kind, problem))

        def failed(sentence: str) -> None:
            self._services.dialogs.tell(sentence)
            if not self.attempt and not kind.varies:
                self._choose(kinds_of(kind.topic)[0])
            self._show()

        work = partial(kind.draw, f"practice/{seed}")
        self._services.runner.submit(self, "Setting a question", work, drawn, failed)

    @property
    def _tally(self) -> Tally:
        return Tally(self._services.preferences.text(_PROGRESS))

    def _begin(self, attempt: Attempt, typed: Sequence[str] = ()) -> None:
        if self.attempt and not self.attempt.over:
            self._set_aside[self.attempt.kind] = self.attempt, self.answers.typed
        self._set_aside.pop(attempt.kind, None)
        self.attempt = attempt
        self.question.show_problem(attempt.problem, self._services.document.state)
        self._show()
        self.answers.fill(typed)
        self.answers.focus_next()

    def _kinds(self, topic: str) -> list[Kind]:
        return [*(kind for kind in self._own if kind.topic == topic), *kinds_of(topic)]

    def _turn_to(self, topic: str) -> None:
        """Go back to a question that was left unfinished, or else to the kind solved least."""
        tally, kinds = self._tally, self._kinds(topic)
        left = [kind for kind in self._set_aside if kind in kinds]
        self._choose(left[-1] if left else min(kinds, key=lambda kind: tally.of(kind)[1]))

    def _choose(self, kind: Kind) -> None:
        if self.attempt and self.attempt.kind is kind and not self.attempt.over:
            self._show()
        elif kind in self._set_aside:
            self._begin(*self._set_aside[kind])
        else:
            self.ask(kind, secrets.token_hex(8))

    def _next(self) -> None:
        """A scene has only the one question, so the next kind follows it."""
        if self.attempt:
            kind = self.attempt.kind
            kinds = self._kinds(kind.topic)
            following = kinds[kinds.index(kind) + 1 if kind in kinds[:-1] else 0]
            self.ask(kind if kind.varies else following, secrets.token_hex(8))

    def _check(self) -> None:
        self._act(lambda attempt: attempt.check(self.answers.typed))
        self.answers.focus_next()

    def _hint(self) -> None:
        self._act(Attempt.hint)
        self.answers.show_last_hint()

    def _reveal(self) -> None:
        self._act(lambda attempt: attempt.reveal(self.answers.typed))

    def _act(self, act: Callable[[Attempt], None]) -> None:
        if attempt := self.attempt:
            begun, solved, tally = attempt.begun, attempt.solved, self._tally
            act(attempt)
            if attempt.begun > begun or attempt.solved > solved:
                fresh = attempt.begun > begun or not tally.of(attempt.kind)[0]  # or it was cleared
                tally.add(attempt.kind, fresh, attempt.solved > solved)
                self._services.preferences.set(_PROGRESS, tally.stored)
            self._show()

    def _open(self) -> None:
        def open_it(scene: Scene) -> None:
            self._lesson.show_solved(scene)
            self._services.announce("Undo brings back what this tab had. Practice returns to it.")

        if self.attempt:
            self.hide()
            self._services.window.activateWindow()
            self._services.settled(("edit", "import"), partial(open_it, self.attempt.problem.scene))

    def _clear(self) -> None:
        if self._services.dialogs.confirm("Clear your progress in every topic?"):
            self._services.preferences.set(_PROGRESS, "")
            self._show()
        self.activateWindow()

    def _show(self) -> None:
        if attempt := self.attempt:
            self.kinds.show_kinds(self._kinds(attempt.kind.topic), attempt.kind, self._tally)
            self.answers.show_attempt(attempt)
