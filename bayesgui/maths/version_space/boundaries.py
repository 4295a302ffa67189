"""S, G, the members between them, and votes, for a version space of conjunctions of any size.

Every function but `conflict` needs examples that some hypothesis fits.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Ints
from bayesgui.maths.version_space.history import Examples
from bayesgui.maths.version_space.spaces import ANY, Conjunction
from bayesgui.maths.version_space.subsets import bits, evenest, remaining, subsets

_MOST_COMPARISONS = 30_000_000
_COMPARISONS_PER_ROUND = 30_000  # what even the smallest round costs


@dataclass(frozen=True)
class General:
    count: int
    members: list[Conjunction]  # as many as were asked for


def specific(examples: Examples) -> Conjunction:
    return _spelled(examples, examples.widenings[-1][1]) if examples.widenings else ()


def general(examples: Examples, most: int) -> General | None:
    """None where it is too large to find."""
    table = subsets(*_problem(examples)) if examples.widenings else None
    if table is None:
        return _specialised(examples, most)
    members = [_spelled(examples, mask) for mask in sorted(islice(table.minimal(), most))]
    return General(table.count_minimal(), members)


def lattice(examples: Examples) -> tuple[list[list[Conjunction]], list[tuple[int, int]]]:
    """A small version space with a positive, level by level from S; and the links between levels.

    A link numbers its ends through all the levels in order.
    """
    free, masks = _problem(examples)
    levels, links, places = [[free]], [], {free: 0}
    while levels[-1]:
        wider = [(mask, mask ^ 1 << bit) for mask in levels[-1] for bit in reversed(bits(mask))]
        wider = [(mask, child) for mask, child in wider if not np.any(masks & child == child)]
        levels.append(list(dict.fromkeys(child for _, child in wider)))
        places |= {child: len(places) + place for place, child in enumerate(levels[-1])}
        links += [(places[mask], places[child]) for mask, child in wider]
    return [[_spelled(examples, mask) for mask in level] for level in levels[:-1]], links


def yes_votes(examples: Examples, instance: tuple[int, ...]) -> int | None:
    """The members that cover an instance are the members among the subsets of its own values."""
    masks = examples.agreement(instance)
    free = int(np.bitwise_and.reduce(masks[examples.labels], initial=examples.everything))
    negatives = masks[~examples.labels]
    left = remaining(free, negatives)
    return int(left[-1]) if len(left) > len(negatives) else None


def best_query(examples: Examples) -> tuple[int, ...] | None:
    """An instance whose vote is the nearest to even; None where that is too hard to find."""
    if not examples.widenings:
        return None
    free, masks = _problem(examples)
    kept = evenest(free, masks)
    if kept is None:
        return None
    anchor = examples.instance(examples.widenings[0][0])
    return tuple(
        (code + ((free & ~kept) >> bit & 1)) % width
        for bit, (code, width) in enumerate(zip(anchor, examples.space.shape, strict=True))
    )


def first_mistake(examples: Examples, hypothesis: Conjunction) -> tuple[int | None, int]:
    """The first example that a hypothesis gets wrong, and how many it does."""
    covered = np.full(len(examples), bool(hypothesis))
    for codes, code in zip(examples.codes, hypothesis, strict=False):
        if code != ANY:
            covered &= codes == code
    wrong = np.flatnonzero(covered != examples.labels)
    return int(wrong[0]) if len(wrong) else None, len(wrong)


def conflict(examples: Examples) -> tuple[list[int], int]:
    """Positives, none of them spare, and a negative that whatever covers them also covers."""
    free, masks = _problem(examples)
    negative = int(np.flatnonzero(~examples.labels)[np.argmax(masks & free == free)])
    agreement = examples.agreement(examples.instance(negative))
    twins = np.flatnonzero((agreement == examples.everything) & examples.labels)
    if len(twins):
        return [int(twins[0])], negative
    needed = [positive for positive, _ in examples.widenings]
    for spare in needed[::-1]:
        rest = [positive for positive in needed if positive != spare]
        if (
            rest
            and first_mistake(
                examples.take(np.array([negative])), specific(examples.take(np.array(rest)))
            )[1]
        ):
            needed = rest
    return needed, negative


def _problem(examples: Examples) -> tuple[int, Ints]:
    """S's constraints, and the negatives' masks."""
    return examples.widenings[-1][1], examples.anchored[~examples.labels]


def _spelled(examples: Examples, mask: int) -> Conjunction:
    anchor = examples.instance(examples.widenings[0][0])
    return tuple(code if mask >> bit & 1 else ANY for bit, code in enumerate(anchor))


def _specialised(examples: Examples, most: int) -> General | None:
    """Candidate elimination: G is narrowed a negative at a time, by constraints that S allows."""
    shape = examples.space.shape
    attributes = np.repeat(np.arange(len(shape)), shape)
    values = np.concatenate([np.arange(width) for width in shape])
    if examples.widenings:
        allowed = np.array(specific(examples))[attributes] == values
        attributes, values = attributes[allowed], values[allowed]
    boundary, spent = np.full((1, len(shape)), ANY, np.int16), 0
    for instance in examples.codes.T[~examples.labels]:
        progress.check()
        wrong = ((boundary == ANY) | (boundary == instance)).all(axis=1)
        kept, parents = boundary[~wrong], boundary[wrong]
        spent += _COMPARISONS_PER_ROUND + len(parents) * len(values) * (len(kept) + len(shape))
        if spent > _MOST_COMPARISONS:
            return None
        parent, added = np.nonzero(
            (parents[:, attributes] == ANY) & (values != instance[attributes])
        )
        children = parents[parent]
        children[np.arange(len(added)), attributes[added]] = values[added]
        # A child is no longer minimal if it has every constraint of a member that was kept.
        owned, needed = (
            (members[:, attributes] == values).astype(np.float32) for members in (children, kept)
        )
        minimal = ~(owned @ needed.T == needed.sum(axis=1)).any(axis=1)
        boundary = np.concatenate([kept, children[minimal]])
    members = [tuple(member) for member in boundary[:most].tolist()]
    return General(len(boundary), members) if len(boundary) else General(1, [()])
