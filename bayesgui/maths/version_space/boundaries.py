"""S, G, the members between them, and votes, for a version space of conjunctions of any size.

Every function but `conflict` needs examples that some hypothesis fits.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.spaces import ANY, Conjunction
from bayesgui.maths.version_space.subsets import bits, evenest, remaining, subsets

_MOST_COMPARISONS = 30_000_000
_COMPARISONS_PER_ROUND = 30_000  # what even the smallest round costs


@dataclass(frozen=True)
class General:
    count: int
    members: list[Conjunction]  # as many as were asked for


def specific(examples: TrainingSet) -> Conjunction:
    return (
        _conjunction(examples, examples.generalisations[-1][1]) if examples.generalisations else ()
    )


def general(examples: TrainingSet, most: int) -> General | None:
    """Return G with up to `most` of its members, or None where it is too large to find."""
    table = subsets(*_masks(examples)) if examples.generalisations else None
    if table is None:
        return _specialised(examples, most)
    members = [_conjunction(examples, mask) for mask in sorted(islice(table.minimal(), most))]
    return General(table.count_minimal(), members)


def lattice(examples: TrainingSet) -> tuple[list[list[Conjunction]], list[tuple[int, int]]]:
    """Return the members level by level from S, and the links between the levels.

    The version space must be small, and have a positive example. A link numbers its ends through
    all the levels in order.
    """
    free, masks = _masks(examples)
    levels, links, places = [[free]], [], {free: 0}
    while levels[-1]:
        wider = [(mask, mask ^ 1 << bit) for mask in levels[-1] for bit in reversed(bits(mask))]
        wider = [(mask, child) for mask, child in wider if not np.any(masks & child == child)]
        levels.append(list(dict.fromkeys(child for _, child in wider)))
        places |= {child: len(places) + place for place, child in enumerate(levels[-1])}
        links += [(places[mask], places[child]) for mask, child in wider]
    return [[_conjunction(examples, mask) for mask in level] for level in levels[:-1]], links


def yes_votes(examples: TrainingSet, instance: tuple[int, ...]) -> int | None:
    """Count the members that cover an instance, or return None if they are too many.

    They are the members among the subsets of its own values. ANY satisfies no constraint.
    """
    masks = examples.agreement(instance)
    known = sum(1 << bit for bit, code in enumerate(instance) if code != ANY)
    free = int(np.bitwise_and.reduce(masks[examples.labels], initial=known))
    negatives = masks[~examples.labels]
    left = remaining(free, negatives)
    return int(left[-1]) if len(left) > len(negatives) else None


def all_yes_votes(examples: TrainingSet, codes: Ints) -> Floats:
    """Return `yes_votes` for each column of (attributes, instances), or NaN if not counted."""
    if examples.generalisations:  # a value matters only as it satisfies S's constraint or not
        wanted = np.array(specific(examples), codes.dtype)[:, None]
        codes = np.where(codes == wanted, codes, ANY)
    rows = np.ascontiguousarray(codes.T)
    whole = rows.view(np.dtype((np.void, rows.itemsize * len(codes))))[:, 0]
    _, firsts, places = np.unique(whole, return_index=True, return_inverse=True)
    found = []
    for done, instance in enumerate(rows[firsts].tolist()):
        progress.report("Counting votes", done / len(firsts))
        found.append(yes_votes(examples, tuple(instance)))
    return np.array(found, float)[places]


def best_query(examples: TrainingSet) -> tuple[int, ...] | None:
    """Return an instance whose vote is nearest to even, or None if that is too hard to find."""
    if not examples.generalisations:
        return None
    free, masks = _masks(examples)
    kept = evenest(free, masks)
    if kept is None:
        return None
    anchor = examples.instance(examples.generalisations[0][0])
    return tuple(
        (code + ((free & ~kept) >> bit & 1)) % width
        for bit, (code, width) in enumerate(zip(anchor, examples.space.shape, strict=True))
    )


def first_mistake(examples: TrainingSet, hypothesis: Conjunction) -> tuple[int | None, int]:
    """Return the first example that a hypothesis gets wrong, and its number of mistakes."""
    covered = np.full(len(examples), bool(hypothesis))
    for codes, code in zip(examples.codes, hypothesis, strict=False):
        if code != ANY:
            covered &= codes == code
    wrong = np.flatnonzero(covered != examples.labels)
    return int(wrong[0]) if len(wrong) else None, len(wrong)


def conflict(examples: TrainingSet) -> tuple[list[int], int]:
    """Return positives, none of them spare, and a negative that whatever covers them covers."""
    free, masks = _masks(examples)
    negative = int(np.flatnonzero(~examples.labels)[np.argmax(masks & free == free)])
    agreement = examples.agreement(examples.instance(negative))
    twins = np.flatnonzero((agreement == examples.everything) & examples.labels)
    if len(twins):
        return [int(twins[0])], negative
    needed = [positive for positive, _ in examples.generalisations]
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


def _masks(examples: TrainingSet) -> tuple[int, Ints]:
    """Return the mask of S's constraints, and the (negatives,) masks of those each satisfies."""
    return examples.generalisations[-1][1], examples.anchored[~examples.labels]


def _conjunction(examples: TrainingSet, mask: int) -> Conjunction:
    anchor = examples.instance(examples.generalisations[0][0])
    return tuple(code if mask >> bit & 1 else ANY for bit, code in enumerate(anchor))


def _specialised(examples: TrainingSet, most: int) -> General | None:
    """Find G by candidate elimination: each negative narrows it by constraints that S allows."""
    shape = examples.space.shape
    attributes = np.repeat(np.arange(len(shape)), shape)
    values = np.concatenate([np.arange(width) for width in shape])
    if examples.generalisations:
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
