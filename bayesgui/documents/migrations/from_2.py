"""Version 3 has dates and derived columns, and EM's search keeps only each model's scores."""

import re

import numpy as np

from bayesgui.documents.migrations import Plain, ReadMember


def migrate(manifest: Plain, read: ReadMember) -> None:
    for column in manifest["columns"]:
        column.update(dated=False, formula="")
    specs = [*manifest["specs"].items(), *((s["topic"], s["spec"]) for s in manifest["scenes"])]
    for topic, spec in specs:
        if topic == "cross-entropy":
            spec["pooled"] = True  # there was no softmax
        if topic == "em":
            _em(spec)
        if topic == "naive-bayes":
            _naive_bayes(spec)
    for scene in manifest["scenes"]:
        _scene(scene)
    for spec, table in _em_specs(manifest):
        _keep_measurements(spec, [manifest["columns"][i] for i in table["columns"]], read)


def _scene(scene: Plain) -> None:
    """A note had only two parts, so the lines that now mark more of them are escaped."""
    first, *rest = re.split(r"(?m)(^ *---+ *$)", scene["note"], maxsplit=1)
    answer = [rest[0], re.sub(r"(?m)^ *---+ *$", "***", rest[1])] if rest else []
    marks = r"(?m)^( *)(\+\+\+|---+ *step +\d+) *$"
    scene["note"] = re.sub(marks, r"\1\\\2", "".join([first, *answer]))
    if scene["asking"] == "covered":
        scene["asking"] = "data"


def _em_specs(manifest: Plain) -> list[tuple[Plain, Plain]]:
    """Return EM's specs that have a table, each with that table."""
    found = [
        (scene["spec"], scene["table"]) for scene in manifest["scenes"] if scene["topic"] == "em"
    ]
    found += [(manifest["specs"]["em"], "")] if "em" in manifest["specs"] else []
    return [
        (spec, manifest["tables"][key or spec["table"]]) for spec, key in found if spec["table"]
    ]


def _keep_measurements(spec: Plain, columns: list[Plain], read: ReadMember) -> None:
    """EM fitted only numbers, and took those with two values for measurements."""
    numeric = [column for column in columns if column["kind"] == "number"]
    values = (read(column["values"], "<f8") for column in numeric)
    few = [len(np.unique(each[~np.isnan(each)])) <= 2 for each in values]
    data, keys = spec["data"], [column["key"] for column in numeric]
    data["kinds"] = [[key, "number"] for key, is_few in zip(keys, few, strict=True) if is_few]
    if data.get("inputs") is not None:
        data["inputs"] = [key for key in data["inputs"] if key in keys]


def _em(spec: Plain) -> None:
    if sweep := spec["sweep"]:
        sweep.update(noise=False, most_k=spec["most_k"], rounds=None)
        sweep["candidates"] = [
            {key: candidate[key] for key in ("k", "covariance", "bic", "collapsed", "finished")}
            for candidate in sweep["candidates"]
            if candidate["bic"] is not None
        ]


def _naive_bayes(spec: Plain) -> None:
    spec["testing"] = {
        "method": "leave-one-out" if spec.pop("leave_one_out") else "folds",
        "folds": spec.pop("folds"),
        "seed": spec.pop("seed"),
        "group": None if spec.pop("grouped") else "",
    }
