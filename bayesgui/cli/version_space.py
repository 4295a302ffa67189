"""bayesgui version-space TABLE --label COL --positive VALUE"""

from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.table import Column
from bayesgui.errors import InputError
from bayesgui.protocol.topic import END
from bayesgui.topics.version_space import conjunctions, edits
from bayesgui.topics.version_space.conjunctions import MOST_GENERAL, ConjunctionResult
from bayesgui.topics.version_space.learned import count
from bayesgui.topics.version_space.spec import MOST_NOISE, VersionSpaceSpec

_MOST_LINES = 20


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)
    add = parser.add_argument
    add("--label", required=True, metavar="COL")
    add("--positive", required=True, metavar="VALUE", help="the label of the positive examples")
    add("--columns", metavar="A,B", help="by default, every usable one")
    add(
        "--noise",
        type=common.bounded(0, MOST_NOISE, whole=False),
        default=0.0,
        metavar="P",
        help="the probability that a label is wrong (%(default)s)",
    )
    add(
        "--declare",
        action="append",
        default=[],
        metavar="COL=A,B",
        help="values that an attribute can take, though no row has them",
    )
    add("--query", metavar="A,B", help="a new instance to classify: a value for each attribute")


def run(arguments: Namespace) -> None:
    table = common.read(arguments)
    for declaration in arguments.declare:
        table = edits.declared(table, declaration)
    label = table.find(arguments.label)
    spec = VersionSpaceSpec(
        step=END,
        label=label.key,
        positive=_level(label, arguments.positive),
        columns=common.column_keys(table, arguments.columns),
        noise=arguments.noise,
    )
    with common.showing_progress():
        if arguments.query is not None:
            spec = edits.with_typed_query(spec, table, arguments.query)
        result = conjunctions.solve(spec, table)
        data = _data(result)
    if arguments.query is not None:
        data |= {"yes_votes": result.vote.yes, "probability": result.vote.share}
    common.finish(arguments, "version-space", table, result, data, _report(result, data))


def _level(label: Column, value: str) -> str:
    levels = label.as_category.levels
    if label.kind == "number" and levels:
        value = words.exact(words.parse_number(value))
    if value not in levels:
        known = words.listed(map(words.quoted, levels[:9]), 8, len(levels)) or "all missing"
        raise InputError(
            f"{words.quoted(label.name)} has no value {words.quoted(value)}; they are {known}."
        )
    return value


def _data(result: ConjunctionResult) -> dict[str, Any]:
    problem, specific, mistakes = result.problem, result.standing.specific, result.mistakes
    general = conjunctions.whole_general(result)
    data = {
        "columns": [attribute.column.name for attribute in problem.inputs],
        "hypotheses": problem.space.count,
        "sizes": result.sizes.each(result.step)[1:],
        "specific": [] if specific is None else [problem.in_full(specific, specific=True)],
        "general": None if general is None else list(map(problem.in_full, general)),
        "conflict": sorted(int(problem.rows[example]) + 1 for example in result.standing.conflict),
    }
    if mistakes:
        best = np.flatnonzero(mistakes.each == mistakes.fewest)[:MOST_GENERAL].tolist()
        data |= {
            "map": [problem.in_full(problem.space.hypothesis(index)) for index in best],
            "map_mistakes": mistakes.fewest,
            "map_posterior": mistakes.highest,
            "log_evidence": mistakes.log_evidence,
        }
    return data


def _report(result: ConjunctionResult, data: dict[str, Any]) -> str:
    sizes, names = result.sizes, [words.clipped(name, 20) for name in data["columns"]]
    changes = [
        [f"row {result.problem.row_name(step - 1)}" if step else "the start", count(size)]
        for step, size in zip(sizes.steps, sizes.sizes, strict=True)
    ]
    if len(changes) > _MOST_LINES:
        changes[_MOST_LINES - 2 : -1] = [["...", ""]]
    parts = [common.aligned([["after", "hypotheses left"], *changes])]
    rows = [["", *names]]
    for key, name in (("specific", "S"), ("general", "G"), ("map", "MAP")):
        members = data.get(key) or []
        rows += [[name, *map(words.clipped, member)] for member in members[:_MOST_LINES]]
        if len(members) > _MOST_LINES:
            parts.append(f"{name} has {len(members):,} members; --json lists them all.")
    if data["general"] is None:
        parts.append("G is too large to list.")
    if len(rows) > 1:
        parts.append(common.aligned(rows, left=len(rows[0])))
    parts.append(f"{result.working.title}. {result.working.text}")
    if "probability" in data:
        parts.append(f"The new instance: {result.vote.summary}. {result.vote.detail}.")
    return "\n\n".join(parts)
