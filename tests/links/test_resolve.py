import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.links.graph import resolve_all
from vaultkit.links.resolve import Resolver, link_name
from vaultkit.notes.parse import parse_note

PATHS = [
    *["Root.md", "a/Root.md", "a/Plan.md", "b/Plan.md", "long/deep/Plan.md", "ab/Note.md"],
    *["x.png", "x.png.md", "y.md.md", "Twin.md", "twin.md", "Shot 9\u202fAM.png"],
]


@pytest.mark.parametrize(
    ("target", "source", "path", "status"),
    [
        ("", "a/S.md", "a/S.md", "resolved"),
        ("Root", "a/S.md", "Root.md", "resolved"),
        ("root", "a/S.md", "Root.md", "case-mismatch"),
        ("A/Root", "S.md", "a/Root.md", "case-mismatch"),
        ("Note.MD", "S.md", "ab/Note.md", "case-mismatch"),
        ("Plan", "S.md", "a/Plan.md", "ambiguous"),
        ("Plan", "b/S.md", "b/Plan.md", "ambiguous"),
        ("Plan", "long/S.md", "long/deep/Plan.md", "ambiguous"),
        ("Plan", "lo/S.md", "a/Plan.md", "ambiguous"),
        ("deep/Plan", "S.md", "long/deep/Plan.md", "resolved"),
        ("/deep/Plan", "S.md", None, "broken"),
        ("./deep/Plan", "S.md", None, "broken"),
        ("../b/./Plan", "a/S.md", "b/Plan.md", "resolved"),
        ("../../Root", "a/S.md", None, "broken"),
        ("b/Note", "S.md", None, "broken"),
        ("a/", "S.md", None, "broken"),
        ("x.png", "S.md", "x.png", "resolved"),
        ("y.md", "S.md", "y.md.md", "resolved"),
        ("twin", "S.md", "twin.md", "resolved"),
        ("Twin", "S.md", "Twin.md", "resolved"),
        ("Shot 9 AM.png", "S.md", "Shot 9\u202fAM.png", "resolved"),
    ],
)
def test_resolution(target, source, path, status):
    assert Resolver(PATHS).resolve(target, source)[:2] == (path, status)


def test_candidates_are_shortest_first():
    assert Resolver(PATHS).resolve("Plan", "b/S.md").candidates == (
        "a/Plan.md",
        "b/Plan.md",
        "long/deep/Plan.md",
    )


NAMES = st.tuples(st.sampled_from("aAß"), st.sampled_from(["", ".md", ".MD", ".md.md", ".png"])).map("".join)
FILES = st.tuples(st.sampled_from(["", "a/", "A/", "b/", "b/a/"]), NAMES).map("".join)


@given(st.lists(FILES, min_size=5, unique=True), st.sampled_from(["", "/", "./", "../"]), FILES, FILES)
def test_only_the_paths_of_the_same_name_matter_in_any_order(paths, lead, target, source):
    named = [path for path in reversed(paths) if link_name(path) == link_name(lead + target)]
    assert Resolver(paths).resolve(lead + target, source) == Resolver(named).resolve(lead + target, source)


def test_many_files_of_one_name_are_not_searched_for_each_link():
    paths = [f"{number}/index.md" for number in range(30_000)]
    resolver = Resolver(paths)
    assert [resolver.resolve("index", path).path for path in paths] == paths


def test_a_missing_fragment_is_broken_but_keeps_its_file():
    notes = {"a.md": parse_note(b"# H\n[[#H]] [[A#No]] [[b.pdf#page=2]] [[c#H]]")}
    links = resolve_all({"a.md": notes["a.md"].references}, notes, Resolver(["a.md", "b.pdf"]))
    assert [(link.path, link.status, link.missing_fragment) for link in links] == [
        ("a.md", "resolved", False),
        ("a.md", "broken", True),
        ("b.pdf", "resolved", False),
        (None, "broken", False),
    ]
