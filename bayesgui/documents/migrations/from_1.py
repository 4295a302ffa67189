"""Version 2 lists columns once for all tables, and says who wrote the document."""

from bayesgui.documents.migrations import Plain, ReadColumn


def migrate(manifest: Plain, read: ReadColumn) -> None:
    manifest["author"] = "command" if _is_a_commands(manifest) else "window"
    columns = manifest["columns"] = []
    for index, table in enumerate(manifest["tables"].values()):
        own = [{**c, "values": f"{index}/{place}"} for place, c in enumerate(table["columns"])]
        table["columns"] = list(range(len(columns), len(columns) + len(own)))
        table["disabled"] = f"{index}/disabled" if table.pop("has_disabled") else None
        columns += own


def _is_a_commands(manifest: Plain) -> bool:
    """Say whether it holds no more than `--save` wrote: one whole table, used by one tab."""
    own = [table for key, table in manifest["tables"].items() if not key.startswith("sample:")]
    users = [name for name, spec in manifest["specs"].items() if spec["table"].startswith("table:")]
    return (
        not manifest["scenes"]
        and [table["has_disabled"] for table in own] == [False]
        and users == [manifest["tab"]]
        and not any(spec["preset"] for spec in manifest["specs"].values())
    )
