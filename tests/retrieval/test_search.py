"""What a search finds: scopes, words in any script, and nothing for nonsense."""

import base64
import unicodedata

import pytest

from tests.cases.test_obsidian import CASES
from tests.retrieval.answers import OTHERS, names, note, paths, warnings

TIERS = {f"{folder}Walrus.md": "A walrus." for folder in ("", "Archive/", "raw/", "Templates/")}


@pytest.mark.parametrize("model", [False, True], ids=["keyword", "hybrid"])
@pytest.mark.parametrize(
    "case", [case for case in CASES if "finds" in case["expect"]], ids=lambda case: case["id"]
)
def test_obsidian_case(case, model, vault_of, request):
    if model:
        request.getfixturevalue("with_model")
    binary = {path: base64.b64decode(data) for path, data in case.get("files_base64", {}).items()}
    vault = vault_of(OTHERS | case["files"] | binary)
    for query in case["expect"]["finds"]:
        assert paths(vault.search_knowledge(query))[:1] == [case["note"]], query


def test_each_scope_searches_its_own_tiers(vault_of):
    vault = vault_of(TIERS)

    def found(**arguments):
        results = vault.search_knowledge("walrus", **arguments)["results"]
        return {each["path"]: tuple(each["authority"].values()) for each in results}

    curated = {"Walrus.md": ("tier1", "curated", "default-searchable")}
    assert found() == curated
    assert found(scope="tier2") == curated | {
        "Archive/Walrus.md": ("tier2", "historical", "explicit-searchable")
    }
    assert found(scope="source") == {"raw/Walrus.md": ("tier3", "source", "source-searchable")}
    assert found(folder="Templates") == found(folder="Archive") == {}


def test_a_result_describes_its_note(vault_of):
    text = note("# Heading\nA walrus. #Sea/Ice", title="Tusks", project="Arctic", status=["new", "Open"])
    answer = vault_of({"a.md": text}).search_knowledge("walrus", mode="keyword")
    (result,) = answer.pop("results")
    assert answer == {"mode": "keyword", "warnings": [], "truncated": False}
    assert set(result) == {"path", "title", "authority", "score", "modifiedAt", "metadata", "evidence"}
    assert result["title"] == "Tusks"
    assert result["metadata"] == {
        "project": ["Arctic"],
        "tags": ["sea/ice"],
        "type": [],
        "status": ["new", "Open"],
    }


def test_ties_go_by_path_and_the_limit_holds(vault_of):
    vault = vault_of({f"n{number:02}.md": "A walrus." for number in reversed(range(70))})
    assert names(vault.search_knowledge("walrus")) == [f"n{number:02}" for number in range(5)]
    assert len(paths(vault.search_knowledge("walrus", limit=10))) == 10


def test_a_long_note_appears_once(vault_of):
    vault = vault_of({"a.md": "".join(f"## Part {n}\nA walrus.\n" for n in range(30)), "b.md": "A walrus."})
    assert sorted(names(vault.search_knowledge("walrus"))) == ["a", "b"]


def test_identifiers_are_found_whole_and_in_parts(vault_of):
    vault = vault_of(
        {
            "ticket.md": "REQ-123 asks for a faster start.",
            "decoy.md": "REQ-124 lists 123 users. Load the config for each user. See v2.1.4 and C.",
            "snake.md": "It calls load_user_config once.",
            "camel.md": "It calls parseInvoiceTotal once.",
            "version.md": "Fixed in v2.4.1 at last.",
            "plus.md": "It is written in C++ throughout.",
            "sharp.md": "It is written in C# throughout.",
        }
    )
    for query, first in {
        "req-123": "ticket",
        "REQ-124": "decoy",
        "load_user_config": "snake",
        "parseInvoiceTotal": "camel",
        "invoice total": "camel",
        "parse_invoice_total": "camel",
        "v2.4.1": "version",
        "C++": "plus",
        "c#": "sharp",
    }.items():
        assert names(vault.search_knowledge(query))[0] == first, query
    assert "snake" in names(vault.search_knowledge("config"))


def test_case_accents_and_width_do_not_matter(vault_of):
    decomposed = unicodedata.normalize("NFD", "Un résumé naïf.")
    vault = vault_of(OTHERS | {"a.md": decomposed, "b.md": "Die Straße in Łódź, ＡＢＣ.", "c.md": "A cafe."})
    for query, name in {
        "resume": "a",
        "RÉSUMÉ": "a",
        "STRASSE": "b",
        "lodz": "b",
        "abc": "b",
        "café": "c",
    }.items():
        assert names(vault.search_knowledge(query)) == [name], query


LANGUAGES = {
    "english": (
        ["We were running the migrations.", "The policies are reviewed yearly.", "Lunch is at noon."],
        {"run migration": 0, "policy review": 1},
    ),
    "german": (
        [
            "Die Rechnungen werden mit der Post verschickt und nicht gefaxt.",
            "Die Datenbanksicherung ist eine Aufgabe für die Nacht und wird geprüft.",
            "Die Häuser sind alt und der Garten ist nicht groß.",
        ],
        {"Wie wird eine Rechnung verschickt?": 0, "Sicherung": 1, "Datenbank": 1, "Haus": 2},
    ),
    "russian": (
        ["Мы обсуждали настройки серверов.", "Книги лежат в библиотеке.", "Ёлка стоит на площади."],
        {"настройка сервера": 0, "где книга": 1, "библиотека": 1, "елки": 2},
    ),
    "japanese": (
        ["東京都でデータベースの設計を学びます。", "京都の寺を訪れました。", "猫が窓のそばで寝ている。"],
        {"データベース設計": 0, "ﾃﾞｰﾀﾍﾞｰｽ": 0, "京都の寺": 1, "猫": 2},
    ),
    "korean": (
        ["데이터베이스를 매일 백업합니다.", "도서관에서 책을 읽었다.", "회의는 월요일에 열립니다."],
        {"데이터베이스 백업": 0, "도서관은 어디": 1, "월요일 회의": 2},
    ),
    "chinese": (
        ["我们每天备份数据库。", "仓库里的数目有据可查。", "会议在星期一举行。"],
        {"如何备份数据库": 0, "数据": 0, "仓库": 1, "星期一的会议": 2},
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_needs_no_setting(language, vault_of, with_model):
    texts, queries = LANGUAGES[language]
    vault = vault_of({f"{number}.md": text for number, text in enumerate(texts)})
    for query, number in queries.items():
        for mode in ("hybrid", "keyword"):
            answer = vault.search_knowledge(query, mode=mode)
            assert names(answer)[:1] == [str(number)], (query, mode)
            assert "corrected" not in warnings(answer), query


def test_the_languages_setting_picks_the_stemmer(vault_of):
    files = {"a.md": "Taloissa asutaan."}
    assert names(vault_of(files).search_knowledge("talo")) == []
    assert names(vault_of(files, '[search]\nlanguages = ["finnish"]').search_knowledge("talo")) == ["a"]


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "semantic"])
def test_nonsense_finds_nothing(mode, vault_of, with_model):
    vault = vault_of(OTHERS)
    for query in ("xqzvw plmokn", "zzzzqqq", "asdfghjkl", "qwzx9981", "???", "🦭", "龘靐"):
        assert paths(vault.search_knowledge(query, mode=mode)) == [], query


def test_an_off_topic_query_is_called_weak(vault_of, with_model):
    vault = vault_of(OTHERS)
    assert "weak-match" in warnings(vault.search_knowledge("kubernetes ingress certificate rotation hour"))
    assert warnings(vault.search_knowledge("when does the train leave for the airport")) == {}


def test_meaning_finds_a_note_without_its_words(vault_of, with_model):
    vault = vault_of(OTHERS | {"a.md": "The physician treats sick patients at the hospital clinic."})
    assert paths(vault.search_knowledge("doctor medicine", mode="keyword")) == []
    for mode in ("hybrid", "semantic"):
        answer = vault.search_knowledge("doctor medicine", mode=mode)
        assert (names(answer)[0], answer["mode"]) == ("a", mode)
        assert "physician" in answer["results"][0]["evidence"][-1]["text"]


def test_the_mode_is_the_one_really_used(vault_of, monkeypatch):
    monkeypatch.delenv("VAULTKIT_MODEL")
    monkeypatch.setenv("HF_HUB_CACHE", "no-such-cache")
    vault = vault_of(OTHERS)
    for mode in ("hybrid", "semantic"):
        answer = vault.search_knowledge("tomatoes", mode=mode)
        assert (names(answer), answer["mode"]) == (["Garden"], "keyword")
        assert "vaultkit model" in warnings(answer)["no-model"]


def test_a_typo_is_corrected_and_the_answer_says_so(vault_of):
    vault = vault_of(OTHERS)
    for typo, word, name in (
        ("orchestar", "orchestra", "Music"),
        ("goalkeper", "goalkeeper", "Football"),
        ("kompost", "compost", "Garden"),
    ):
        answer = vault.search_knowledge(typo)
        assert names(answer) == [name]
        assert typo in warnings(answer)["corrected"] and word in warnings(answer)["corrected"]


def test_what_is_not_a_typo_is_left_alone(vault_of, with_model):
    vault = vault_of(OTHERS | {"a.md": "A bench for REQ-123, load_config.", "Archive/b.md": "A narwhal."})
    for query in ('"orchestar"', "beach", "REQ-124", "load_confog", "narwal"):
        assert "corrected" not in warnings(vault.search_knowledge(query)), query
    assert names(vault.search_knowledge("narwal", scope="tier2"))[0] == "b"


@pytest.mark.parametrize("files", [{}, {"Archive/a.md": "A walrus."}, {"a.md": ""}], ids=str)
def test_an_empty_vault_or_scope_gives_empty_answers(files, vault_of, with_model):
    vault = vault_of(files)
    for query in ("walrus", '"a walrus" -seal', "tag:x", "walrsu 海象"):
        for mode in ("hybrid", "keyword", "semantic"):
            assert paths(vault.search_knowledge(query, mode=mode)) == []
    context = vault.get_context("walrus", code_paths=["src"])
    assert (context["passages"], context["next"]) == ([], None)
    listed = vault.list_notes(scope="source", sort="-date")
    assert (listed["results"], listed["total"], listed["nextCursor"]) == ([], 0, None)
    overview = vault.get_vault_overview(scope="source")
    assert (overview["notes"], overview["folders"], overview["tags"]) == (0, [], [])
