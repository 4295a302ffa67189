"""What every topic is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.errors import InputError

END = 1_000_000_000  # a step past any run's last; solving stops at the real end
Index = Annotated[int, msgspec.Meta(ge=0, le=END)]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**32 - 1)]

NO_TABLE = Table("No table", ())


class Spec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Everything the user chose. Documents store it, so every field needs a lasting default."""

    table: str = ""  # the table's key in the document; empty where the topic needs none
    step: Index = 0
    preset: str = ""  # the title of the "Try this" it grew from


S = TypeVar("S", bound=Spec)


@dataclass(frozen=True)
class Notice:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Working:
    """What just happened, in words and with the current numbers."""

    title: str
    text: str
    # LaTeX, in parts between which a line may break. Users' text never goes in.
    formula: tuple[str, ...] = ()


@dataclass(frozen=True)
class Timeline:
    step: int  # the spec's, unless the run ends sooner
    last: int  # how far the slider reaches
    finished: bool
    caption: str
    forward: str = "Step"  # the primary button's label


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Generic[S]):
    spec: S
    working: Working
    notices: tuple[Notice, ...] = ()
    timeline: Timeline | None = None


AnyResult = Result[Any]
R = TypeVar("R", bound=AnyResult)


@dataclass(frozen=True)
class Preset(Generic[S]):
    title: str
    hint: str  # what to do, and what to watch for
    spec: S

    def applied(self) -> S:
        return replace(self.spec, preset=self.title)


@dataclass(frozen=True)
class Sheet(Generic[R]):
    """A table that a result can be exported as."""

    name: str
    make: Callable[[R, Table], Table]
    when: Callable[[R], bool] = lambda _: True


@dataclass(frozen=True)
class Topic(Generic[S, R]):
    opening: S
    # Pure. Raises `InputError` with a sentence where there is no answer.
    solve: Callable[[S, Table], R]
    # The spec made to fit a table that it has just been pointed at. Quick, and never raises.
    on_table_chosen: Callable[[S, Table], S]
    presets: Sequence[Preset[S]]
    go_to: Callable[[S, int], S] = lambda spec, step: replace(spec, step=step)
    # The spec with what must not be drawn afresh from an edited table, which it takes from the
    # result if that is on show. It runs on the GUI thread, and so is given no table to fit.
    before_table_edit: Callable[[S, R | None], S] = lambda spec, _: spec
    # False in a mode that keeps its table only for the user's return.
    uses_table: Callable[[S], bool] = lambda _: True
    sheets: Sequence[Sheet[R]] = ()
    # Another table, with the fitted model's predictions beside it; the user is told its notes.
    apply: Callable[[R, Table], Table] | None = None

    def pointed_at(self, spec: S, key: str, table: Table) -> S:
        return self.on_table_chosen(replace(spec, table=key, step=0, preset=""), table)

    def at_end(self, spec: S, table: Table) -> S:
        timeline = self.solve(self.go_to(spec, END), table).timeline
        return self.go_to(spec, timeline.step) if timeline else spec

    def finished(self, spec: S, table: Table) -> R:
        """Solve at the end of the spec's run: the fit that leaves the app."""
        return self.solve(self.go_to(spec, END), table)


AnyTopic = Topic[Any, Any]


def checked(spec: S) -> S:
    """The spec as a document would give it back, so that what is accepted can be reopened."""
    try:
        stored = msgspec.json.encode(spec, enc_hook=lambda array: array.tolist())
        return msgspec.json.decode(stored, type=type(spec))
    except msgspec.ValidationError as error:
        raise InputError(f"That value is out of range ({error}).") from None
