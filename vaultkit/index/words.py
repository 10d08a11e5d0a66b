"""Text -> the words that are indexed and searched for. Words are not stemmed here: a query finds its
words' other forms in the vocabulary, so the index does not depend on anyone's choice of language."""

import re
from functools import lru_cache
from unicodedata import normalize

MAX_WORD_CHARS = 80

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: indexed by characters and pairs of them.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not `\w`
_LETTERS = f"(?:[^\\W_{_UNSPACED}]|[{_INDIC}])"
_WORD = re.compile(f"{_LETTERS}++|[{_UNSPACED}]")
_WORD_START = re.compile(f"(?<!{_LETTERS}){_LETTERS}++")
_NOT_ASCII = re.compile("[^\x00-\x7f]+")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Latin and Greek accents, Hebrew and Arabic points, soft hyphens. The breve of й makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u0670\u00ad](?<!и\u0306)")
_BARRED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_BARRED_LETTER = re.compile(f"[{''.join(_BARRED)}]")
_ASCII_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte > 127 else 32 for byte in range(256))
_IDENTIFIER = re.compile(r"(?<![a-z0-9])[a-z0-9]++(?:(?:[-_.]++[a-z0-9]++)++|\+\+(?!\w)|#(?!\w))")
_HUMP = re.compile(r"[A-Z](?<=[a-z].)")
_CAMEL = re.compile(r"(?<![A-Za-z0-9])[A-Z]*+[a-z]++[A-Z][A-Za-z0-9]*+")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])")


def fold_text(text: str) -> str:
    """Without case, accents or compatibility forms."""
    return (text if text.isascii() else _NOT_ASCII.sub(_fold_run, text)).lower()


def _fold_run(found: re.Match[str]) -> str:
    return (_fold_short if len(found[0]) < 24 else _fold)(found[0])


def _fold(text: str) -> str:
    bare = _ACCENTS.sub("", normalize("NFKD", normalize("NFKD", text).casefold()))
    return _BARRED_LETTER.sub(lambda found: _BARRED[found[0]], normalize("NFC", bare))


_fold_short = lru_cache(maxsize=4_096)(_fold)


def word_at(folded: str, at: int) -> str:
    """The word that starts here, or nothing. For scripts with spaces."""
    found = _WORD_START.match(folded, at)
    return found[0] if found else ""


def split_words(folded: str) -> list[str]:
    """The words of folded text, in order. In a script without spaces each character is one."""
    if folded.isascii():
        return folded.encode().translate(_ASCII_SEPARATORS).decode().split()
    return _WORD.findall(folded)


def words_of(text: str) -> list[str]:
    return split_words(fold_text(text))


def identifiers(folded: str) -> list[str]:
    """Such as `req-123`, `load_user_config`, `v2.4.1` and `c++`, whole."""
    return _IDENTIFIER.findall(folded)


def pairs(folded: str) -> list[str]:
    """Neighbouring characters, in scripts without spaces."""
    if folded.isascii():
        return []
    return [run[at : at + 2] for run in _UNSPACED_RUN.findall(folded) for at in range(len(run) - 1)]


def camel_parts(text: str) -> list[str]:
    """`loadUserConfig` -> load, user, config."""
    if not _HUMP.search(text):
        return []
    return " ".join(_CAMEL_PART.findall(" ".join(_CAMEL.findall(text)))).lower().split()


def has_own_meaning(word: str) -> bool:
    """Whether a word is worth a vector."""
    return 2 < len(word) <= 24 and word.isalpha()


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_RUN.match(word) is not None
