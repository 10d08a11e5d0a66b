"""list_notes and get_vault_overview."""

import os

import pytest

from tests.retrieval.answers import names, note, paths, warnings
from vaultkit import RequestError

FILES = {
    "a.md": note(date="2025-03-01", rank=10, owner="[[Zoe]]"),
    "b.md": note(date="TBD", rank=9.5, owner="ada"),
    "c.md": note(date="2025-03-01T08:00", rank="2", owner="Bo"),
    "d.md": note(date="", rank=10),
    "e.md": note(date="[[2024-12-24]]", rank=[-1, 50], owner="bo"),
    "f.md": "No properties.",
    "Archive/g.md": note(date="2026-01-01"),
}


@pytest.mark.parametrize(
    "sort, order",
    [
        ("path", "abcdef"),
        ("-path", "fedcba"),
        ("modified", "fedcba"),
        ("-modified", "abcdef"),
        ("date", "eacbdf"),
        ("-date", "caebdf"),
        ("rank", "ecbadf"),
        ("-rank", "adbcef"),
        ("Owner", "bceadf"),
    ],
)
def test_pages_of_any_size_give_the_same_order(sort, order, vault_of):
    vault = vault_of(FILES)
    for age, path in enumerate(FILES):
        os.utime(vault.root / path, (1e9 - age,) * 2)
    for limit in (1, 4, 6):
        pages = [vault.list_notes(sort=sort, limit=limit)]
        while cursor := pages[-1]["nextCursor"]:
            pages.append(vault.list_notes(sort=sort, limit=limit, cursor=cursor))
        assert "".join(name for page in pages for name in names(page)) == order
        assert all(page["results"] and page["total"] == 6 and not page["warnings"] for page in pages)


def test_a_page_follows_on_after_edits(vault_of):
    vault = vault_of(FILES)
    cursor = vault.list_notes(limit=2)["nextCursor"]
    (vault.root / "b.md").unlink()
    (vault.root / "0.md").write_text("Earlier.")
    assert names(vault.list_notes(cursor=cursor)) == list("cdef")


def test_a_cursor_is_for_one_sort(vault_of):
    vault = vault_of(FILES)
    with pytest.raises(RequestError, match="this sort"):
        vault.list_notes(sort="-date", cursor=vault.list_notes(limit=1)["nextCursor"])


def test_a_sort_that_orders_nothing_says_so(vault_of):
    answer = vault_of(FILES).list_notes(sort="-modifiedAt")
    assert names(answer) == list("abcdef")
    assert '"modifiedAt"' in warnings(answer)["not-sorted"]


def test_twenty_notes_are_listed_unless_more_are_asked_for(vault_of):
    vault = vault_of({f"{number}.md": "Text." for number in range(101)})
    assert [len(paths(vault.list_notes(limit=limit))) for limit in (None, 100)] == [20, 100]


def test_an_overview_counts_one_scope(vault_of):
    vault = vault_of(
        {
            "wiki/a.md": note("#x #X #y", status="new"),
            "wiki/deep/b.md": note("#y", status="old", owner="Bo"),
            "c.md": "Text.",
            "wiki/picture.png": "",
            "Archive/d.md": note("#past", closed=True),
            "raw/e.md": "#raw",
            "Templates/f.md": "#template",
        }
    )

    def counts(scope):
        answer = vault.get_vault_overview(scope=scope)
        assert (answer["mode"], answer["truncated"]) == ("keyword", False)
        lists = (answer[name] for name in ("folders", "tags", "properties"))
        return answer["notes"], *([(each["name"], each["count"]) for each in items] for items in lists)

    assert counts("default") == (
        3,
        [("wiki", 2), ("wiki/deep", 1)],
        [("y", 2), ("x", 1)],
        [("status", 2), ("owner", 1)],
    )
    assert counts("source") == (1, [("raw", 1)], [("raw", 1)], [])
    assert counts("tier2")[::2] == (4, [("y", 2), ("past", 1), ("x", 1)])
