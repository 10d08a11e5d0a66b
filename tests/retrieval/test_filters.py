"""Every filter, in each of the three calls that take them."""

import os
from datetime import datetime

from tests.retrieval.answers import names, note

FILES = {
    "Work/a.md": note(
        "walrus one #Team/Core",
        project="Payments",
        type="Decision",
        status=["accepted", "Urgent"],
        priority=2,
        due="2025-01-31",
        owner="[[People/Ada Byron|Ada]]",
        done=True,
        version="1.10",
        serial=9007199254740993,
    ),
    "Work/Deep/b.md": note(
        "walrus two",
        Project="[[Payments]]",
        type="runbook",
        status="accepted later",
        tags=["team", "été"],
        priority=10,
        due="2025-01-31T18:30",
        owner=["[[Bo]]", "Cy"],
        done=False,
        version="1.1",
        serial=9007199254740992,
    ),
    "Workshop/c.md": note(
        "walrus three #teamwork", project="Payments EU", priority="3", due="[[Daily/2025-02-01]]"
    ),
    "d.md": note("walrus four", priority="high", due="2024-12-31 23:30:00 -0200", status=None),
}


def check(vault, cases):
    for filters, expected in cases:
        listed = vault.list_notes(**filters)
        assert ("".join(sorted(names(listed))), listed["total"]) == (expected, len(expected)), filters
        assert "".join(sorted(names(vault.search_knowledge("walrus", **filters)))) == expected, filters
        assert "".join(sorted(names(vault.get_context("walrus", **filters)))) == expected, filters


def test_project_type_and_status_match_a_whole_value(vault_of):
    cases = [
        ({"project": "payments"}, "ab"),
        ({"project": "[[Payments]]"}, "ab"),
        ({"project": "Pay"}, ""),
        ({"type": "DECISION"}, "a"),
        ({"status": "accepted"}, "a"),
        ({"status": "urgent"}, "a"),
        ({"project": "Payments", "type": "runbook"}, "b"),
    ]
    check(vault_of(FILES), cases)


def test_folders_and_tags_match_whole_segments(vault_of):
    cases = [
        ({"folder": "Work"}, "ab"),
        ({"folder": "work/deep/"}, "b"),
        ({"folder": "Deep"}, ""),
        ({"folder": "."}, "abcd"),
        ({"tags": ["team"]}, "ab"),
        ({"tags": ["#TEAM/core"]}, "a"),
        ({"tags": ["core"]}, ""),
        ({"tags": ["team", "E\u0301te\u0301"]}, "b"),
        ({"tags": []}, "abcd"),
    ]
    check(vault_of(FILES), cases)


def test_properties_understand_lists_numbers_dates_and_links(vault_of):
    cases = [
        ({"priority": 2}, "a"),
        ({"priority": "2.0"}, "a"),
        ({"priority": 3}, "c"),
        ({"priority": [2, "high"]}, "ad"),
        ({"priority": {"gte": 3}}, "bc"),
        ({"priority": {"gte": 2, "lte": "3"}}, "ac"),
        ({"priority": {"gte": None, "lte": 2}}, "a"),
        ({"serial": 9007199254740993}, "a"),
        ({"version": "1.1"}, "b"),
        ({"done": True}, "a"),
        ({"done": "false"}, "b"),
        ({"done": 1}, ""),
        ({"due": "2025-01-31"}, "ab"),
        ({"due": "2025-01-31T19:30:00+01:00"}, "b"),
        ({"due": {"gte": "2025-01-01", "lte": "2025-01-31"}}, "abd"),
        ({"due": {"lte": "2025-01-31T12:00:00Z"}}, "ad"),
        ({"due": {"gte": "2025-02-01", "lte": "9999-12-31"}}, "c"),
        ({"owner": "ada byron"}, "a"),
        ({"owner": "[[Ada Byron]]"}, "a"),
        ({"owner": "[[Robots/Ada Byron]]"}, ""),
        ({"Owner": "cy", "done": False}, "b"),
        ({"unknown": "x"}, ""),
        ({}, "abcd"),
    ]
    check(vault_of(FILES), [({"properties": properties}, expected) for properties, expected in cases])


def test_modified_after_and_before(vault_of):
    vault = vault_of(FILES)
    for day, path in enumerate(FILES, 1):
        os.utime(vault.root / path, (datetime.fromisoformat(f"2025-03-0{day}T12:00Z").timestamp(),) * 2)
    cases = [
        ({"modified_after": "2025-03-03"}, "cd"),
        ({"modified_before": "2025-03-03"}, "ab"),
        ({"modified_after": "2025-03-02T13:30:00+02:00", "modified_before": "2025-03-03T12:00:01Z"}, "bc"),
    ]
    check(vault, cases)
    assert vault.get_note_metadata("d.md")["modifiedAt"] == "2025-03-04T12:00:00.000Z"


def test_a_filter_finds_a_note_that_many_others_outrank(vault_of, with_model):
    files = {f"Walrus {number}.md": "Walrus, walrus." for number in range(80)}
    vault = vault_of(files | {"z.md": note("Many words, and at last a walrus.", type="rare")})
    assert names(vault.search_knowledge("walrus", type="rare")) == ["z"]
