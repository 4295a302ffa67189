"""Reading tables, and the fitted models of documents."""

import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from bayesgui.api import frames
from bayesgui.api.estimator import Estimator, warn
from bayesgui.data import edits
from bayesgui.data.formulas.syntax import spelled
from bayesgui.data.options import Options
from bayesgui.data.reading import read_table
from bayesgui.data.table import Role, ShownKind
from bayesgui.documents import storage
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.notices import Notice


def read(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    header: bool | None = None,
    rows: tuple[int, int | None] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    quote: str | None = None,
    missing: Sequence[str] | None = None,
    dates: str | None = None,
    kinds: Mapping[str, ShownKind] | None = None,
    roles: Mapping[str, Role] | None = None,
    derive: str | Sequence[str] | Mapping[str, str] = (),
) -> pd.DataFrame:
    """Read a table as the window would, and return it as a DataFrame.

    Numbers are floats, categories are categoricals, dates are datetime64, and text is strings.
    The frame's `attrs` remember which columns are ids, counts and the label, so the estimators
    choose as the window does. What the reader skipped or doubted is issued as `NoticeWarning`s of
    kind "data".

    Parameters
    ----------
    path : a table in any format that the window opens.
    sheet : a workbook's sheet, by name or by number from 1.
    header : whether the first row holds names.
    rows : the first and last lines of the file to read, from 1; the last may be None.
    encoding, separator, decimal, quote : a name or the character, such as "semicolon" or ";".
    missing : the words that mean no value, in place of the usual ones.
    dates : "day-first" or "month-first", for such as 03/04/2024.
    kinds : by column, "number", "date", "category" or "text".
    roles : by column, "input", "label", "weight" or "ignored".
    derive : columns to add, as "size=log(body)", a list of those, or {"size": "log(body)"}. A model
        that is fitted on the frame works them out again on any table that it is applied to.

    Whatever is None is worked out from the file. A file that cannot be read is a ValueError.
    """
    options = Options(
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        quote=quote,
        rows=rows,
        header=header,
        sheet=None if sheet is None else str(sheet),
        missing=None if missing is None else tuple(missing),
        dates=dates,
        kinds=kinds or {},
        roles=roles or {},
    )
    if isinstance(derive, Mapping):
        derive = [f"{spelled(str(name))}={formula}" for name, formula in derive.items()]
    definitions = [derive] if isinstance(derive, str) else [str(each) for each in derive or ()]
    table = edits.with_definitions(read_table(Path(path), options.checked()), definitions)
    warn(Notice(note, "data") for note in table.notes)
    return frames.frame_of(table)


def load(path: str | os.PathLike[str], topic: str | None = None) -> Estimator[Any]:
    """Return the finished fit of a `.bayes` document as a fitted estimator.

    Parameters
    ----------
    path : a document saved from the window, or by a command's `--save`.
    topic : the tab, such as "em" or "naive-bayes"; by default, the one that it opens on.

    A tab with no fitted model, such as Bayes' rule, is a ValueError.
    """
    with ONE_BLAS_THREAD:
        result = storage.load(Path(path)).finished(topic)
    model = result.fitted()
    # Each learner's module has one of the same name here, which knows its estimator.
    face = import_module(type(model).__module__.replace(".learners.", ".api."))
    estimator: Estimator[Any] = face.loaded(model, result.notices)
    warn(notice for notice in estimator.notices_ if notice.warning)
    return estimator
