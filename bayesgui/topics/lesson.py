"""A lesson: scenes to go through in order, each a tab in an exact state with a note."""

from dataclasses import dataclass

from bayesgui.topics.topic import Spec


@dataclass(frozen=True)
class Scene:
    title: str
    topic: str
    spec: Spec
    # Markdown with $LaTeX$. What follows a line of --- is the answer, which can be hidden.
    note: str
