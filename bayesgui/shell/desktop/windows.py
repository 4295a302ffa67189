"""Windows: a shortcut in the Start menu, and a type of file in the user's part of the registry."""

import ctypes
import os
import sys
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import list2cmdline

from bayesgui.documents.storage import SUFFIX
from bayesgui.shell.desktop import launcher

assert sys.platform == "win32"  # elsewhere, type checkers skip the rest
import winreg  # noqa: E402

PLACE = "the Start menu"

_USER = winreg.HKEY_CURRENT_USER
_TYPE = "bayesgui.document"
_TYPE_KEY, _SUFFIX_KEY = rf"Software\Classes\{_TYPE}", rf"Software\Classes\{SUFFIX}"
_CHOICES_KEY = rf"{_SUFFIX_KEY}\OpenWithProgids"
_SHCNE_ASSOCCHANGED = 0x08000000

_CLSID_SHELL_LINK = uuid.UUID("00021401-0000-0000-c000-000000000046").bytes_le
_IID_SHELL_LINK = uuid.UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_IID_PERSIST_FILE = uuid.UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_CLSCTX_INPROC_SERVER = 1
# The methods' places in the tables of IUnknown, IShellLinkW and IPersistFile.
_SLOTS = {
    "QueryInterface": 0,
    "Release": 2,
    "SetDescription": 7,
    "SetWorkingDirectory": 9,
    "SetArguments": 11,
    "SetIconLocation": 17,
    "SetPath": 20,
    "Save": 6,
}


def is_added() -> bool:
    return _shortcut().exists()


def add() -> None:
    launcher.write_icon(_icon())
    program, *arguments = launcher.command()
    _write_shortcut(program, list2cmdline(arguments))
    for key, text in (
        (_TYPE_KEY, launcher.DOCUMENT),
        (rf"{_TYPE_KEY}\DefaultIcon", str(_icon())),
        (rf"{_TYPE_KEY}\shell\open\command", " ".join([f'"{program}"', *arguments, '"%1"'])),
        (_SUFFIX_KEY, _owner() or _TYPE),  # another program's claim is the user's to change
    ):
        winreg.SetValue(_USER, key, winreg.REG_SZ, text)
    with winreg.CreateKey(_USER, _CHOICES_KEY) as choices:
        winreg.SetValueEx(choices, _TYPE, 0, winreg.REG_SZ, "")
    _announce()


def remove() -> None:
    for key, name in [(_CHOICES_KEY, _TYPE), *([(_SUFFIX_KEY, "")] if _owner() == _TYPE else [])]:
        with suppress(FileNotFoundError), winreg.OpenKey(_USER, key, 0, winreg.KEY_WRITE) as found:
            winreg.DeleteValue(found, name)
    for key in (_CHOICES_KEY, _SUFFIX_KEY):
        with suppress(FileNotFoundError), winreg.OpenKey(_USER, key) as found:
            subkeys, values, _ = winreg.QueryInfoKey(found)
            if not (subkeys or values):
                winreg.DeleteKey(_USER, key)
    ctypes.windll.shlwapi.SHDeleteKeyW(ctypes.c_void_p(_USER), _TYPE_KEY)
    _icon().unlink(missing_ok=True)
    _shortcut().unlink(missing_ok=True)
    _announce()


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/bayesgui.lnk")


def _icon() -> Path:
    return Path(os.environ["APPDATA"], "bayesgui/bayesgui.ico")


def _owner() -> str:
    """Return the type that our files' ending now stands for, if any."""
    try:
        return winreg.QueryValue(_USER, _SUFFIX_KEY)
    except FileNotFoundError:
        return ""


def _announce() -> None:
    ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)


def _write_shortcut(program: str, arguments: str) -> None:
    """Go through COM, since QFile.link can give a shortcut neither arguments nor an icon."""
    ole, link, file = ctypes.oledll.ole32, ctypes.c_void_p(), ctypes.c_void_p()
    _shortcut().parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as tidying:
        ole.CoInitialize(None)
        tidying.callback(ctypes.windll.ole32.CoUninitialize)
        ole.CoCreateInstance(
            _CLSID_SHELL_LINK, None, _CLSCTX_INPROC_SERVER, _IID_SHELL_LINK, ctypes.byref(link)
        )
        tidying.callback(_call, link, "Release")
        _call(link, "SetPath", program)
        _call(link, "SetArguments", arguments)
        _call(link, "SetDescription", launcher.SUMMARY)
        _call(link, "SetWorkingDirectory", str(Path.home()))
        _call(link, "SetIconLocation", str(_icon()), 0)
        _call(link, "QueryInterface", _IID_PERSIST_FILE, ctypes.byref(file))
        tidying.callback(_call, file, "Release")
        _call(file, "Save", str(_shortcut()), 1)


def _call(interface: ctypes.c_void_p, method: str, *arguments: object) -> None:
    """Call a COM method. A failure raises OSError."""
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    plain = {str: ctypes.c_wchar_p, int: ctypes.c_int}
    types = (plain.get(type(argument), ctypes.c_void_p) for argument in arguments)
    prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, ctypes.c_void_p, *types)
    prototype(table[_SLOTS[method]])(interface, *arguments)
