"""See Bayesian learning happen.

As a library: `read`, `load`, and the estimators `Mixture`, `NaiveBayes`, `LeastSquares`, `Logistic`
and `MdlTree`. Importing it loads nothing else, and changes nothing in the process.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.5.0"

if TYPE_CHECKING:
    from bayesgui.api.loading import load, read
    from bayesgui.api.logistic import Logistic
    from bayesgui.api.mixture import Mixture
    from bayesgui.api.naive_bayes import NaiveBayes
    from bayesgui.api.polynomial import LeastSquares
    from bayesgui.api.tree import MdlTree
    from bayesgui.errors import NoticeWarning

__all__ = [
    "LeastSquares",
    "Logistic",
    "MdlTree",
    "Mixture",
    "NaiveBayes",
    "NoticeWarning",
    "load",
    "read",
]

_HOMES = {
    "LeastSquares": "api.polynomial",
    "Logistic": "api.logistic",
    "MdlTree": "api.tree",
    "Mixture": "api.mixture",
    "NaiveBayes": "api.naive_bayes",
    "NoticeWarning": "errors",
    "load": "api.loading",
    "read": "api.loading",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'bayesgui' has no attribute {name!r}")
        return getattr(import_module(f"bayesgui.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
