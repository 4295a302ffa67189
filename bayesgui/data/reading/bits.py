"""A text's bytes of one kind as a bit each, so that 64 are looked at in one operation."""

import numpy as np
from numpy.typing import NDArray

from bayesgui.arrays import Bools, Ints

Bits = NDArray[np.uint64]  # the first byte is the lowest bit of the first word


def packed(marked: Bools) -> Bits:
    octets = np.packbits(marked, bitorder="little")
    return np.append(octets, np.zeros(-len(octets) % 8, np.uint8)).view("<u8")


def after(bits: Bits) -> Bits:
    """Mark the bytes that follow the marked ones."""
    shifted = bits << np.uint64(1)
    shifted[1:] |= bits[:-1] >> np.uint64(63)
    return shifted


def between_pairs(bits: Bits) -> Bits:
    """Mark the bytes from the first marked one up to the second, the third to the fourth, …"""
    odd = bits.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        odd ^= odd << np.uint64(shift)
    odd[1:] ^= -np.bitwise_xor.accumulate(odd[:-1] >> np.uint64(63))
    return odd


def places(bits: Bits) -> Ints:
    return np.flatnonzero(np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool))


def counts(bits: Bits, stops: Ints) -> Ints:
    """Count the marked bytes up to each of the `stops`, and including it."""
    word = stops >> 6
    later = bits[word] >> (stops & 63).astype(np.uint64) >> np.uint64(1)
    found: Ints = np.cumsum(np.bitwise_count(bits), dtype=np.intp)[word] - np.bitwise_count(later)
    return found
