"""Linux: a desktop entry, an icon and a media type."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from bayesgui.documents.storage import SUFFIX
from bayesgui.errors import InputError
from bayesgui.resources import FROZEN
from bayesgui.shell.desktop import launcher

PLACE = "the menu of applications"

_ENTRY = "applications/bayesgui.desktop"
_ICON = "icons/hicolor/scalable/apps/bayesgui.svg"
_TYPE = "mime/packages/bayesgui.xml"
_INDEXERS = {"update-mime-database": "mime", "update-desktop-database": "applications"}


def is_added() -> bool:
    return (_data_home() / _ENTRY).exists()


def add() -> None:
    if not shutil.which("update-mime-database"):
        raise InputError("The desktop cannot learn of .bayes files without shared-mime-info.")
    icon = launcher.ICON.read_text(encoding="utf-8")
    for name, text in ((_ICON, icon), (_TYPE, _media_type()), (_ENTRY, _entry())):
        path = _data_home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
    _index()


def remove() -> None:
    if present := [
        path for name in (_ENTRY, _TYPE, _ICON) if (path := _data_home() / name).exists()
    ]:
        for path in present:
            path.unlink()
        _index()


def _data_home() -> Path:
    chosen = Path(os.environ.get("XDG_DATA_HOME", ""))
    return chosen if chosen.is_absolute() else Path.home() / ".local/share"


def _entry() -> str:
    words = launcher.command()
    if "%" in words[0]:  # GLib looks for the program before it reads %% as %
        words.insert(0, "env")
    return f"""\
[Desktop Entry]
Type=Application
Name=bayesgui
Comment={launcher.SUMMARY}
Exec={" ".join(map(_quoted, words))} %f
Icon=bayesgui
Terminal=false
Categories=Education;Math;
Keywords=Bayes;probability;statistics;machine learning;
MimeType={launcher.MEDIA_TYPE};
StartupWMClass=bayesgui
"""


def _quoted(word: str) -> str:
    """Escape a word twice, as an argument of Exec and then as part of any value."""
    if re.fullmatch(r"[\w./+-]+", word):
        return word  # xdg-open, left to itself, takes quotes as part of the name
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'


def _media_type() -> str:
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{launcher.MEDIA_TYPE}">
    <comment>{launcher.DOCUMENT}</comment>
    <icon name="bayesgui"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def _index() -> None:
    """Have the desktop notice. One that lacks an indexer does not use that index."""
    settings = dict(os.environ)
    if FROZEN:  # the system's programs must not load the bundle's libraries
        settings["LD_LIBRARY_PATH"] = settings.get("LD_LIBRARY_PATH_ORIG", "")
    for program, name in _INDEXERS.items():
        if shutil.which(program) and (folder := _data_home() / name).is_dir():
            done = subprocess.run([program, folder], env=settings, capture_output=True)
            if done.returncode:
                raise OSError(f"{program} failed")
    if (icons := _data_home() / "icons/hicolor").is_dir():
        icons.touch()  # which outdates any cache of icons
