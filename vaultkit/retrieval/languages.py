"""Stemmers, and the commonest words of each language, without accents."""

import threading
from collections.abc import Sequence

import Stemmer

# A language is taken to be in use where notes have several of these. English seldom has two.
MARKERS = {
    "german": (
        *("und", "der", "ist", "nicht", "mit", "eine", "wird", "fur", "von", "werden"),
        *("die", "das", "dem", "ein", "sind", "auf", "wir", "zu", "sich", "nach"),
    ),
    "french": ("les", "une", "dans", "pour", "sont", "avec", "est", "qui"),
    "spanish": ("los", "las", "una", "por", "para", "del", "que", "el"),
    "portuguese": ("nao", "uma", "para", "sao", "dos", "que", "os", "em"),
    "italian": ("che", "della", "sono", "gli", "una", "il", "nel", "di"),
    "dutch": ("het", "een", "niet", "zijn", "voor", "wordt"),
    "swedish": ("och", "att", "inte", "som", "det"),
}
# These write compounds as one word.
COMPOUNDING = frozenset({"german", "dutch", "swedish", "danish", "norwegian", "finnish"})
_BY_SCRIPT = (("\u0370", "\u03ff", "greek"), ("\u0400", "\u04ff", "russian"), ("\u0600", "\u06ff", "arabic"))

_STOP_WORDS = {
    "english": "a about an and are as at be been but by can could did do does for from had has have how i if in "
    "into is it its me my of on or our s should so such t than that the their then there these they this to was "
    "we were what when where which who why will with would you your",
    "german": "als am an auf aus bei das dem den der des die ein eine einem einen einer es fur ich im in ist man "
    "mit oder sich sind und von wie wir wird zu zum zur",
    "french": "au aux ce comment d dans de des du en est et je l la le les ou par pour que qui sur un une",
    "spanish": "al como con de del el en es la las lo los para por que se un una y",
    "russian": "в во для и из к как на о от по с со у что это я",
}
STOP_WORDS = {language: frozenset(words.split()) for language, words in _STOP_WORDS.items()}
# These say little, but IDF overrates them: questions are full of them, and notes are not.
_LIGHT_WORDS = (
    "again all also another any anyone anything aren because being both cannot couldn d didn doesn doing don each "
    "either else even ever every everything get gets getting got he her here him his isn itself just let like ll m "
    "make many may maybe might more most much must myself need never no not now once one only other others own "
    "please quite rather re really same several shall she shouldn some somehow someone something somewhere still "
    "sure tell them themselves thing things those though too two up us ve very want wants wasn way whether while "
    "without won wouldn yet yourself"
)
LIGHT_WORDS = frozenset(_LIGHT_WORDS.split())

_local = threading.local()  # a stemmer is not thread-safe


def stems(language: str, words: Sequence[str]) -> list[str]:
    stemmers = vars(_local)
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(language, 0)
    return stemmers[language].stemWords(words)  # type: ignore[no-any-return]


def language_of_script(word: str) -> str | None:
    return next((language for first, last, language in _BY_SCRIPT if first <= word[0] <= last), None)
