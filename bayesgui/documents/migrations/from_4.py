"""In version 5 a regression takes the table's label of classes as an input."""

from bayesgui.documents.migrations import Plain, ReadMember


def migrate(manifest: Plain, _: ReadMember) -> None:
    scenes = [(scene["topic"], scene["spec"]) for scene in manifest["scenes"]]
    for topic, spec in [*manifest["specs"].items(), *scenes]:
        if topic == "least-squares":
            spec["groups"] = False
