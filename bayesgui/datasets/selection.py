"""What the user has chosen from a table, and what a model can take."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from bayesgui.data.table import Kind

MOST_CLASSES = 1000


class Selection(Struct, frozen=True, forbid_unknown_fields=True):
    """Columns by their keys. What is empty or None follows the table."""

    label: str = ""  # the column to predict: classes, or a regression's y
    positive: str = ""  # the class that counts as yes
    inputs: tuple[str, ...] | None = None
    # Numeric inputs that are read as categories, or kept as numbers, whatever their values.
    kinds: tuple[tuple[str, Literal["number", "category"]], ...] = ()


@dataclass(frozen=True)
class Needs:
    """What a model can take. `name` begins a sentence: "Naive Bayes needs…"."""

    name: str
    # With "positive", one class is set against the rest.
    label: Literal["classes", "positive", "number"] | None = None
    inputs: tuple[Kind, ...] = ()
    groups: bool = False  # the table's label of classes is an input like any other
    single: bool = False  # it takes one input
    preferred: Kind | None = None  # by default inputs are of this kind, if the table has any
    least_classes: int = 2
    most_classes: int = MOST_CLASSES
    most_levels: int | None = None  # of a category as an input
    categories_up_to: int = 0  # numbers with no more values than this are read as categories
    lone_numbers: bool = False  # but a number that is the only input stays one
    offers_categories: bool = False  # for other small whole numbers, in one click
    holes: bool = False  # it can use a row that lacks some inputs, in a second table too
    constants: tuple[Kind, ...] = ()  # the kinds of input that it keeps though they have one value
    declared: bool = False  # it knows an input's declared values, though no row has them
    unlabelled: bool = False  # it can use a row that has no label
    empty: bool = False  # it has an answer for no rows at all
