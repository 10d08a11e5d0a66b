import pytest

from vaultkit.links.fragments import Anchors
from vaultkit.notes.parse import parse_note
from vaultkit.notes.sections import find_heading, heading_key, section_lines

NOTE = parse_note(b"# A\n## Use\nx ^Id\n# B\n## Use\n### C\n## C++\n## F# tips\n## Plan %% draft %%\nx\n")


def test_heading_keys():
    assert heading_key(" **Don't**  re-run_it: E\u0301? ") == "don't re-run_it é"


@pytest.mark.parametrize(
    ("fragment", "index"),
    [("use", 1), ("B#Use", 3), ("#B##C", 4), ("C++", 4), ("A#B", None), ("C#Use", None), ("Us", None)],
)
def test_a_link_finds_the_first_heading_that_fits(fragment, index):
    assert find_heading(NOTE.headings, fragment) == index
    assert (fragment in Anchors(NOTE)) == (index is not None)


@pytest.mark.parametrize(("fragment", "exists"), [("", True), ("^iD", True), ("^A", False), ("[^1]", True)])
def test_other_fragments(fragment, exists):
    assert (fragment in Anchors(NOTE)) == exists


@pytest.mark.parametrize(
    ("fragment", "lines"),
    [
        *[("A", (1, 3)), ("B", (4, 10)), ("## b", (4, 10)), ("B#Use", (5, 6)), ("^id", (3, 3))],
        *[("C++", (7, 7)), ("F# tips", (8, 8)), ("Plan", (9, 10)), ("B#Plan", (9, 10))],
        *[("", None), ("Absent", None), ("^A", None)],
    ],
)
def test_section_lines(fragment, lines):
    assert section_lines(NOTE, fragment) == lines
