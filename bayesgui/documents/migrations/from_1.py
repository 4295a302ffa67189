"""Version 2 lists columns once for all tables, and gives every spec one `data` selection."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.documents.migrations import Plain, ReadMember, defaults_1

_SELECTIONS = {
    "bayes": defaults_1.bayes,
    "version-space": defaults_1.version_space,
    "least-squares": defaults_1.least_squares,
    "cross-entropy": defaults_1.cross_entropy,
    "mdl": defaults_1.mdl,
    "bayes-optimal": defaults_1.version_space,
    "naive-bayes": defaults_1.naive_bayes,
    "em": defaults_1.em,
}


def migrate(manifest: Plain, read: ReadMember) -> None:
    manifest["author"] = "window"  # it did not say, so it may hold anyone's work
    columns = manifest["columns"] = []
    tables: dict[str, tuple[list[defaults_1.Column], NDArray[Any]]] = {"": ([], np.ones(0, bool))}
    for index, (key, table) in enumerate(manifest["tables"].items()):
        own = [{**c, "values": f"{index}/{place}"} for place, c in enumerate(table["columns"])]
        table["columns"] = list(range(len(columns), len(columns) + len(own)))
        table["disabled"] = f"{index}/disabled" if table.pop("has_disabled") else None
        columns += own
        found = [_column(column, read) for column in own]
        whole = np.ones(len(found[0].values), bool)
        tables[key] = found, read(table["disabled"], "u1") == 0 if table["disabled"] else whole
    for topic, spec in manifest["specs"].items():
        _spec(topic, spec, *tables[spec["table"]])
    for scene in manifest["scenes"]:
        _spec(scene["topic"], scene["spec"], *tables[scene["table"] or scene["spec"]["table"]])


def _column(stored: Plain, read: ReadMember) -> defaults_1.Column:
    values = read(stored["values"], "<f8" if stored["kind"] == "number" else "<i4")
    return defaults_1.Column(
        stored["key"], stored["kind"], stored["role"], stored["levels"], values
    )


def _spec(topic: str, spec: Plain, columns: list[defaults_1.Column], enabled: NDArray[Any]) -> None:
    """Spell out the columns that the spec came to use, since their defaults have changed."""
    data = _SELECTIONS[topic](
        spec["source"] if topic == "bayes-optimal" else spec, columns, enabled
    )
    spec["data"] = data if columns else {}
    if topic == "naive-bayes":
        spec["grouped"] = False
    if topic == "cross-entropy":
        spec["reference"] = "first"
    if topic == "em":
        spec["against"] = spec.pop("label")
        spec["show"] = "responsibilities" if spec["show"] == "shares" else spec["show"]
