"""bayesgui version-space TABLE"""

from argparse import ArgumentParser, Namespace
from typing import Any

from bayesgui.cli import common, fitting
from bayesgui.learners.concept import MOST_NOISE, NEEDS
from bayesgui.protocol.topic import END
from bayesgui.topics.version_space import conjunctions, edits
from bayesgui.topics.version_space.conjunctions import MOST_EXPORTED, ConjunctionResult
from bayesgui.topics.version_space.spec import VersionSpaceSpec


def add_arguments(parser: ArgumentParser) -> None:
    fitting.add_arguments(parser, NEEDS)
    add = parser.add_argument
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
    add(
        "--other-values",
        action="store_true",
        help="let each attribute that shows only one value take another",
    )
    add("--query", metavar="A,B", help="a new instance to classify: a value for each attribute")


def run(arguments: Namespace) -> None:
    table, selection = fitting.read(arguments, NEEDS)
    for declaration in arguments.declare:
        table = edits.declared(table, declaration)
    spec = VersionSpaceSpec(
        data=selection, step=END, noise=arguments.noise, other_values=arguments.other_values
    )
    with common.showing_progress():
        if arguments.query is not None:
            spec = edits.with_typed_query(spec, table, arguments.query)
        result = conjunctions.solve(spec, table)
        data = _data(result) if arguments.json else {}
    fitting.finish(arguments, "version-space", result, data)


def _data(result: ConjunctionResult) -> dict[str, Any]:
    in_full, specific = result.attributes.in_full, result.whole_specific()
    general, rows = result.whole_general(), result.dataset.rows
    data: dict[str, Any] = {
        "columns": [attribute.name for attribute in result.attributes.inputs],
        "hypotheses": result.examples.space.count,
        "sizes": result.sizes.each(result.step)[1:],
        "specific": specific and [in_full(member, specific=True) for member in specific],
        "general": None if general is None else list(map(in_full, general)),
        "conflict": sorted(int(rows[example]) + 1 for example in result.boundaries.conflict),
    }
    if mistakes := result.mistakes:
        data |= {
            "map": list(map(in_full, result.map_hypotheses(MOST_EXPORTED))),
            "map_mistakes": mistakes.fewest,
            "map_posterior": mistakes.highest,
            "log_evidence": mistakes.log_evidence,
        }
    if result.spec.query:
        data |= {"yes_votes": result.vote.yes, "probability": result.vote.probability}
    return data
