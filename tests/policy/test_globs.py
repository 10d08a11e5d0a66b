import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vaultkit.policy.globs import Globs


def oracle(pattern, path):
    """Tries every way to match."""
    if not pattern:
        return not path
    if pattern.startswith("**"):
        rest = pattern.lstrip("*")
        if rest.startswith("/") and oracle(rest[1:], path):
            return True
        return any(oracle(rest, path[at:]) for at in range(len(path) + 1))
    if pattern[0] == "*":
        return any(oracle(pattern[1:], path[at:]) for at in range(len(path.split("/")[0]) + 1))
    return pattern[0].lower() == path[:1].lower() and oracle(pattern[1:], path[1:])


def joined(pieces):
    segment = st.lists(st.sampled_from(pieces), min_size=1, max_size=2).map("".join)
    return st.lists(segment, min_size=1, max_size=4).map("/".join)


@settings(max_examples=400)
@given(
    st.lists(joined(["a", "B", "*", "**"]), max_size=4), st.lists(joined(["A", "b"]), min_size=4, max_size=10)
)
def test_agrees_with_brute_force(patterns, paths):
    globs = Globs(patterns)
    for path in paths:
        assert globs.first(path) == next((at for at, each in enumerate(patterns) if oracle(each, path)), None)


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("wiki/**", "x/wiki/a.md", False),
        ("a**/**", "a.md", True),
        ("*.md", "x/a.md", False),
        ("**/a.md", "a.md", True),
        ("**/raw/**", "straw/a.md", False),
        ("[ab]?.md", "ax.md", False),
        ("![ab]?{c}.md", "![ab]?{c}.md", True),
        ("Café/**", "ＣＡＦＥ\u0301/a.md", True),
        ("a＊", "ab", False),
        ("a＊", "a*", True),
        ("*a" * 30 + "b*", "a" * 250, False),
    ],
)
def test_examples(pattern, path, matches):
    assert (Globs([pattern]).first(path) == 0) == matches
