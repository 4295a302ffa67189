"""A scene's note with its numbers in, and how a document poses its tabs."""

from msgspec.structs import replace

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.report import Report
from bayesgui.protocol.scene import Beat, Passage, Scene
from bayesgui.protocol.topic import AnyResult, Spec


def solved(document: Document, scene: Scene, spec: Spec) -> AnyResult:
    """Solve one of the scene's specs on the scene's own table."""
    table = scene.table or document.table(spec.table)
    return catalogue.topic(scene.topic).solve(spec, table)


def report_of(document: Document, scene: Scene, spec: Spec) -> Report | None:
    try:
        return solved(document, scene, spec).stated
    except InputError:  # which the tab shows
        return None


def said(document: Document, scene: Scene, passage: Passage) -> str:
    """Return a passage as Markdown. It is solved for only if it has placeholders."""
    wanted = placeholders.names(passage.text)
    report = report_of(document, scene, passage.spec) if wanted else None
    return placeholders.filled(passage.text, report)


def told(document: Document, scene: Scene, beat: Beat) -> str:
    """Return all of the note that is on show at a beat, without the board."""
    return "\n\n".join(said(document, scene, passage) for passage in beat.passages)


def pose_for_export(document: Document, topic: str) -> Pose:
    """Return the tab's pose. If it hides a scene's answer, it carries that scene's question."""
    pose, scene = document.pose(topic), document.scene
    if not (pose.hidden and scene and scene.topic == topic):
        return pose
    return replace(pose, question=told(document, scene, scene.in_print.beats[0]))
