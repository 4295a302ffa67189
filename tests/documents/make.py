"""python -m tests.documents.make: writes the lasting files of a new format version."""

import json
from pathlib import Path

import msgspec

from bayesgui import catalogue
from bayesgui.documents import storage

FOLDER = Path(__file__).parent


def schema():
    """The names, types, limits and defaults of all that a document holds."""
    types = [storage.Manifest, *(type(catalogue.topic(name).opening) for name in catalogue.TITLES)]
    parts = msgspec.json.schema_components(types)[1]
    for part in parts.values():
        part.pop("description", None)
    return json.loads(msgspec.json.encode(parts), object_hook=_in_order)


def _in_order(part):
    """Releases of msgspec list a union's members in different orders."""
    return part | {"anyOf": sorted(part["anyOf"], key=str)} if "anyOf" in part else part


def main():
    """The new document is the last version's, saved again; its numbers must stay the same."""
    path = FOLDER / f"version-{storage.VERSION}.bayes"
    if path.exists():
        raise SystemExit(f"{path.name} exists, and a released document is never made again.")
    saved = storage.load(FOLDER / f"version-{storage.VERSION - 1}.bayes")
    storage.save(saved.document, saved.tab, path)
    text = json.dumps(schema(), ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    (FOLDER / "schema.json").write_text(text.replace('},"', '},\n"') + "\n", "utf-8")


if __name__ == "__main__":
    main()
