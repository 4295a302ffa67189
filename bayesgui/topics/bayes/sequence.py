"""The observations to step through: typed, or taken from a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.caches import remembered
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import row_notices
from bayesgui.errors import InputError
from bayesgui.maths.bayes.discrete import cumulative_counts
from bayesgui.notices import Notice
from bayesgui.protocol.topic import Timeline
from bayesgui.topics.bayes.spec import BayesSpec, Notation

_REPEATED = re.compile(r"(.+?)\s*[*×]\s*(\d{1,9})")
_DENIAL = re.compile(r"^(?:not?\s+|¬\s*)")
_SHORTEST_RUN = 6  # written as H*6
_UNLISTED = "not one of the outcomes"


@dataclass(frozen=True, eq=False)
class Observations:
    codes: Ints  # (observations,), each below `outcomes`
    outcomes: int
    text: str = ""  # as they are typed; empty for a column
    notices: tuple[Notice, ...] = ()

    @cached_property
    def history(self) -> tuple[Ints, Ints]:
        return cumulative_counts(self.codes, self.outcomes)

    def described(self, names: Sequence[str]) -> str:
        """Give the observations as they were typed, or else how many there are of each."""
        totals = zip(names, self.history[1][-1].tolist(), strict=True)
        counted = (f"{words.clipped(name)} ({total:,})" for name, total in totals if total)
        return self.text or words.listed(counted, self.outcomes) or "none"

    def counts(self, step: int) -> Ints:
        """Count each outcome among the first `step` observations, as (outcomes,)."""
        steps, counts = self.history
        kept = np.searchsorted(steps, step, "right") - 1
        since = np.bincount(self.codes[steps[kept] : step], minlength=self.outcomes)
        total: Ints = counts[kept] + since
        return total


def timeline(spec: BayesSpec, length: int, noun: str, forward: str) -> Timeline:
    step = min(spec.step, length)
    caption = f"{noun.capitalize()} {step:,} of {length:,}" if step else "The prior"
    return Timeline(step, length, step == length, caption, forward)


def typed(spec: BayesSpec) -> tuple[int, ...]:
    return tuple(from_typed(spec).codes.tolist())


def with_typed(spec: BayesSpec, codes: Sequence[int]) -> BayesSpec:
    """Return the spec with these observations, all of them seen."""
    _check_length(spec, len(codes))
    return replace(spec, step=len(codes), **{spec.notation.field: tuple(codes)})


def appended(spec: BayesSpec, code: int) -> BayesSpec:
    return with_typed(spec, (*typed(spec), code))


def without(spec: BayesSpec, place: int = -1) -> BayesSpec:
    codes = list(typed(spec))
    if -len(codes) <= place < len(codes):
        del codes[place]
    return with_typed(spec, codes)


def as_text(spec: BayesSpec) -> str:
    return from_typed(spec).text


def with_text(spec: BayesSpec, text: str) -> BayesSpec:
    """Read "red, blue", "red blue", "fever, no cough", "HHT" or "H*70 T*30"."""
    known, codes = spec.notation.names, list[int]()
    for part in filter(None, map(str.strip, text.split(","))):
        pieces = [part] if _run(part, known) else re.sub(r"\s*([*×=])\s*", r"\1", part).split()
        for piece in pieces:
            runs = [_run(piece, known)]
            if not runs[0] and all(len(name) == 1 for name in known):
                runs = [_run(letter, known) for letter in re.findall(r".(?:[*×]\d+)?", piece)]
            for run in runs:
                if not run:
                    choices = words.listed(map(words.quoted, known))
                    raise InputError(f"{words.quoted(piece)} is none of the outcomes {choices}.")
                _check_length(spec, len(codes) + run[1])
                codes += [run[0]] * run[1]
    return with_typed(spec, codes)


def _run(text: str, known: Sequence[str]) -> tuple[int, int] | None:
    """Return the outcome that `text` names, and how many times."""
    repeated = _REPEATED.fullmatch(text)
    for name, count in [(text, 1), *([(repeated[1], int(repeated[2]))] if repeated else [])]:
        if name in known:
            return known.index(name), count
        loose, others = name.replace(words.MINUS, "-").casefold(), [k.casefold() for k in known]
        if loose in others:
            return others.index(loose), count
        # An outcome needs its test's name only if another test has it too.
        loose = re.sub(r"\s*=\s*", "=", loose)
        fits = [at for at, other in enumerate(others) if loose in (other, other.partition("=")[2])]
        if loose and len(fits) == 1:
            return fits[0], count
        # A yes-or-no feature goes by its name alone.
        feature = _DENIAL.sub("", loose)
        if (outcome := f"{feature}={'yes' if feature == loose else 'no'}") in others:
            return others.index(outcome), count
    return None


def _check_length(spec: BayesSpec, length: int) -> None:
    if length > spec.notation.most:
        raise InputError(spec.notation.limit)


def from_typed(spec: BayesSpec) -> Observations:
    return _from_typed(getattr(spec, spec.notation.field), spec.notation)


@remembered()
def _from_typed(codes: tuple[int, ...], notation: Notation) -> Observations:
    names = notation.names
    known, parts = [code for code in codes if code < len(names)], []
    for code, run in groupby(known):
        count = len(list(run))
        parts += [f"{names[code]}*{count}"] if count >= _SHORTEST_RUN else [names[code]] * count
    return Observations(np.array(known, np.intp), len(names), notation.separator.join(parts))


@remembered()
def from_column(dataset: Dataset, places: tuple[int, ...], outcomes: int) -> Observations:
    """Read the label. `places` has the outcome for each of its levels, or -1 if there is none."""
    codes = np.array(places, np.intp)[dataset.values(dataset.label)]
    notices = dataset.notices
    if -1 in places:
        unknown = np.zeros(dataset.table.rows, bool)
        unknown[dataset.rows[codes < 0]] = True
        codes, notices = codes[codes >= 0], (*notices, *row_notices(unknown, _UNLISTED))
    return Observations(codes, outcomes, notices=notices)
