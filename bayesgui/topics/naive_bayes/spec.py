"""What the user has chosen on the Naive Bayes tab."""

from typing import Annotated, Literal

from msgspec import Meta

from bayesgui.learners.naive_bayes import LEAST_M, MOST_M, MOST_WEIGHT, SmoothingName, TextModel
from bayesgui.protocol.topic import Index, Seed, Spec

MOST_FOLDS = 100

ModeKey = Literal["regions", "explain", "evaluate"]
Weights = tuple[tuple[str, Annotated[float, Meta(ge=0, le=MOST_WEIGHT)]], ...]
Query = tuple[tuple[str, str], ...]


class NaiveSpec(Spec, frozen=True):
    """Step t of an explanation has multiplied in factor t; the step after the last normalises."""

    mode: ModeKey = "regions"
    smoothing: SmoothingName = "laplace"
    m: Annotated[float, Meta(ge=LEAST_M, le=MOST_M)] = 3.0
    text: TextModel = "multinomial"
    priors: Literal["data", "uniform", "typed"] = "data"
    weights: Weights = ()  # typed priors, by class name; a class not named keeps its share of rows
    # The prediction that is worked through: a row, or in its place cells typed by column key.
    row: Index = 0
    query: Query | None = None
    across: str = ""
    up: str = ""
    hold: bool = False  # columns that are not plotted take the row's values
    full: bool = False  # overlay the boundary that full covariances give
    folds: Annotated[int, Meta(ge=2, le=MOST_FOLDS)] = 10
    leave_one_out: bool = False
    grouped: bool = True  # rows that share an id are held out together
    seed: Seed = 0
