"""What may leave a tab whose answers are hidden. It needs no Qt."""

from bayesgui import catalogue
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.writers.blocks import Block
from bayesgui.writers.solution import set_problem, worked_solution


def check_revealed(document: Document) -> None:
    """Refuse an export that is nothing but answers, while they are hidden."""
    if document.bookmark.hidden:
        raise InputError(
            "The answers are hidden, and this export would give them away. Reveal them first."
        )


def solution_of(document: Document, name: str) -> list[Block]:
    """Return a tab's worked solution or, while its answers are hidden, only its problem."""
    title, topic, spec = catalogue.TITLES[name], catalogue.topic(name), document.spec(name)
    table = document.table(spec.table)
    if document.bookmark.hidden:
        question = notes.pose_for_export(document, name).question
        return set_problem(title, topic.solve(spec, table), question)
    return worked_solution(title, topic, spec, table)
