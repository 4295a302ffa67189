"""Version 3 has dates and derived columns, and EM's search keeps only each model's scores."""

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
