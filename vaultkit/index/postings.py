"""Which slots hold each word, and with what weight: a Whoosh term index, read into NumPy arrays.

Whoosh is used at the level of its codec. NumPy has already inverted the text and does the scoring, so
Whoosh's sorting pool, searcher and table of contents would only cost time. Whoosh unpickles what it
reads, so it is handed bytes that were checked against the signed manifest, and never a folder.
"""

import threading
import warnings
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import count, pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vaultkit.index.arrays import Ids, offsets, pack, run_starts, unpack
from vaultkit.index.keys import word_keys
from vaultkit.index.words import MAX_WORD_CHARS

_FIELD = "text"
_LONG = 64  # postings
_BREAK = ""  # stands between fields in the word sequence, so that no phrase spans two


class _Column(array):  # type: ignore[type-arg]
    """Whoosh pickles an array number by number. This comes back as an array, from one string of bytes."""

    def __reduce_ex__(self, _protocol: object) -> Any:
        return array, (self.typecode, self.tobytes())


class _WholeLists:
    """A Whoosh postings writer that keeps each list whole in its term's entry, to be read in one step."""

    postings: tuple[NDArray[np.uint32], NDArray[np.uint32]]

    def start_postings(self, _format: object, info: Any) -> None:
        self._info = info

    def finish_postings(self) -> Any:
        slots, weights = self.postings
        self._info._df = len(slots)
        if len(slots) < _LONG:
            self._info.set_inlined(slots.tolist(), weights.tolist(), ())
        else:
            self._info._inlined = _Column("I", slots.tobytes()), _Column("I", weights.tobytes()), ()
        return self._info


@cache
def _whoosh() -> SimpleNamespace:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its source has escapes that newer Pythons warn of
        from whoosh.codec.whoosh3 import W3Codec, W3Segment
        from whoosh.filedb.filestore import RamStorage
        from whoosh.formats import Frequency
    segment = W3Segment(None, "MAIN", segid="0")
    return SimpleNamespace(Codec=W3Codec, Storage=RamStorage, format=Frequency(), segment=segment)


class PostingsWriter:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._words = array("I")
        self._runs = array("I")  # slot, weight, word count, whether in the sequence
        self._slots = 0
        self._break = self._numbers[_BREAK]

    def add(self, words: list[str], weight: int, in_sequence: bool) -> None:
        """Words of the current slot. Those in sequence count for its length and for phrases."""
        if words:
            self._words.extend(map(self._numbers.__getitem__, words))
            self._runs.extend((self._slots, weight, len(words), in_sequence))

    def add_break(self) -> None:
        self.add([_BREAK], 0, True)

    def end_slot(self) -> None:
        self._slots += 1

    def finish(self) -> bytes:
        vocabulary = [_BREAK, *sorted(word for word in self._numbers if 0 < len(word) <= MAX_WORD_CHARS)]
        ranks = np.zeros(len(self._numbers), np.uint32)
        ranks[[self._numbers[word] for word in vocabulary]] = np.arange(len(vocabulary))
        words = ranks[np.frombuffer(self._words, np.uint32)]
        slots, weights, counts, in_sequence = np.frombuffer(self._runs, np.uint32).reshape(-1, 4).T
        sequence = words[np.repeat(in_sequence > 0, counts)]
        files = self._invert(vocabulary, words, np.repeat(slots, counts), np.repeat(weights, counts))
        return pack(
            vocabulary="\n".join(vocabulary).encode(),
            word_keys=word_keys(vocabulary),
            sequence=sequence.astype(np.min_scalar_type(len(vocabulary))),
            sequence_counts=np.bincount(slots, counts * in_sequence, self._slots).astype(np.uint32),
            lengths=np.bincount(slots, counts * in_sequence * weights, self._slots).astype(np.uint32),
            **files,
        )

    @staticmethod
    def _invert(vocabulary: list[str], words: Any, slots: Any, weights: Any) -> dict[str, bytes]:
        # One sort of packed integers: 28 bits of word, 28 of slot, 8 of weight.
        packed = words.astype(np.uint64) << np.uint64(36) | slots.astype(np.uint64) << np.uint64(8) | weights
        packed = np.sort(packed[words > 0])
        starts = run_starts(packed >> np.uint64(8))
        totals = np.add.reduceat(packed & np.uint64(255), starts) if len(starts) else packed
        packed = packed[starts]
        slots, totals = (
            (packed >> np.uint64(8) & np.uint64(2**28 - 1)).astype(np.uint32),
            totals.astype(np.uint32),
        )
        bounds = [*run_starts(packed >> np.uint64(36)).tolist(), len(packed)]

        whoosh = _whoosh()
        codec, storage, lists = whoosh.Codec(), whoosh.Storage(), _WholeLists()
        codec.postings_writer = lambda _file: lists
        writer = codec.field_writer(storage, whoosh.segment)
        writer.start_field(_FIELD, whoosh)
        for word, (start, end) in zip(vocabulary[1:], pairwise(bounds), strict=True):
            writer.start_term(word.encode())
            lists.postings = slots[start:end], totals[start:end]
            writer.finish_term()
        writer.finish_field()
        writer.close()
        return dict(storage.files)


class Postings:
    def __init__(self, data: bytes) -> None:
        self._arrays = unpack(data)
        self.lengths: NDArray[np.uint32] = self._arrays.pop("lengths")  # weighted, by slot
        self.sequence: NDArray[Any] = self._arrays.pop("sequence")  # every word in order, by `number`
        self.sequence_offsets = offsets(self._arrays.pop("sequence_counts"))  # by slot
        self.word_keys: Ids = self._arrays.pop("word_keys")  # by `number`
        self._vocabulary = self._arrays.pop("vocabulary")
        self._reader: Any = None
        self._lock = threading.Lock()  # a Whoosh reader has one file position

    @cached_property
    def vocabulary(self) -> list[str]:
        """Sorted. It may hold words that only dead or out-of-scope notes have."""
        return self._vocabulary.tobytes().decode().split("\n")

    def number(self, word: str) -> int | None:
        at = bisect_left(self.vocabulary, word)
        return at if word and at < len(self.vocabulary) and self.vocabulary[at] == word else None

    def numbers(self, words: Iterable[str]) -> list[int]:
        return [number for word in words if (number := self.number(word))]

    def starting_with(self, prefix: str) -> list[str]:
        words = self.vocabulary
        return words[bisect_left(words, prefix) : bisect_left(words, prefix + "\U0010ffff")]

    def read(self, word: str) -> tuple[Ids, NDArray[np.float32]] | None:
        """The slots that hold a word, in order, and its weight in each."""
        if not self.number(word):
            return None
        with self._lock:
            if self._reader is None:
                self._reader = self._open()
            slots, weights, _ = self._reader.term_info(_FIELD, word.encode()).inlined_postings()
        return np.array(slots, np.intp), np.array(weights, np.float32)

    def _open(self) -> Any:
        whoosh = _whoosh()
        storage = whoosh.Storage()
        storage.files = {name: self._arrays.pop(name).data for name in list(self._arrays)}
        return whoosh.Codec().terms_reader(storage, whoosh.segment)
