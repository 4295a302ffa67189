"""What the user has chosen on the Naive Bayes tab."""

from typing import Annotated, Literal

from msgspec import Meta

from bayesgui.evaluation.spec import EvaluatedSpec
from bayesgui.learners.naive_bayes import (
    LEAST_M,
    MOST_LEAST_COUNT,
    MOST_M,
    MOST_WEIGHT,
    Options,
    Priors,
    SmoothingName,
    TextModel,
)
from bayesgui.maths.naive_bayes.vocabulary import STOP_WORDS
from bayesgui.protocol.topic import Index

ModeKey = Literal["regions", "explain", "ranking", "evaluate"]
Weights = tuple[tuple[str, Annotated[float, Meta(ge=0, le=MOST_WEIGHT)]], ...]
Query = tuple[tuple[str, str], ...]


class NaiveSpec(EvaluatedSpec, frozen=True):
    """Step t of an explanation has multiplied in factor t; the step after the last normalises."""

    mode: ModeKey = "regions"
    smoothing: SmoothingName = "laplace"
    m: Annotated[float, Meta(ge=LEAST_M, le=MOST_M)] = 3.0
    text: TextModel = "multinomial"
    stop_words: bool = False  # leave out the English ones
    least_count: Annotated[int, Meta(ge=1, le=MOST_LEAST_COUNT)] = 1
    priors: Literal["data", "uniform", "typed"] = "data"
    weights: Weights = ()  # typed priors, by class name; a class not named keeps its share of rows
    # The prediction that is worked through: a row, or in its place cells typed by column key.
    row: Index = 0
    query: Query | None = None
    across: str = ""
    up: str = ""
    hold: bool = False  # columns that are not plotted take the row's values
    full: bool = False  # overlay the boundary that full covariances give

    @property
    def options(self) -> Options:
        priors: Priors = self.weights if self.priors == "typed" else self.priors
        stopped = STOP_WORDS if self.stop_words else frozenset()
        return Options(self.smoothing, self.m, self.text, priors, stopped, self.least_count)
