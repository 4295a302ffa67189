"""Bringing the manifest of an earlier format up to date, as plain data, a version at a time.

`from_N.migrate` turns version N into N + 1. It uses no spec and no default of the present, so
what it does never changes once it is released.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from numpy.typing import NDArray

VERSION = 5

Plain = dict[str, Any]
ReadMember = Callable[[str, str], NDArray[Any]]  # by name and type, for what depends on the cells


def migrate(manifest: Plain, read: ReadMember) -> Plain:
    for version in range(manifest["version"], VERSION):
        import_module(f"{__name__}.from_{version}").migrate(manifest, read)
        manifest["version"] = version + 1
    return manifest
