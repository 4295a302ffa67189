"""macOS: a small application in the user's Applications folder, which starts this copy."""

import plistlib
import shlex
import shutil
from pathlib import Path

from bayesgui import __version__
from bayesgui.documents.storage import SUFFIX
from bayesgui.errors import InputError
from bayesgui.resources import FROZEN
from bayesgui.shell.desktop import launcher

PLACE = "your Applications folder"
IDENTIFIER = "org.bayesgui.bayesgui"

_SCRIPT = "Contents/MacOS/launch"  # which also tells our application from a whole bundle


def is_added() -> bool:
    return (_application() / _SCRIPT).exists()


def add() -> None:
    if FROZEN:
        raise InputError("Drag bayesgui.app to Applications; macOS does the rest.")
    application = _application()
    if application.exists() and not is_added():
        raise InputError(f"{application} is another copy of bayesgui, and was left as it is.")
    script = application / _SCRIPT
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f'#!/bin/sh\nexec {shlex.join(launcher.command())} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    launcher.write_icon(application / "Contents/Resources/bayesgui.icns")
    listed = properties() | {"CFBundleExecutable": script.name}
    (application / "Contents/Info.plist").write_bytes(plistlib.dumps(listed))


def remove() -> None:
    if is_added():
        shutil.rmtree(_application())


def properties() -> dict[str, object]:
    """Return the entries of Info.plist, which the self-contained bundle has too."""
    document = "org.bayesgui.document"
    return {
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleName": "bayesgui",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "CFBundleIconFile": "bayesgui.icns",
        "LSApplicationCategoryType": "public.app-category.education",
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": launcher.DOCUMENT,
                "CFBundleTypeIconFile": "bayesgui.icns",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [document],
            }
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": document,
                "UTTypeDescription": launcher.DOCUMENT,
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {
                    "public.filename-extension": [SUFFIX.removeprefix(".")],
                    "public.mime-type": [launcher.MEDIA_TYPE],
                },
            }
        ],
    }


def _application() -> Path:
    return Path.home() / "Applications/bayesgui.app"
