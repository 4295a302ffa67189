"""A lesson as blocks: a handout to work on, its key, or slides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSize

from bayesgui import catalogue, progress, words
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.models.runner import Runner
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import ASKING, SOLVED, Pose
from bayesgui.protocol.report import Fact, Report
from bayesgui.protocol.scene import Beat, Scene
from bayesgui.protocol.topic import AnyResult
from bayesgui.shell.export.publishing import publish
from bayesgui.shell.export.studio import ASKED, Framing, Studio
from bayesgui.shell.export.style import Edition
from bayesgui.views import theme
from bayesgui.writers import solution
from bayesgui.writers.blocks import (
    Block,
    Facts,
    Heading,
    NewPage,
    Note,
    Paper,
    Paragraph,
    Room,
    Rows,
    Slide,
    Text,
    Together,
)

_ANSWERED = Framing("page", 900, 430)
_EXPLAINED = Framing("plots", 700, 420, 0.82)
_UNDER_TEXT, _BESIDE_TEXT = Framing("page", 1000, 420), Framing("card", 580, 520)
_LINES = 4  # to answer on, at least
_MOST_ROWS = 20  # of the data, and of a table in the working
_MOST_STATED = 60  # rows of a table that the problem states
_ACROSS, _LEAST_FOLDED = 96, 4  # characters on a line, and rows in each length of a narrow table
_MOST_STEPS = 8  # that a key goes through one by one


@dataclass(frozen=True)
class LessonJob:
    """With a `topic`, only its scenes are exported."""

    document: Document
    edition: Edition
    title: str
    path: Path
    runner: Runner
    paper: Paper | None = None
    topic: str | None = None

    def write(self) -> list[str]:
        """Write the file from any thread, and return what the user must know about it."""
        scenes = [
            each.in_print for each in self.document.scenes if self.topic in (None, each.topic)
        ]
        if not scenes:
            on = f" on {catalogue.TITLES[self.topic]}" if self.topic else ""
            raise InputError(f"The document has no lesson{on} to export.")
        title = f"{self.title}: key" if self.edition == "key" else self.title
        studio = Studio(self.document, self.runner)
        try:
            blocks = list(_Lesson(self.document, scenes, studio).blocks(self.edition, title))
            return publish(title, blocks, self.path, self.runner, self.paper)
        finally:
            studio.close()


class _Lesson:
    def __init__(self, document: Document, scenes: Sequence[Scene], studio: Studio) -> None:
        self._document, self._scenes, self._studio = document, scenes, studio
        self._derived: list[Together] = []

    def blocks(self, edition: Edition, title: str) -> Iterator[Block]:
        slides, done = edition == "slides", count()
        topics = {scene.topic for scene in self._scenes}
        numbers = (n for n, each in enumerate(self._document.scenes, 1) if each.topic in topics)
        write = {"handout": self._handout, "key": self._key, "slides": self._slides}[edition]
        sections = [(key, list(run)) for key, run in groupby(self._scenes, lambda s: s.topic)]
        # A lesson that goes back and forth between topics has no sections.
        sectioned = 1 < len(sections) == len(dict(sections)) < len(self._scenes)
        yield Slide(title) if slides else Heading(title, 1)
        for topic, scenes in sections:
            name = catalogue.TITLES[topic]
            if sectioned and slides:
                yield Slide(name)
            elif sectioned:
                yield from [NewPage()] if topic != sections[0][0] else []
                yield Heading(name, 2)
            for scene in scenes:
                progress.report("Working through the scenes", next(done) / len(self._scenes))
                heading = f"{next(numbers)}. {scene.title}"
                try:
                    yield from list(write(scene, heading))
                except InputError as error:  # which its tab shows too
                    said = Note(placeholders.filled(scene.question, None)), Paragraph(str(error))
                    yield Slide(heading, said) if slides else Together([Heading(heading, 3), *said])

    def _handout(self, scene: Scene, heading: str) -> Iterator[Block]:
        if not scene.asks:
            yield Together(list(self._explanation(scene, heading, self._gives_away(scene))))
            return
        beat, guess = scene.beats[0], scene.guess
        result, pose = self._solved(scene, beat), _on_paper(beat.pose)
        plotted = self._studio.has_plot(scene, result, pose)
        blocks: list[Block] = [Heading(heading, 3), self._said(scene, beat)]
        if guess and guess.line and guess.prompt:
            blocks.append(Note(f"**{placeholders.literal(guess.prompt.strip())}**"))
        if plotted:
            blocks.append(self._studio.picture(scene, result, pose, ASKED))
        blocks += _problem(result, plotted)
        room = Room(_LINES, guess.prompt, guess.choices) if guess and not guess.line else None
        yield Together([*blocks, room or Room(_LINES)])

    def _key(self, scene: Scene, heading: str) -> Iterator[Block]:
        if not scene.asks:
            yield from self._explanation(scene, heading, blank=False)
            return
        first, answer = scene.beats[0], scene.beats[scene.answered]
        asked, result = self._solved(scene, first), self._solved(scene, answer)
        question: list[Block] = [Heading(heading, 3), self._said(scene, first)]
        pose = _on_paper(first.pose)
        plotted = self._studio.has_plot(scene, asked, pose)
        if plotted and first.spec != answer.spec:  # a start, which the answer's plot has left
            question.append(self._studio.picture(scene, asked, pose, ASKED))
        yield Together([*question, *_problem(asked, plotted)])
        picture = self._studio.picture(scene, result, SOLVED, _ANSWERED)
        yield Together([Heading("Answer", 4), self._said(scene, answer), picture])
        yield from self._working(scene, result)
        yield from _board(answer, result.stated)
        if further := list(self._further(scene)):
            yield Together([Heading("Going further", 4), *further])

    def _further(self, scene: Scene) -> Iterator[Block]:
        """Yield what follows the answer, with the plots again wherever they have changed."""
        for before, beat in pairwise(scene.beats[scene.answered :]):
            result = self._solved(scene, beat)
            yield self._said(scene, beat)
            yield from _board(beat, result.stated, before)
            if beat.spec != before.spec:
                yield self._studio.picture(scene, result, SOLVED, _ANSWERED)

    def _working(self, scene: Scene, answer: AnyResult) -> Iterator[Block]:
        """Yield the steps from the question to its answer; of a long run, those that are taught."""
        stops = {beat.spec.step: beat for beat in scene.beats[1 : scene.answered]}
        last = answer.timeline.step if answer.timeline else 0
        between = range(1 + (scene.asking if isinstance(scene.asking, int) else 0), last)
        derivation = list(solution.derivation(answer, _MOST_ROWS + 1, level=4))
        if all(_by_hand(part) for part in derivation if isinstance(part, Rows)):
            yield from self._new_parts(derivation)
        for step in sorted({*stops, *(between if len(between) < _MOST_STEPS else ())}):
            result = notes.solved(self._document, scene, replace(scene.spec, step=step))
            title, *working = solution.worked(result, level=4)
            told = step in stops and stops[step].passages != scene.beats[0].passages
            yield Together([title, *([self._said(scene, stops[step])] if told else []), *working])
        yield Together(list(solution.worked(answer, level=4)))
        if solution.is_small(answer.dataset):
            tables = list(solution.listings(answer, "step", _MOST_ROWS + 1))
            for table in solution.listings(answer, "answer", _MOST_ROWS + 1):
                if all(table.cells != earlier.cells for earlier in tables):
                    tables.append(table)
            yield from map(_folded, filter(_by_hand, tables))

    def _new_parts(self, derivation: Sequence[Block]) -> Iterator[Block]:
        """Yield each headed part that no earlier question's working has had word for word."""
        starts = [at for at, block in enumerate(derivation) if isinstance(block, Heading)]
        for start, stop in pairwise(sorted({0, *starts, len(derivation)})):
            part = Together([_folded(block) for block in derivation[start:stop]])
            if part not in self._derived:
                self._derived.append(part)
                yield part

    def _explanation(self, scene: Scene, heading: str, blank: bool) -> Iterator[Block]:
        """Yield a scene that asks nothing. With `blank`, it has its givens but no answers."""
        yield Heading(heading, 3)
        for before, beat in zip((None, *scene.beats), scene.beats, strict=False):
            result = self._solved(scene, beat)
            fill = placeholders.blanked if blank else placeholders.filled
            texts = beat.passages[-1].text, _added(beat, before)
            yield Together([Note(fill(text, result.stated)) for text in texts if text])
        pose = ASKING if blank else _on_paper(beat.pose)
        if self._studio.has_plot(scene, result, pose):
            framing = ASKED if pose.hidden else _EXPLAINED if beat.pose.board else _ANSWERED
            yield self._studio.picture(scene, result, pose, framing)
        elif result.dataset:
            yield from map(_folded, solution.data_rows(result.dataset, _MOST_ROWS))

    def _gives_away(self, scene: Scene) -> bool:
        """Say whether an explanation finds what a question on the same table asks for."""
        reports = [self._solved(scene, beat).stated for beat in scene.beats]
        return any(
            placeholders.looked_up(name, report) == value
            for each in self._scenes
            if each.asks and (each.topic, each.spec.table) == (scene.topic, scene.spec.table)
            for name, value in self._asked_for(each).items()
            for report in reports
        )

    def _asked_for(self, scene: Scene) -> dict[str, str]:
        """Return what a question's answer quotes or, if it quotes nothing, all its answers."""
        report = notes.report_of(self._document, scene, scene.spec)
        if report is None:
            return {}
        quoted = placeholders.names(f"{scene.answer} {scene.guess.answer if scene.guess else ''}")
        found = {
            name: value
            for name in quoted
            if (value := placeholders.looked_up(name, report)) is not None
            and placeholders.looked_up(name, report.unanswered) is None
        }
        return found or {fact.name: fact.text for fact in report.answers}

    def _slides(self, scene: Scene, heading: str) -> Iterator[Block]:
        section = catalogue.TITLES[scene.topic]
        for place, beat in enumerate(scene.beats):
            progress.check()
            result, pose = self._solved(scene, beat), _on_paper(beat.pose)
            text: list[Text] = [self._said(scene, beat)]
            stage = _stage(scene, place) if scene.asks and place else ""
            if place and beat.passages == scene.beats[0].passages:  # a step with no words
                title, *text = solution.worked(result, level=4)
                stage = title.text if isinstance(title, Heading) else stage
            elif scene.asks and place > scene.answered + 1:  # under the prompt that it answers
                text = [Note(notes.told(self._document, scene, beat))]
            elif scene.asks and not place and scene.guess and scene.guess.choices:
                text.append(Paragraph(_choose(scene.guess.choices)))
            # The words go just above the line that they explain, under the earlier lines.
            before = scene.beats[place - 1] if place else None
            earlier = _board(before, result.stated) if before else []
            text = [*earlier, *text, *_board(beat, result.stated, before)]
            framing = _BESIDE_TEXT if beat.pose.board else _UNDER_TEXT
            picture = self._studio.picture(scene, result, pose, framing)
            yield Slide(" · ".join(filter(None, (heading, stage))), text, picture, section)
            if scene.asks and not place and self._cuts_givens(scene, result, pose, framing):
                for table in (each for each in _problem(result, True) if isinstance(each, Rows)):
                    yield Slide(f"{heading} · given", [Together([table])], None, section)

    def _cuts_givens(self, scene: Scene, result: AnyResult, pose: Pose, framing: Framing) -> bool:
        def look() -> bool:
            with theme.using(theme.LIGHT):
                stage = self._studio.staged(scene, result, pose)
                stage.isolate(framing.part, QSize(framing.width, framing.height))
                return stage.cuts_givens()

        return self._studio.runner.on_gui(look)

    def _solved(self, scene: Scene, beat: Beat) -> AnyResult:
        return notes.solved(self._document, scene, beat.spec)

    def _said(self, scene: Scene, beat: Beat) -> Note:
        return Note(notes.said(self._document, scene, beat.passages[-1]))


def _stage(scene: Scene, place: int) -> str:
    if place < scene.answered:
        return "on the way"
    return "the answer" if place == scene.answered else "going further"


def _choose(choices: Sequence[str]) -> str:
    quoted = [f"“{choice}”" for choice in choices]
    return f"Choose {words.either(quoted)}."


def _on_paper(pose: Pose) -> Pose:
    """Return the pose without its guess and its board, which are set as text."""
    return replace(ASKING, bare=pose.bare) if pose.hidden else SOLVED


def _added(beat: Beat, before: Beat | None) -> str:
    return beat.pose.board.removeprefix(before.pose.board if before else "").strip()


def _board(beat: Beat, report: Report, before: Beat | None = None) -> list[Note]:
    """Return what is on the board, or only what has been added to it since `before`."""
    board = _added(beat, before)
    return [Note(placeholders.filled(board, report))] if board else []


def _givens(result: AnyResult) -> list[Fact]:
    return [*solution.about(result.dataset), *result.report.essentials]


def _problem(result: AnyResult, plotted: bool) -> Iterator[Block]:
    """Yield all that the problem states. Rows that a plot shows are listed too if they are few."""
    yield Facts(_givens(result))
    tables = list(solution.listings(result, "problem", _MOST_STATED))
    if result.dataset and not (plotted and len(result.dataset.rows) > _MOST_ROWS):
        tables += solution.data_rows(result.dataset, _MOST_ROWS)
    yield from map(_folded, tables)


def _by_hand(table: Rows) -> bool:
    """Say whether a student could work the table out, as one that fits across a page."""
    return len(table.cells) <= _MOST_ROWS + 1 and len(list(table.pieces(_ACROSS))) == 1


def _folded(block: Block) -> Block:
    return block.folded(_ACROSS, _LEAST_FOLDED) if isinstance(block, Rows) else block
