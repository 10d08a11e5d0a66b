"""Masking the keys and tokens that can be recognised by their form or their label."""

import re

MASK = "(masked)"

_FORMS = (
    r"(?:sk|xai|pplx)-[\w-]{20,}+",  # OpenAI, Anthropic and others
    r"[sr]k_(?:live|test)_\w{10,}+|whsec_\w{16,}+",  # Stripe
    r"gh[pousr]_\w{20,}+|github_pat_\w{20,}+|gl(?:pat|rt|dt)-[\w.-]{16,}+",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|GOCSPX-[\w-]{20,}+",
    r"(?:xox[a-z]|xapp)-[\w-]{10,}+|hooks\.slack\.com/services/[\w/]{20,}+",
    r"(?:hf|npm|gsk|dop_v1|shpat|lin_api)_[A-Za-z0-9]{30,}+|pypi-[\w-]{40,}+|SG\.[\w-]{16,}+\.[\w-]{16,}+",
    r"eyJ[\w-]{8,500}+\.[\w-]{8,}+\.[\w-]*+",  # JWT
)
# Also after a written `\n`, as inside a JSON string.
_TOKEN = re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nt]))(?:{'|'.join(_FORMS)})", re.A)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?:(?s:.){0,20000}?-----END [A-Z ]{0,40}-----|(?:\s++[\w+/=]{16,}+)*+)"
)
_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|pwd|(?:api|access|account|private|secret)[ _-]?key(?:_base)?)"
)
# In each, the group `secret` is masked and the label stays.
_LABELLED = [
    re.compile(pattern, re.I)
    for pattern in (
        r"://[^\s/:@]{0,200}+:(?P<secret>[^\s/]{1,200})@",
        r"\b(?:bearer|authorization[\"']?:\s*+[\"']?(?:basic|token)) ++(?P<secret>(?=[a-z]*+[\d=._-])[\w.~+/=-]{12,}+)",
        rf"{_NAME}\\?[\"']?[ \t]*+[:=][ \t]*+\\?([\"'`])(?P<secret>(?![$<{{(])[^\n]{{6,500}}?)\\?\1",
        # Without quotes, a value with no digit, or with brackets, is more likely a word or code.
        rf"{_NAME}(?:[ \t]*+[:=]| is )[ \t]*+(?P<secret>(?=[^\s\d]{{0,200}}+\d)(?![$<{{])[^\s\"'`,;()\[\]]{{6,}}+)(?![(\[])",
        rf"(?-i:{_NAME.upper()})=(?P<secret>(?![$<{{])[^\s\"'`()\[\]]{{6,}}+)(?![(\[])",
    )
]


def masked(text: str) -> tuple[str, int]:
    """The text, and how many secrets were masked in it."""
    before = text.count(MASK)
    text = _TOKEN.sub(MASK, _PRIVATE_KEY.sub(MASK, text))
    for pattern in _LABELLED:
        text = pattern.sub(_keep_label, text)
    return text, max(text.count(MASK) - before, 0)


def _keep_label(found: re.Match[str]) -> str:
    start, end = found.span("secret")
    return found.string[found.start() : start] + MASK + found.string[end : found.end()]
