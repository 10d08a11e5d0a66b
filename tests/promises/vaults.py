"""Generated vaults. Few words and fewer names, so that notes compete for every rank and link."""

import json
import os
import random
import zlib

SEEDS = range(*map(int, os.environ.get("PROMISE_SEEDS", "0:2").split(":")))  # FIRST:END, for a longer run

_WORDS = """payment payments retry retries retrying invoice ledger gateway timeout cache queue deploy rollback
database migration index backup alert latency customer refund token session garden recipe train winter
the of and for with café résumé REQ-123 load_user_config loadBalancer v2.4.1 支付 数据库 Zahlung"""
WORDS = _WORDS.split()
# What only secrets say. Queries ask for these too, and for near misses of them.
SECRET_WORDS = (
    "zanzibar",
    "quixotry",
    "paymant",
    "retried",
    "ledgerbook",
    "und",
    "der",
    "nicht",
    "ist",
    "mit",
)
NAMES = (
    "Payments",
    "Retry policy",
    "Ledger",
    "Café",
    "Backup",
    "Deploy",
    "Cache",
    "Home",
    "Plan",
    "Zanzibar",
)
FOLDERS = {
    "tier1": ("wiki", "wiki/Deep", "Projects/Pay/Decisions"),
    "tier2": ("wiki/Sources", "Projects/Pay/Reviews"),
    "source": ("raw",),
    "excluded": ("Inbox", "Elsewhere"),
}
ALL_FOLDERS = [folder for folders in FOLDERS.values() for folder in folders]
PREFIXES = ("wiki/Privé", "Private", "wiki/Deep/Diary.md")
MARK = "---\nvaultkit: protected\n---\n"
_SECRET_FOLDERS = ("wiki/Privé", "WIKI/PRIVE\u0301", "Private", "private/a", "Ｐｒｉｖａｔｅ")
_HEADINGS = ("Overview", "Steps", "Risks")


def config(protected=PREFIXES, policy="curated"):
    return f'policy = "{policy}"\nprotected = {json.dumps(list(protected))}\n'


class Author:
    def __init__(self, root, seed):
        self.root = root
        self.random = random.Random(seed)
        self.write("vaultkit.toml", config())

    def write(self, path, text):
        """The mtime follows from the path and text, so that answers can be compared byte for byte."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        os.utime(file, (1.7e9 + zlib.crc32((path + text).encode()) % 10**7,) * 2)

    def paths(self):
        return sorted(file.relative_to(self.root).as_posix() for file in self.root.rglob("*.md"))

    def path(self, folders=ALL_FOLDERS):
        return f"{self.random.choice(folders)}/{self.random.choice(NAMES[:-1])}.md"

    def words(self, most, vocabulary=WORDS):
        return " ".join(self.random.choices(vocabulary, k=self.random.randint(1, most)))

    def link(self):
        name = self.random.choice([*NAMES, "Diary", "Hidden"])
        forms = (
            "[[{}]]",
            "![[{}]]",
            "[[{}#Steps|see]]",
            "[[Private/{}]]",
            "[[wiki/{}]]",
            "[a](<../Private/{}.md>)",
        )
        return self.random.choice(forms).format(name)

    def note(self, vocabulary=WORDS, front=""):
        pick = self.random.choice
        properties = [
            f"tags: [{pick(vocabulary)}, team/{pick(vocabulary)}]",
            f"aliases: [{pick(NAMES)}]",
            f"type: {pick(['decision', 'runbook'])}",
            f"status: {pick(['accepted', 'superseded'])}",
            f"priority: {self.random.randint(1, 3)}",
            f"{pick(vocabulary)}: {self.words(3, vocabulary)}",
            f'{pick(["supersedes", "superseded_by", "contradicts", "depends_on"])}: "[[{pick(NAMES)}]]"',
        ]
        lines = ["---", front, *self.random.sample(properties, self.random.randint(0, 5)), "---"]
        for heading in self.random.sample(_HEADINGS, self.random.randint(0, 3)):
            lines += [
                f"## {heading}",
                f"{self.words(pick([8, 40, 260]), vocabulary)}. {self.link()} {self.link()}",
            ]
        return "\n".join(lines) + "\n"

    def populate(self, count=45):
        for _ in range(count):
            self.write(self.path(), self.note())
        card = {
            "id": "1",
            "type": "file",
            "file": "Private/Zanzibar.md",
            "x": 0,
            "y": 0,
            "width": 1,
            "height": 1,
        }
        self.write("wiki/Board.canvas", json.dumps({"nodes": [card], "edges": []}))
        return self

    def add_secrets(self, seed):
        """Under prefixes and by property, with the names and words of visible notes. Uses its own dice."""
        own, self.random = self.random, random.Random(f"secrets {seed}")
        vocabulary = [*WORDS, *SECRET_WORDS * 4]
        for path in (
            "Private/Zanzibar.md",
            "wiki/Deep/Diary.md",
            *(self.path(_SECRET_FOLDERS) for _ in range(20)),
        ):
            self.write(path, self.note(vocabulary))
        self.write("Private/Plan.canvas", '{"nodes": []}')
        self.write("Private/scan.png", "zanzibar")
        marks = ("vaultkit: protected", "VaultKit: Protected\nbroken: [", "vaultkit: whatever")
        places = (self.path([*ALL_FOLDERS, "wiki/Marked", "."]) for _ in range(25))
        for path in ("wiki/Hidden.md", "wiki/Zanzibar.md", *places):
            if not (self.root / path).exists():
                self.write(path, self.note(vocabulary, self.random.choice(marks)))
        self.random = own
        return self

    def searches(self, scope, count=8):
        """Calls that see one scope alone."""
        pick, asked = self.random.choice, [*WORDS, *SECRET_WORDS, "zanzibat", "ledgr", *NAMES]
        filters = ({}, {}, {"type": "decision"}, {"tags": ["team"]}, {"folder": "wiki"})
        calls = [("get_vault_overview", {}), ("list_notes", {"folder": "Private"})]
        calls += [("search_knowledge", {"query": "retry the payment ledger", "explain": True, "limit": 10})]
        calls += [("list_notes", {"sort": sort, "limit": 7}) for sort in ("path", "-modified", "priority")]
        for _ in range(count):
            query = pick(["{}", "{}", '"{}"', "{} -cache"]).format(self.words(3, asked))
            mode = pick(["hybrid", "keyword", "semantic"])
            calls += [
                (
                    "search_knowledge",
                    {"query": query, "mode": mode, "explain": True, "limit": 10, **pick(filters)},
                ),
                ("get_context", {"objective": self.words(6, asked), "max_chars": pick([600, 6_000])}),
            ]
        return [(tool, {**arguments, "scope": scope}) for tool, arguments in calls]

    def calls(self):
        """To every tool, for notes that are visible, protected and missing."""
        calls = [call for scope in ("default", "tier2", "source") for call in self.searches(scope, 5)]
        paths = [*(self.path() for _ in range(10)), *self.random.sample(NAMES, 3), "[[Zanzibar]]", "Hiden"]
        for path in (*paths, "wiki/Hidden.md", "Private/Zanzibar.md"):
            calls += [
                ("get_note_metadata", {"path": path}),
                ("get_note_section", {"path": path, "heading": self.random.choice(_HEADINGS)}),
                ("get_related_notes", {"path": path, "similar": True, "limit": 10}),
            ]
        return calls
