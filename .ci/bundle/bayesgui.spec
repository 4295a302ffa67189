"""PyInstaller's recipe for Linux, Windows and macOS. It builds for the system that it runs on."""

import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from bayesgui import __version__
from bayesgui.shell import licences
from bayesgui.shell.desktop import launcher, macos

ROOT, WORK = Path(SPECPATH).parents[1], Path(workpath)
WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"

# Imported by our libraries, for features that bayesgui does not use.
UNUSED_MODULES = [
    *("IPython", "matplotlib", "openpyxl", "pytest", "setuptools", "sklearn", "tkinter"),
    *("_hashlib", "_ssl", "curses", "readline", "sqlite3", "ssl"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("scipy.integrate", "scipy.interpolate", "scipy.ndimage", "scipy.signal", "scipy.stats"),
]
# Qt's plugins, by how their paths begin. GTK's would bring all of GTK; the portal does its job.
PLUGINS = (
    *("iconengines/", "imageformats/qsvg", "styles/", "wayland-"),
    *("platforminputcontexts/compose", "platforminputcontexts/ibus", "platformthemes/qxdg"),
    *(f"platforms/q{name}" for name in ("cocoa", "offscreen", "wayland", "windows", "xcb")),
)
# Linux's libraries that belong with the desktop's own drivers, fonts and keyboard maps.
DESKTOPS_OWN = ("libstdc++", "libgcc_s", "libfontconfig", "libfreetype", "libX11")


def own_modules():
    """Every one, since topics, tabs, commands, migrations and exercises are imported by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("bayesgui/**/*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


def is_wanted(name):
    path = Path(name).as_posix()
    if path.startswith("PySide6/") and "/plugins/" in path:
        plugin = path.partition("/plugins/")[2].replace("/lib", "/")
        return plugin.startswith(PLUGINS) and "graphics-integration" not in plugin
    unused = ("/translations/", "opengl32sw", "pyqtgraph/icons/peegee")
    return not (path.startswith(DESKTOPS_OWN) or any(part in path for part in unused))


def without_orphans(binaries):
    """Drop the shared libraries that were there only for what has been left out."""
    from PyInstaller.depend.bindepend import get_imports

    def is_optional(name, kind):
        folder = Path(name).parent.as_posix()
        loose = sys.platform == "linux" and folder in (".", "PySide6/Qt/lib", "pillow.libs")
        qt = Path(name).name.startswith("Qt6")
        return kind == "BINARY" and (loose or qt) and "libpython" not in name

    optional = {Path(n).name: source for n, source, kind in binaries if is_optional(n, kind)}
    waiting = [source for name, source, _ in binaries if Path(name).name not in optional]
    while waiting:
        needed = (Path(name).name for name, _ in get_imports(waiting.pop()))
        waiting += [optional.pop(name) for name in needed if name in optional]
    return set(optional)


def system_licences(binaries):
    """Return the notices of the libraries that come from Debian's or Ubuntu's packages."""
    texts = {}
    for _, source, _ in binaries if shutil.which("dpkg-query") else ():
        if source.startswith(("/lib", "/usr/lib")):
            pattern = f"*/{Path(source).name}"
            owner = subprocess.check_output(["dpkg-query", "--search", pattern], text=True)
            package = owner.partition(":")[0]
            texts[package] = Path("/usr/share/doc", package, "copyright").read_text("utf-8")
    for path in Path("/usr/share/common-licenses").glob("*"):
        if any(str(path) in text for text in texts.values()):
            texts[f"text of {path.name}"] = path.read_text("utf-8")
    return texts


def as_files(texts):
    for name, text in texts.items():
        path = WORK / f"{name}.txt"
        path.write_text(text, encoding="utf-8")
        yield f"licences/{path.name}", str(path), "DATA"


found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *own_modules(),
        # Their compiled modules import the rest, where the analysis cannot see.
        *(name for each in ("arro3", "chardet", "pyreadstat") for name in collect_submodules(each)),
        "narwhals.stable.v2",
    ],
    datas=[
        (str(ROOT / "resources"), "bayesgui/_resources"),
        *(
            file
            for each in ("chardet", "latex2mathml", "ziafont", "ziamath")
            for file in collect_data_files(each)
        ),
    ],
    excludes=UNUSED_MODULES,
)
binaries = [entry for entry in found.binaries if is_wanted(entry[0])]
orphans = without_orphans(binaries)
binaries, datas = (
    [entry for entry in entries if is_wanted(entry[0]) and Path(entry[0]).name not in orphans]
    for entries in (binaries, found.datas)
)
datas += as_files(licences.texts() | system_licences(binaries))

icon = None
if WINDOWS or MACOS:
    icon = str(WORK / ("bayesgui.ico" if WINDOWS else "bayesgui.icns"))
    launcher.write_icon(Path(icon))

# On Windows a program either has a console or cannot print, so there are two.
consoles = {"bayesgui": not MACOS} | ({launcher.WINDOWED: False} if WINDOWS else {})
modules = PYZ(found.pure)
programs = [
    EXE(modules, found.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="bayesgui")
if MACOS:
    BUNDLE(
        folder,
        name="bayesgui.app",
        icon=icon,
        version=__version__,
        bundle_identifier=macos.IDENTIFIER,
        info_plist=macos.properties(),
    )
