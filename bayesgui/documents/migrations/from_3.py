"""In version 4 a scene may be an exercise."""

from bayesgui.documents.migrations import Plain, ReadMember


def migrate(manifest: Plain, _: ReadMember) -> None:
    for scene in manifest["scenes"]:
        scene["exercise"] = None
