"""Turns text into int8 vectors with a static model."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vaultkit.models.backend import Backend
from vaultkit.models.locate import Model

_BATCH = 2048  # bounds the float32 rows held at once
_SURROGATE = re.compile("[\ud800-\udfff]")


class Embedder:
    """Threads may share one. Raises ModelError if the model is damaged."""

    def __init__(self, model: Model) -> None:
        self._backend = Backend(model)
        self.dimensions = self._backend.dimensions

    def encode(self, texts: Sequence[str]) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
        """A row for each text, scaled to a largest magnitude of 127, and whether that row is usable.

        Text that is empty or mostly unknown to the model is not usable, and its row is zero.
        A row does not depend on the other texts.
        """
        rows = np.zeros((len(texts), self.dimensions), np.int8)
        usable = np.zeros(len(texts), np.bool_)
        for start in range(0, len(texts), _BATCH):
            batch = [valid_text(text) for text in texts[start : start + _BATCH]]
            means = self._backend.for_texts(batch).encode(batch)
            peaks = np.abs(means).max(axis=1)
            good = np.isfinite(peaks) & (peaks > 0)
            good[self._mostly_unknown(batch)] = False
            rows[start : start + _BATCH][good] = np.rint(means[good] / peaks[good, None] * 127)
            usable[start : start + _BATCH] = good
        return rows, usable

    def knows(self, word: str, whole: bool = False) -> bool:
        """Whether the model reads this as a word: one token or, unless `whole`, a few long pieces."""
        texts = [valid_text(word)]
        pieces = len(self._backend.for_texts(texts).tokenizer.tokenize(texts)[0])
        if not pieces or self._mostly_unknown(texts):
            return False
        # Three letters a piece, and one fewer in all for a word such as "re-try".
        return pieces == 1 or (not whole and (len(word) >= (5 if pieces == 2 else 3 * pieces)))

    def spells_out(self, text: str) -> bool:
        """Whether the model knows this script only letter by letter, as an English one knows Russian.

        The vector then tells which letters occur, which keywords do better.
        """
        if _mostly_ascii(text):
            return False
        words = [word for word in re.findall(r"[^\W\d_]+", valid_text(text)) if not word.isascii()]
        tokens = len(self._backend.for_texts(words).tokenizer.tokenize(words)[0]) if words else 0
        letters = sum(map(len, words))
        return 2 * letters > sum(map(str.isalpha, text)) and (
            not tokens or letters < 1.4 * tokens or bool(self._mostly_unknown([text]))
        )

    def _mostly_unknown(self, texts: Sequence[str]) -> list[int]:
        """The positions of texts with more unknown characters than known tokens.

        The backend drops unknown tokens without a count, so they are found as the characters that no
        token covers. That takes a second tokenising, which text that is mostly ASCII is spared.
        """
        positions = [position for position, text in enumerate(texts) if not _mostly_ascii(text)]
        if not positions:
            return []
        doubtful = [texts[position] for position in positions]
        ids, offsets = self._backend.for_texts(doubtful).tokenizer.tokenize(doubtful)
        covered = np.diff(np.concatenate(([0], np.cumsum(self._backend.token_lengths[ids])))[offsets])
        characters = np.array([sum(map(len, text.split())) for text in doubtful])
        return [positions[index] for index in np.flatnonzero(characters - covered > np.diff(offsets))]


def valid_text(text: str) -> str:
    """The text without lone surrogates, which JSON and file names allow and Rust tokenizers refuse."""
    return text if text.isascii() else _SURROGATE.sub(" ", text)


def _mostly_ascii(text: str) -> bool:
    return text.isascii() or 2 * (len(text) - len(text.encode("ascii", "ignore"))) <= len(text.split())
