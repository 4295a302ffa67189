"""S, G, the members between them, and votes, for a version space of conjunctions of any size.

Every function but `conflict` needs examples that some hypothesis fits. S is one hypothesis,
unless an attribute is blank in every positive: it then has a member for each value of that.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.spaces import ANY, FOREIGN, UNKNOWN, Conjunction
from bayesgui.maths.version_space.subsets import bits, evenest, remaining, subsets

_MOST_COMPARISONS = 30_000_000
_COMPARISONS_PER_ROUND = 30_000  # what even the smallest round costs
_MOST_FILLINGS = 1024  # of one instance's blank cells, whose votes are averaged


@dataclass(frozen=True)
class Boundary:
    count: int
    members: list[Conjunction]  # as many as were asked for


def specific(examples: TrainingSet, most: int) -> Boundary:
    """Return S with up to `most` of its members."""
    if not examples.generalisations:
        return Boundary(1, [()])
    allowed, shape = examples.generalisations[-1], examples.space.shape
    fixed, opens = least_general(examples), bits(allowed.open)
    refuted = set(map(tuple, examples.codes[:, _refuting(examples)][opens].T.tolist()))
    every = product(*(range(shape[bit]) if bit in opens else [c] for bit, c in enumerate(fixed)))
    members = (h for h in every if tuple(h[bit] for bit in opens) not in refuted)
    return Boundary(examples.choices(allowed) - len(refuted), list(islice(members, most)))


def general(examples: TrainingSet, most: int) -> Boundary | None:
    """Return G with up to `most` of its members, or None where it is too large to find."""
    table = subsets(*_masks(examples)) if _is_anchored(examples) else None
    if table is None:
        return _specialised(examples, most)
    members = [_conjunction(examples, mask) for mask in sorted(islice(table.minimal(), most))]
    return Boundary(table.count_minimal(), members)


def lattice(
    examples: TrainingSet, most: int
) -> tuple[list[list[Conjunction]], list[tuple[int, int]]]:
    """Return the members level by level from S, and the links between the levels.

    The version space must have a positive example and at `most` a few members. A link numbers its
    ends through all the levels in order.
    """
    negatives = examples.codes[:, ~examples.labels].T

    @cache
    def fits(hypothesis: Conjunction) -> bool:
        wanted = np.array(hypothesis)
        return not ((wanted == ANY) | (negatives == wanted)).all(axis=1).any()

    levels, links = [specific(examples, most).members], []
    places = {member: place for place, member in enumerate(levels[0])}
    while levels[-1]:
        wider = [
            (h, child)
            for h in levels[-1]
            for at in reversed(range(len(h)))
            if h[at] != ANY and fits(child := (*h[:at], ANY, *h[at + 1 :]))
        ]
        levels.append(list(dict.fromkeys(child for _, child in wider)))
        places |= {child: len(places) + place for place, child in enumerate(levels[-1])}
        links += [(places[h], places[child]) for h, child in wider]
    return levels[:-1], links


def yes_votes(examples: TrainingSet, instance: tuple[int, ...]) -> int | None:
    """Count the members that cover an instance, or return None if they are too many.

    They are the members among the subsets of its own values, which may be FOREIGN but not UNKNOWN.
    """
    masks = examples.agreement(instance)
    own = sum(1 << bit for bit, code in enumerate(instance) if code != FOREIGN)
    free = int(np.bitwise_and.reduce((masks | examples.blanks)[examples.labels], initial=own))
    negatives = masks[~examples.labels]
    left = remaining(free, negatives)
    return int(left[-1]) if len(left) > len(negatives) else None


def all_yes_votes(examples: TrainingSet, codes: Ints) -> Floats:
    """Return `yes_votes` for each column of (attributes, instances), or NaN if not counted.

    The votes are averaged over the values that a blank cell may hold.
    """
    # For each attribute, what a blank may hold and its chance. Values that no member asks for
    # are all alike, and FOREIGN stands for them.
    fillings = [dict.fromkeys(range(width), 1 / width) for width in examples.space.shape]
    if examples.generalisations:
        allowed, codes = examples.generalisations[-1], codes.copy()
        for bit, wanted in enumerate(least_general(examples)):
            if wanted != ANY:
                chance = fillings[bit][wanted]
                fillings[bit] = {wanted: chance, FOREIGN: 1 - chance}
                codes[bit, (codes[bit] != wanted) & (codes[bit] != UNKNOWN)] = FOREIGN
            elif not allowed.open >> bit & 1:
                codes[bit] = FOREIGN
    votes = cache(lambda instance: yes_votes(examples, instance))

    def averaged(instance: list[int]) -> float:
        ways = [
            fillings[bit] if code == UNKNOWN else {code: 1} for bit, code in enumerate(instance)
        ]
        if math.prod(map(len, ways)) > _MOST_FILLINGS:
            return math.nan
        chances = [math.prod(each) for each in product(*(way.values() for way in ways))]
        return float(np.array(list(map(votes, product(*ways))), float) @ chances)

    rows = np.ascontiguousarray(codes.T)
    whole = rows.view(np.dtype((np.void, rows.itemsize * len(codes))))[:, 0]
    _, firsts, places = np.unique(whole, return_index=True, return_inverse=True)
    found = []
    for done, instance in enumerate(rows[firsts].tolist()):
        progress.report("Counting votes", done / len(firsts))
        found.append(averaged(instance))
    return np.array(found, float)[places]


def best_query(examples: TrainingSet) -> tuple[int, ...] | None:
    """Return an instance whose vote is nearest to even, or None if that is too hard to find."""
    if not _is_anchored(examples):
        return None
    free, masks = _masks(examples)
    kept = evenest(free, masks)
    if kept is None:
        return None
    return tuple(
        (code + ((free & ~kept) >> bit & 1)) % width
        for bit, (code, width) in enumerate(zip(examples.anchor, examples.space.shape, strict=True))
    )


def first_mistake(examples: TrainingSet, hypothesis: Conjunction) -> tuple[int | None, int]:
    """Return the first example that a hypothesis gets wrong, and its number of mistakes."""
    covered = np.full(len(examples), bool(hypothesis))
    for codes, code in zip(examples.codes, hypothesis, strict=False):
        if code != ANY:
            covered &= (codes == code) | ((codes == UNKNOWN) & examples.labels)
    wrong = np.flatnonzero(covered != examples.labels)
    return int(wrong[0]) if len(wrong) else None, len(wrong)


def conflict(examples: TrainingSet) -> tuple[list[int], list[int]]:
    """Return positives and negatives, none spare, such that what covers the first covers a second.

    There is one negative, or one for each way to fill what is blank in all of the positives.
    """
    negatives = _refuting(examples).tolist()
    if len(negatives) == 1:
        agreement = examples.agreement(examples.instance(negatives[0]))
        twins = np.flatnonzero((agreement == examples.everything) & examples.labels)
        if len(twins):
            return [int(twins[0])], negatives
    needed = [allowed.positive for allowed in examples.generalisations]
    for spare in needed[::-1]:
        rest = [positive for positive in needed if positive != spare]
        if rest and not specific(examples.take(np.array([*rest, *negatives])), 0).count:
            needed = rest
    return needed, negatives


def least_general(examples: TrainingSet) -> Conjunction:
    """Return the constraints whose values the positives show, with "?" where all are blank."""
    return _conjunction(examples, examples.generalisations[-1].fixed)


def _refuting(examples: TrainingSet) -> Ints:
    return examples.refuting(examples.generalisations[-1], np.flatnonzero(~examples.labels))


def _is_anchored(examples: TrainingSet) -> bool:
    """Say whether every attribute is known in some positive, so that S is one hypothesis."""
    return bool(examples.generalisations) and not examples.generalisations[-1].open


def _masks(examples: TrainingSet) -> tuple[int, Ints]:
    """Return the mask of S's constraints, and the (negatives,) masks of those each satisfies."""
    return examples.generalisations[-1].fixed, examples.anchored[~examples.labels]


def _conjunction(examples: TrainingSet, mask: int) -> Conjunction:
    return tuple(code if mask >> bit & 1 else ANY for bit, code in enumerate(examples.anchor))


def _specialised(examples: TrainingSet, most: int) -> Boundary | None:
    """Find G by candidate elimination: each negative narrows it by constraints that S allows."""
    shape = examples.space.shape
    attributes = np.repeat(np.arange(len(shape)), shape)
    values = np.concatenate([np.arange(width) for width in shape])
    if examples.generalisations:
        allowed = np.array(least_general(examples))[attributes] == values
        allowed |= examples.generalisations[-1].open >> attributes & 1 > 0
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
    return Boundary(len(boundary), members) if len(boundary) else Boundary(1, [()])
