"""The one door to bundled files."""

import sys
from pathlib import Path

FROZEN: bool = getattr(sys, "frozen", False)  # whether this is the self-contained bundle

_PACKAGE = Path(__file__).parent
_INSTALLED = _PACKAGE / "_resources"
_ROOT = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "resources"


def resource(name: str) -> Path:
    return _ROOT / name
