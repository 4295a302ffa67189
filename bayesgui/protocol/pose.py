"""How a tab presents its result: solved, or as a problem whose answers are hidden."""

from msgspec import Struct


class Guess(Struct, frozen=True, forbid_unknown_fields=True):
    """What the audience commits to: a number, unless it has `choices` or is a `line` to drag."""

    prompt: str
    answer: str  # plain text, with placeholders that the report fills
    choices: tuple[str, ...] = ()
    line: bool = False


class Pose(Struct, frozen=True):
    hidden: bool = False  # the report's givens are on show, and none of its answers
    bare: bool = True  # while hidden, the main plot has the data without the fit
    question: str = ""  # Markdown, for a copy of the tab that is seen without its lesson
    guess: Guess | None = None
    judged: bool = False  # the guess has its answer beside it
    board: str = ""  # Markdown with placeholders, which takes the supporting cards' place
    controls: bool = False  # are wanted, even while presenting


SOLVED, ASKING = Pose(), Pose(hidden=True)
