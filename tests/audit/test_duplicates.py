import random
import re
import unicodedata
from itertools import combinations

import pytest

from vaultkit.audit import similarity

TEXT = " ".join(f"word{number}" for number in range(200))


def test_the_copy_to_keep_goes_by_tier_then_links_then_name(find):
    files = {
        **dict.fromkeys(["Archive/A.md", "deep/er/A1.md"], "one"),
        **dict.fromkeys(["B.md", "Linked B.md"], "two"),
        **dict.fromkeys(["C copy.png", "long/way/C.png"], "three"),
        "Links.md": "[[Linked B]] [[Archive/A]]",
    }
    kept = [each["details"]["keep"] for each in find(files, "exact-duplicate")]
    assert kept == ["deep/er/A1.md", "Linked B.md", "long/way/C.png"]


def test_the_settings_are_kept_before_a_copy_in_a_higher_tier(find):
    files = dict.fromkeys(
        ["vaultkit.toml", "wiki/example.toml", "wiki/vaultkit.toml"], 'protected = ["private"]'
    )
    [finding] = find(files, "exact-duplicate", policy="curated")
    assert finding["details"]["keep"] == "vaultkit.toml"


@pytest.mark.parametrize(("kind", "more"), [("exact-duplicate", ""), ("near-duplicate", " more")])
def test_links_to_the_copies_that_would_go_are_mentioned(find, kind, more):
    [finding] = find({"A.md": TEXT, "Archive/B.md": TEXT + more, "C.md": "[[A]]"}, kind)
    assert "break" not in finding["reason"]
    [finding] = find({"D.md": "[[B]]"}, kind)
    assert finding["reason"].endswith("may break links in 1 file.")


def test_notes_that_differ_are_not_said_to_share_everything(find):
    text = " ".join(f"word{number}" for number in range(5_000))
    [finding] = find({"A.md": text, "B.md": f"{text} Never deploy on Fridays."}, "near-duplicate")
    assert "share 99% of" in finding["reason"]


@pytest.mark.parametrize(
    ("ending", "text"),
    [("md", ""), ("md", "\n"), ("md", "---\na: b\n---\n## Log\n- [ ] \n"), ("canvas", "{}"), ("png", "")],
)
def test_blank_files_name_no_copy_to_keep(find, ending, text):
    [finding] = find({f"A.{ending}": text, f"B.{ending}": text}, "exact-duplicate")
    assert (finding["severity"], finding["confidence"], finding["details"]["keep"]) == ("info", "low", None)


def test_an_asset_of_a_size_of_its_own_is_not_hashed(find, opened):
    find({"A.md": "![[a.mp4]] ![[b.png]] ![[c.png]]", "a.mp4": "x" * 999, "b.png": "1", "c.png": "2"})
    assert "a.mp4" not in opened
    assert "b.png" in opened


def test_near_duplicates_ignore_frontmatter_case_and_punctuation(find):
    files = {
        "A.md": TEXT,
        "B.md": f"---\nx: {'y ' * 400}\n---\n{TEXT.upper().replace(' ', ', ')}",
        "C.md": TEXT,
    }
    [finding] = find(files, "near-duplicate")
    assert finding["paths"] == ["A.md", "B.md", "C.md"]
    assert finding["details"]["similarity"] == {"B.md": 1.0, "C.md": 1.0}


@pytest.mark.parametrize(
    ("one", "other"),
    [(TEXT, TEXT), (TEXT[:499], TEXT[:498]), (TEXT, TEXT + " ." * 200), ("-" * 600, "=" * 600)],
    ids=["exact", "short", "length", "no words"],
)
def test_what_is_no_near_duplicate(find, one, other):
    assert find({"A.md": one, "B.md": other}, "near-duplicate") == []


def brute_force(bodies, threshold):
    def shingles(body):
        tokens = re.findall(r"[一-鿿]|[^\W_一-鿿]+", unicodedata.normalize("NFKC", body).casefold())
        return {tuple(tokens[at : at + 5]) for at in range(len(tokens) - 4)}

    sets = {path: shingles(body) for path, body in bodies.items() if len(body) >= 500}
    groups = {path: {path} for path in sets}
    for one, other in combinations(sets, 2):
        short, long = sorted((len(bodies[one]), len(bodies[other])))
        alike = len(sets[one] & sets[other]) / len(sets[one] | sets[other]) >= threshold
        if alike and short / long >= 0.8 and bodies[one] != bodies[other]:
            joined = groups[one] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
    return {tuple(sorted(group)) for group in groups.values() if len(group) > 1}


@pytest.mark.parametrize("seed", range(10))
def test_near_duplicates_equal_a_brute_force_comparison(find, seed):
    rng = random.Random(seed)
    words = [
        *(f"w{number}" for number in range(40)),
        "Café",
        "cafe\u0301",
        "ＡＢ",
        "中文",
        "笔记,",
        "a_b",
        "x—y",
    ]
    template = rng.choices(words, k=rng.choice([0, 60, 140]))
    texts = [template + rng.choices(words, k=rng.randint(5, 220)) for _ in range(15)]
    while len(texts) < 70:
        text = list(rng.choice(texts))
        for _ in range(rng.choice([0, 1, 2, 3, 4, 9])):
            at = rng.randrange(len(text))
            text[at : at + rng.choice([0, 1, 4])] = rng.choices(words, k=rng.choice([1, 1, 12]))
        texts.append(text)
    bodies = {f"N{number}.md": " ".join(text) for number, text in enumerate(texts)}
    for threshold in (0.3, 0.7, 0.88, 0.95, 1):
        found = {tuple(each["paths"]) for each in find(bodies, "near-duplicate", near_threshold=threshold)}
        assert found == brute_force(bodies, threshold)
        assert found or threshold > 0.88


def test_a_pair_exactly_at_the_threshold_counts(find):
    words = [f"word{number:03}" for number in range(104)]
    files = {"A.md": " ".join(words), "B.md": " ".join(words[:92])}  # 88 of 100 shingles
    assert len(find(files, "near-duplicate")) == 1
    assert find(files, "near-duplicate", near_threshold=0.881) == []


@pytest.mark.parametrize(("own_words", "clusters"), [(1, 1), (30, 0)])
def test_templated_notes_are_not_compared_in_pairs(monkeypatch, own_words, clusters):
    compared, real = [], similarity.jaccard
    monkeypatch.setattr(similarity, "jaccard", lambda *sets: compared.append(1) or real(*sets))
    texts = [TEXT + "".join(f" n{note}x{at}" for at in range(own_words)) for note in range(500)]
    sets = list(map(similarity.Shingler().shingles, texts))
    assert len(similarity.clusters(sets, list(map(len, texts)), 0.88)) == clusters
    assert len(compared) < 500


def test_forms_filled_from_few_choices_are_not_compared_in_pairs(monkeypatch):
    compared, real = [], similarity.jaccard
    monkeypatch.setattr(similarity, "jaccard", lambda *sets: compared.append(1) or real(*sets))
    rng = random.Random(0)
    texts = [re.sub(r"word\d*5 ", lambda word: f"{rng.randrange(9)}{word[0]}", TEXT) for _ in range(500)]
    assert (
        similarity.clusters(list(map(similarity.Shingler().shingles, texts)), list(map(len, texts)), 0.88)
        == []
    )
    assert len(compared) < 500
