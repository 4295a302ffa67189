"""What the user has chosen on the Naive Bayes tab."""

from typing import Annotated, Literal

from msgspec import Meta

from bayesgui.protocol.topic import Index, Seed, Spec

MOST_FOLDS = 100
LEAST_M, MOST_M = 1e-9, 1e9

ModeKey = Literal["regions", "explain", "evaluate"]
SmoothingName = Literal["none", "laplace", "weka", "m"]
Weights = tuple[tuple[str, Annotated[float, Meta(ge=0, le=1e12)]], ...]
Query = tuple[tuple[str, str], ...]


class NaiveSpec(Spec, frozen=True):
    """Step t of an explanation has multiplied in factor t; the step after the last normalises."""

    mode: ModeKey = "regions"
    smoothing: SmoothingName = "laplace"
    m: Annotated[float, Meta(ge=LEAST_M, le=MOST_M)] = 3.0
    text: Literal["multinomial", "bernoulli"] = "multinomial"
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
    seed: Seed = 0
