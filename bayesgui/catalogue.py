"""The list of topics, in the lecture's order. Each is imported when first needed."""

from functools import cache
from importlib import import_module
from threading import RLock
from types import ModuleType

from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import AnyTopic

TITLES = {
    "bayes": "Bayes' rule",
    "version-space": "Version space",
    "least-squares": "Least squares",
    "cross-entropy": "Cross entropy",
    "mdl": "MDL",
    "bayes-optimal": "Bayes optimal",
    "naive-bayes": "Naive Bayes",
    "em": "EM mixture",
}
# Python locks a module before its package, and a topic's package imports its modules. Two threads
# that enter one topic by different modules would each get the other's half made.
_IMPORTING = RLock()


@cache
def module(package: str, name: str) -> ModuleType:
    """A topic's module in one of the layers, such as `topics` or `views.tabs`."""
    with _IMPORTING:
        return import_module(f"bayesgui.{package}.{name.replace('-', '_')}")


def topic(name: str) -> AnyTopic:
    found: AnyTopic = module("topics", name).TOPIC
    return found


def lecture() -> tuple[Scene, ...]:
    """The built-in lesson: every topic's scenes, in the lecture's order."""
    modules = (module("topics", f"{name}.scenes") for name in TITLES)
    return tuple(scene for each in modules for scene in each.SCENES)
