"""The fourteen families of covariance, after Celeux and Govaert (1995), with mclust's names.

A covariance is a volume, a shape and an orientation. A name has a letter for each: E where the
components have it equal, V where it varies, and I for a sphere's shape or the columns' own axes.
"""

from dataclasses import dataclass, replace
from typing import Literal, get_args

FamilyName = Literal[
    "full", "tied", "diag", "spherical",
    "EII", "EEI", "VEI", "EVI", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV",
]  # fmt: skip
PLAIN: dict[FamilyName, str] = {"full": "VVV", "tied": "EEE", "diag": "VVI", "spherical": "VII"}


@dataclass(frozen=True)
class Locks:
    """What the M step leaves as it is."""

    weights: bool = False
    means: bool = False
    covariances: bool = False


@dataclass(frozen=True)
class Family:
    name: FamilyName
    volume: str
    shape: str
    orientation: str
    locks: Locks = Locks()
    noise: bool = False  # a uniform component takes the rows that fit no other

    def __hash__(self) -> int:
        return hash(self.name)  # a search looks families up by the thousand

    @property
    def model(self) -> str:
        """Return mclust's name."""
        return self.volume + self.shape + self.orientation

    @property
    def tilted(self) -> bool:
        return self.orientation != "I"

    @property
    def spherical(self) -> bool:
        return self.shape == "I"

    @property
    def shared(self) -> bool:
        """Say whether all components have one covariance."""
        return "V" not in self.model

    @property
    def unitless(self) -> bool:
        """Say whether a change of one column's unit leaves the fit as it is."""
        return not self.spherical and self.orientation in ("I", self.shape)

    @property
    def iterative(self) -> bool:
        """Say whether its M step has no closed form."""
        return self.model.startswith("VE") or self.model.endswith("VE")

    def includes(self, other: "Family") -> bool:
        """Say whether it can take every shape that the `other` can."""
        pairs = zip(self.model, other.model, strict=True)
        return all("IEV".index(ours) >= "IEV".index(theirs) for ours, theirs in pairs)

    def parameters(self, k: int, d: int) -> int:
        """Return how many are free in k components of d columns.

        Noise adds its weight and, as in mclust, its volume.
        """
        times, locks = {"I": 0, "E": 1, "V": k}, self.locks
        covariances = (
            times[self.volume]
            + times[self.shape] * (d - 1)
            + times[self.orientation] * (d * (d - 1) // 2)
        )
        return (
            (0 if locks.weights else k - 1 + self.noise)
            + (0 if locks.means else k * d)
            + (0 if locks.covariances else covariances)
            + self.noise
        )

    def rows_needed(self, d: int) -> int:
        """Return the fewest rows on which a component in d columns is not flat."""
        if self.shared or self.locks.covariances or not d:
            return 1
        return d + 1 if self.orientation == "V" else 2

    def rows_to_win(self, d: int, rows: float) -> int:
        """Return the fewest rows that a component may have in the winner of a search.

        A covariance of its own takes d + 2, unless the table is too wide for two such components.
        """
        least = self.rows_needed(d)
        if least == 1:
            return least
        return d + 2 if rows >= 2 * (d + 2) else least + 1

    def within(self, d: int) -> "Family":
        """Return the family as it applies to d measurements. With none, it has only weights."""
        return self if d else replace(FAMILIES["diag"], locks=Locks(weights=self.locks.weights))

    def simplest(self, k: int, d: int) -> "Family":
        """Return the first family that is the same model as this for k components in d columns."""
        if not d:
            return FAMILIES["diag"]
        if d == 1:
            return FAMILIES["full" if k == 1 or self.volume == "V" else "tied"]
        if k == 1:
            return FAMILIES["full" if self.tilted else "spherical" if self.spherical else "diag"]
        return FAMILIES[self.name]


FAMILIES: dict[FamilyName, Family] = {
    name: Family(name, *PLAIN.get(name, name)) for name in get_args(FamilyName)
}
# What a family may be called on the command line and in Python.
SPELLINGS: dict[str, FamilyName] = {
    spelling: name for name, family in FAMILIES.items() for spelling in (name, family.model)
}
