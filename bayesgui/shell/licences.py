"""The credits and licences of the data, fonts and libraries that bayesgui is made of."""

import re
import sys
import sysconfig
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from bayesgui.data.samples import samples
from bayesgui.resources import FROZEN, resource

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = ("pyside6", "shiboken6")


def texts() -> dict[str, str]:
    """Return each part's text under its name, the data and the fonts first."""
    return {"Data": _data(), "Fonts": _fonts(), **(_bundled() if FROZEN else _installed())}


def bundled_folder() -> Path:
    """Return where the bundle's recipe puts `texts`, with those of the system's libraries."""
    return resource("").parents[1] / "licences"


def _data() -> str:
    credited = (sample for sample in samples().values() if sample.credit)
    return "\n\n".join(f"{sample.name}: {sample.credit}." for sample in credited)


def _fonts() -> str:
    own = resource("fonts/LICENSE.txt").read_text(encoding="utf-8")
    return f"{_kept('fonts')}\n\n{own}\n\n{_kept('Bitstream-Vera')}"


def _bundled() -> dict[str, str]:
    paths = sorted(bundled_folder().glob("*.txt"), key=lambda path: path.stem.lower())
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def _installed() -> dict[str, str]:
    found = {
        f"{library.name} {library.version}": _library(library)
        for library in _required()
        if not library.name.lower().startswith(_QT)
    }
    qt = metadata.version("shiboken6")
    found[f"Qt and PySide6 {qt}"] = "\n\n".join(map(_kept, ("Qt", "LGPL-3.0", "GPL-3.0")))
    found["Python {}.{}.{}".format(*sys.version_info)] = _python()
    return dict(sorted(found.items(), key=lambda item: item[0].lower()))


def _required() -> list[metadata.Distribution]:
    """Return the installed libraries that bayesgui requires, at whatever remove."""
    found: dict[str, metadata.Distribution] = {}
    waiting = ["bayesgui"]
    while waiting:
        with suppress(metadata.PackageNotFoundError):  # it is for another system
            library = metadata.distribution(waiting.pop())
            if library.name not in found:
                found[library.name] = library
                needs = (line for line in library.requires or () if "extra ==" not in line)
                waiting += (re.split(r"[^\w.-]", line)[0] for line in needs)
    return [library for name, library in found.items() if name != "bayesgui"]


def _library(library: metadata.Distribution) -> str:
    """Return the notices that it came with or, if none, the standard texts that it names."""
    facts = library.metadata
    named = (facts.get_all("License-Expression") or facts.get_all("License") or [""])[0]
    notices = [
        path.read_text(encoding="utf-8", errors="replace")
        for file in sorted(library.files or (), key=lambda file: len(file.parts))
        if _NOTICE.search(file.name) and file.suffix not in (".py", ".pyc")
        if (path := Path(str(file.locate()))).is_file()
    ]
    standard = [_kept(name) for name in named.split() if resource(f"licences/{name}.txt").exists()]
    authors = (facts.get_all("Author") or [f"the authors of {library.name}"])[0]
    return f"\n\n{'-' * 72}\n\n".join(notices or [f"By {authors}. Licence: {named}.", *standard])


def _python() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for path in Path(folder).glob("LICENSE*.txt"):
            return path.read_text(encoding="utf-8")
    return "Python is under the Python Software Foundation License, version 2."


def _kept(name: str) -> str:
    return resource(f"licences/{name}.txt").read_text(encoding="utf-8")
