"""Texts as bags of words. A word is a run of two or more letters or digits, in lower case."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Ints

_END, _UNKNOWN = -1, -2
_CHUNK = 4096


@dataclass(frozen=True, eq=False)
class Bags:
    """Text t has `counts[i]` of word `words[i]`, for i from `starts[t]` up to `starts[t + 1]`."""

    vocabulary: Mapping[str, int]
    starts: Ints
    words: Ints
    counts: Ints

    @cached_property
    def spellings(self) -> list[str]:
        return list(self.vocabulary)

    @property
    def width(self) -> int:
        """An average text has this many distinct words."""
        return len(self.words) // len(self.starts) + 1

    def entries(self, codes: Ints) -> tuple[Ints, Ints, Ints]:
        """Return, for each distinct word of (n,) texts, its text's place, its code and count."""
        first = self.starts[codes]
        lengths = np.where(codes < 0, 0, self.starts[codes + 1] - first)
        owners = np.repeat(np.arange(len(codes)), lengths)
        at = np.arange(len(owners)) + (first - lengths.cumsum() + lengths)[owners]
        return owners, self.words[at], self.counts[at]

    def having(self, word: int) -> Ints:
        """Return the codes of the texts that use a word."""
        return np.searchsorted(self.starts, np.flatnonzero(self.words == word), "right") - 1


def word_pattern(text: str) -> str:
    """Return the regular expression of a word. A vowel mark or an accent belongs to its word."""
    marks = "" if text.isascii() else "".join(sorted(filter(_is_mark, set(text))))
    return rf"\w[\w{marks}]+" if marks else r"\w\w+"


def _is_mark(character: str) -> bool:
    """Say whether it combines with a letter. The selectors that follow emoji do not."""
    selector = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character) in ("Mn", "Mc") and not selector


def bag(texts: Sequence[str], vocabulary: Mapping[str, int] | None = None) -> Bags:
    """Count each text's words. Given a `vocabulary`, drop other words; otherwise make one."""
    if vocabulary is not None:
        known = {**vocabulary, "\0": _END}
        return Bags(vocabulary, *_count(texts, lambda ws: map(known.get, ws, repeat(_UNKNOWN))))
    growing: dict[str, int] = defaultdict(count().__next__, {"\0": _END})
    arrays = _count(texts, lambda words: map(growing.__getitem__, words))
    del growing["\0"]
    return Bags(dict(growing), *arrays)


def _count(
    texts: Sequence[str], number: Callable[[list[str]], Iterator[int]]
) -> tuple[Ints, Ints, Ints]:
    lengths, words, counts = (
        [np.zeros(1, np.intp)],
        [np.empty(0, np.int32)],
        [np.empty(0, np.int32)],
    )
    for start in range(0, len(texts), _CHUNK):
        progress.report("Counting words", start / len(texts))
        chunk = [text.replace("\0", " ") for text in texts[start : start + _CHUNK]]
        joined = "\0".join(chunk).lower()
        tokens = re.findall(word_pattern(joined) + "|\0", joined)
        ids = np.fromiter(number(tokens), np.int64, len(tokens))
        pairs = ((ids == _END).cumsum() << 32 | ids)[ids >= 0]
        distinct, repeats = np.unique(pairs, return_counts=True)
        lengths.append(np.bincount(distinct >> 32, minlength=len(chunk)))
        words.append((distinct & 0xFFFFFFFF).astype(np.int32))
        counts.append(repeats.astype(np.int32))
    return np.concatenate(lengths).cumsum(), np.concatenate(words), np.concatenate(counts)
