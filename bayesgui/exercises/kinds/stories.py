"""Settings for problems about rows of categories."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from bayesgui.data.table import Table, categories
from bayesgui.datasets.selection import Selection
from bayesgui.exercises.drawing import Dice
from bayesgui.exercises.kinds.setting import printed
from bayesgui.writers.blocks import Rows

CLASSES = ("yes", "no")

Instance = tuple[str, ...]


class Example(NamedTuple):
    values: Instance
    label: str


class Story(Struct, frozen=True):
    opening: str
    label: str
    attributes: dict[str, tuple[str, ...]]

    @property
    def selection(self) -> Selection:
        return Selection(self.label, CLASSES[0], tuple(self.attributes))

    def narrowed(self, dice: Dice, count: int) -> "Story":
        """Return the story with only so many of its attributes."""
        kept = dice.sample(list(self.attributes), count)
        return Story(self.opening, self.label, {name: self.attributes[name] for name in kept})

    def instance(self, dice: Dice) -> Instance:
        return tuple(dice.choice(values) for values in self.attributes.values())

    def shows_every_value(self, examples: Sequence[Example]) -> bool:
        seen = zip(*(example.values for example in examples), strict=True)
        return [set(each) for each in seen] == [set(each) for each in self.attributes.values()]

    def described(self, instance: Instance) -> str:
        return ", ".join(map(" = ".join, zip(self.attributes, instance, strict=True)))

    def table(self, examples: Sequence[Example]) -> Table:
        inputs = [
            categories(name, [example.values[at] for example in examples], levels=values)
            for at, (name, values) in enumerate(self.attributes.items())
        ]
        labels = categories(self.label, [each.label for each in examples], "label", CLASSES)
        return Table("Exercise", (*inputs, labels))

    def listed(self, examples: Sequence[Example]) -> Rows:
        cells = zip(*((*each.values, each.label) for each in examples), strict=True)
        columns = zip((*self.attributes, self.label), cells, strict=True)
        return printed("The examples", ("example", range(1, len(examples) + 1)), *columns)


def _story(opening: str, label: str, **attributes: str) -> Story:
    return Story(opening, label, {name: tuple(each.split()) for name, each in attributes.items()})


STORIES = (
    _story(
        "A harbour records whether its ferry sails.",
        "Sails",
        Sky="clear cloudy foggy",
        Wind="light strong",
        Tide="high low",
        Season="summer winter",
        Swell="gentle heavy",
    ),
    _story(
        "A shop records whether a bicycle sells within a week.",
        "Sells",
        Frame="steel alloy carbon",
        Colour="red black",
        Gearing="low high",
        Price="cheap dear",
        Brake="disc rim",
    ),
    _story(
        "A nursery records whether a cutting takes root.",
        "Roots",
        Soil="clay loam sand",
        Light="sun shade",
        Water="daily weekly",
        Pot="deep shallow",
        Stem="green woody",
    ),
    _story(
        "A library records whether a book is borrowed in its first month.",
        "Borrowed",
        Genre="crime travel poetry",
        Cover="hard soft",
        Length="long short",
        Shelf="front back",
        Print="large small",
    ),
    _story(
        "A birdwatcher records whether an owl is heard.",
        "Heard",
        Place="wood field marsh",
        Moon="full new",
        Air="still breezy",
        Hour="dusk midnight",
        Ground="dry wet",
    ),
    _story(
        "A bakery records whether a loaf rises well.",
        "Rises",
        Flour="white rye spelt",
        Yeast="fresh dried",
        Kitchen="warm cool",
        Kneading="brief thorough",
        Tin="round square",
    ),
)
