"""Cells from elsewhere, such as another file or a typed query, in a trained model's terms."""

import math
import re
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data.table import MISSING, Column, Table
from bayesgui.maths.naive_bayes.bags import bag
from bayesgui.maths.naive_bayes.features import Feature
from bayesgui.topics import inputs
from bayesgui.topics.naive_bayes.data import Data

_UNNAMED = re.compile(r"column \d+")


def unnamed(table: Table) -> bool:
    """Whether it was read without a header."""
    return all(_UNNAMED.fullmatch(column.name) for column in table.columns)


def counterparts(data: Data, other: Table) -> dict[str, Column]:
    """The other table's columns, by the keys of ours that they stand for."""
    ours = data.table.columns
    if unnamed(data.table) and unnamed(other) and len(other.columns) != len(ours):
        keys = [column.key for column in ours if column.key != data.label.key]  # numbers shift
        return (
            dict(zip(keys, other.columns, strict=True)) if len(keys) == len(other.columns) else {}
        )
    by_name = {c.name.casefold(): c for c in other.columns} | {c.name: c for c in other.columns}
    found = {
        column.key: by_name.get(column.name)
        or by_name.get(column.key)
        or by_name.get(column.name.casefold())
        for column in ours
    }
    return {key: column for key, column in found.items() if column}


def matched(ours: Column, feature: Feature, theirs: Column) -> Feature:
    """Their cells as values of our feature. What cannot be one is missing."""
    if feature.bags:
        texts = theirs.as_category
        return Feature(texts.values, bags=bag(texts.levels, feature.bags.vocabulary))
    if ours.kind != "number":
        return replace(feature, values=codes_in(ours, theirs))
    if theirs.kind != "number":
        values = np.array([*map(_number, theirs.levels), math.nan])[theirs.values]
        theirs = theirs.holding("number", values)
    if len(theirs.values):
        inputs.varies(theirs, slice(None))  # refuses what is too large to square
    return Feature(theirs.values)


def codes_in(ours: Column, theirs: Column) -> Ints:
    """Categories match by name; failing that, whatever their case, or as the same number."""
    theirs = theirs.as_category
    exact = {level: code for code, level in enumerate(ours.levels)}
    loose: dict[str, int] = {}
    if not exact.keys() >= set(theirs.levels):
        for level, code in exact.items():
            loose[_plain(level)] = MISSING if _plain(level) in loose else code
    codes = [
        exact[level] if level in exact else loose.get(_plain(level), MISSING)
        for level in theirs.levels
    ]
    found: Ints = np.array([*codes, MISSING], np.int32)[theirs.values]
    return found


def _plain(level: str) -> str:
    value = _number(level)
    return level.strip().casefold() if math.isnan(value) else words.exact(value)


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan
