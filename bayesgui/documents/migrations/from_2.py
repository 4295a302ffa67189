"""Version 3 has dates and derived columns."""

from bayesgui.documents.migrations import Plain, ReadMember


def migrate(manifest: Plain, read: ReadMember) -> None:
    for column in manifest["columns"]:
        column.update(dated=False, formula="")
