"""The report on a mixture of Gaussians."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.learners.mixture import measured
from bayesgui.maths.em.families import PLAIN
from bayesgui.protocol.report import Fact, Listing, Report, out_of
from bayesgui.topics.em import components, method, ranking, tables
from bayesgui.topics.em.spec import COVARIANCES, STARTS

if TYPE_CHECKING:
    from bayesgui.topics.em.fit_result import FitResult

_QUESTIONS = {
    "pairs": "Which columns tell the groups apart?",
    "profiles": "How do the groups differ?",
    "categories": "Which kinds of row give these answers?",
    "words": "What are the texts about?",
}


def describe(result: "FitResult") -> Report:
    run, question = result.run, _QUESTIONS.get(result.show, "Which group did each point come from?")
    return Report(
        "Do the unlabelled rows help?" if result.labels else question,
        [*_givens(result), *result.run_givens()],
        [*result.run_answers(), *_answers(result)],
        list(_listings(result)),
        partial(method.method, run.mixture, result.data.gaps is not None, bool(run.leapt)),
    )


def _givens(result: "FitResult") -> Iterator[Fact]:
    spec, family = result.spec, result.run.mixture.family
    seed = Fact("Seed", str(spec.seed), incidental=True)
    if result.labels:
        yield Fact("Labels shown", *out_of(int(result.labels.shown.sum()), result.data.rows))
        yield from (Fact("Start", "naive Bayes on those"), seed)
        return
    yield Fact("Components", spec.k)
    if result.data.columns:
        plain = COVARIANCES[family.name].lower()
        yield Fact("Covariance", plain if family.name in PLAIN else method.described(family))
        model = family.volume if result.data.columns == 1 else family.model
        yield Fact("Model in mclust", model, incidental=True)
    if family.noise:
        yield Fact("Noise", "uniform over the columns' ranges")
    if result.start is spec.placement:
        yield Fact("Start", STARTS[spec.start].lower())
    else:
        yield from (Fact("Start", STARTS[spec.drawn_by].lower()), seed)
    if locked := components.locked(result.run.mixture):
        yield Fact("Locked", locked)
    if spec.known_sigma is not None and result.data.columns:
        yield Fact("Known σ", spec.known_sigma)


def _answers(result: "FitResult") -> Iterator[Fact]:
    if result.labels:
        for name, right in result.right.items():
            yield Fact(f"Right by {name}", *out_of(right, len(result.labels.withheld)))
    else:
        yield from _scores(result)
    if found := result.cross_table:
        yield Fact("Checked against", found.column.name)
        yield Fact("Adjusted Rand index", found.rand, words.number(found.rand, 3))


def _scores(result: "FitResult") -> Iterator[Fact]:
    mixture, bic, icl = result.run.mixture, result.model.bic, result.icl
    yield Fact("Free parameters", mixture.free_parameters)
    yield Fact("BIC", bic, words.fixed(bic, 2))
    if result.certainty and icl is not None:
        entropy, k = result.certainty.entropy, result.spec.k
        yield Fact("ICL", icl, words.fixed(icl, 2))
        if not math.isnan(entropy):
            yield Fact("Entropy", entropy, f"{words.fixed(entropy, 3)} (1 is a clean separation)")
        sizes = [f"{size:,}" for size in result.certainty.sizes]
        noise = "".join(f", with {size} in the noise" for size in sizes[k:])
        yield Fact("Class sizes", words.listed(sizes[:k], k) + noise)


def _listings(result: "FitResult") -> Iterator[Listing]:
    dataset, data, mixture = result.dataset, result.data, result.run.mixture
    inputs, names = measured(dataset.inputs), result.names
    yield Listing("memberships", partial(_memberships, result), None, exported=True)
    yield Listing("parameters", partial(tables.parameters, dataset, mixture), None, exported=True)
    if names.columns:
        every = np.concatenate([names.seen("category"), names.seen("text")])
        yield Listing(
            "profiles", partial(tables.profiles, names, mixture, every), None, exported=True
        )
    if data.gaps is not None:
        filled = partial(tables.filled, dataset, data, mixture)
        yield Listing("filled-in table", filled, None, exported=True)
    yield from tables.estimates(inputs, names, result.run.start, "starting", "problem")
    if result.has_new_parameters:
        yield from tables.estimates(inputs, names, mixture, "new", "step")
    elif result.step:
        digits = dict.fromkeys(components.names(mixture), words.number)
        e_step = partial(tables.e_step, dataset, data, mixture)
        yield Listing("responsibilities", e_step, "step", formats=digits)
    yield from tables.estimates(inputs, names, mixture, "fitted", "answer")
    if len(names.seen("text")):
        yield Listing("telling words", partial(tables.telling_words, names, mixture))
        yield Listing(
            "typical documents", partial(tables.typical_documents, dataset, names, mixture)
        )
    yield from ranking.listings(result.comparison, dataset.table.name, result.spec.noise, data)
    if found := result.cross_table:
        yield Listing("rows by label and component", partial(tables.cross_table, found, mixture))
    if worst := result.unlikely:
        yield Listing("least likely rows", partial(tables.unlikely, dataset, data, mixture, worst))


def _memberships(result: "FitResult") -> Table:
    table, model = result.dataset.table, result.model
    found = model.memberships(result.data, result.dataset.rows, table.rows)
    return found.beside(table, model.schema, "memberships")
