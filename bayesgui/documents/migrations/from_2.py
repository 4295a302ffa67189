"""Version 3 has dates and derived columns, and EM's search keeps only each model's scores."""

from bayesgui.documents.migrations import Plain, ReadMember


def migrate(manifest: Plain, read: ReadMember) -> None:
    for column in manifest["columns"]:
        column.update(dated=False, formula="")
    specs = [*manifest["specs"].items(), *((s["topic"], s["spec"]) for s in manifest["scenes"])]
    for topic, spec in specs:
        if topic == "em":
            _em(spec)


def _em(spec: Plain) -> None:
    if sweep := spec["sweep"]:
        sweep.update(noise=False, most_k=spec["most_k"], rounds=None)
        sweep["candidates"] = [
            {key: candidate[key] for key in ("k", "covariance", "bic", "collapsed", "finished")}
            for candidate in sweep["candidates"]
            if candidate["bic"] is not None
        ]
