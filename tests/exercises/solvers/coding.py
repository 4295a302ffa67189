"""Cross entropies and description lengths."""

import re
from math import comb, exp, log, log2, prod

from .page import Choice, Part, find, numbers, table


def _cost(chances):
    """The bits for outcomes that were given these probabilities."""
    together = prod(chances)
    return Part(-log2(together), nats=-log(together))


def bits(text):
    n, guess, k = numbers(r"each of # \D+ at #\. On # of them", text)

    def cost(p):
        return _cost([p] * int(k) + [1 - p] * int(n - k))

    cheapest = min((i / n for i in range(1, int(n))), key=lambda p: cost(p).answer)
    return [cost(guess), Part(cheapest), cost(cheapest)]


def logistic(text):
    slope, sign, intercept = find(r"z = ([\d.]*) ?x ([+-]) ([\d.]+)\$", text)

    def h(x):
        return 1 / (1 + exp(-(float(slope or 1) * float(x) + float(sign + intercept))))

    chances = [h(row["x"]) if row["outcome"] == "yes" else 1 - h(row["x"]) for row in table(text)]
    return [Part(h(numbers(r"\(a\) h\(#\)", text))), _cost(chances)]


def _leaves(text):
    """The counts of yes and of no, by the tests on the way to each leaf."""
    rows = [list(row.values()) for row in table(text)]
    return {tuple(path.split(" and ")): (int(yes), int(no)) for path, yes, no in rows}


def _tree(text, leaves):
    attributes = len(re.split(", | and ", find(r"attributes, which are ([^.]+)\.", text)))
    splits = {path[:depth] for path in leaves for depth in range(len(path))}
    nodes = len(splits) + len(leaves)
    return nodes + sum(log2(attributes - len(above)) for above in splits) + len(leaves)


def _errors(leaves, tree=0):
    n, k = sum(map(sum, leaves.values())), sum(map(min, leaves.values()))
    messages = (n + 1) * comb(n, k)
    return Part(tree + log2(messages), nats=tree + log(messages))


def two_trees(text):
    split = _leaves(text)
    single = {(): tuple(map(sum, zip(*split.values(), strict=True)))}
    one, other = (_errors(leaves, _tree(text, leaves)) for leaves in (single, split))
    return [one, other, Choice({"the single leaf": -one.answer, "the split": -other.answer})]


def tree_bits(text):
    leaves = _leaves(text)
    return [Part(_tree(text, leaves)), _errors(leaves)]
