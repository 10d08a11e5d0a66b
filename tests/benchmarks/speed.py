"""Speed and memory against qmd and an empty MCP server, and at ten times the notes."""

import json
import random
import re
import shutil
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks.programs import Server, resident_mb, seconds, seconds_and_peak_mb
from tests.benchmarks.rows import Row

VAULTKIT = str(Path(sys.executable).with_name("vaultkit"))
EMPTY_SERVER = [sys.executable, "-c", "from mcp.server import MCPServer; MCPServer('empty').run()"]
SETTLING_SECONDS = 3  # files this new are hashed again on every run


def sample_queries(vault, count=100):
    """Two to five neighbouring words from random notes, so that every tool can find something."""
    chance, notes, queries = random.Random(1), sorted(vault.rglob("*.md")), {}
    while len(queries) < count:
        text = re.sub(r"%%.*?%%|<!--.*?-->", "", chance.choice(notes).read_text(errors="replace"), flags=re.S)
        if runs := re.findall(r"(?<![\w/])(?:[A-Za-z]{2,} ){6,}", text):
            words, length = chance.choice(runs).split(), chance.randint(2, 5)
            start = chance.randrange(len(words) - length + 1)
            queries[" ".join(words[start : start + length]).lower()] = None
    return list(queries)


def ours(command, vault, *args):
    return [VAULTKIT, command, *args, "--vault", str(vault), "--policy", "open"]


def search_times(server, queries):
    answer = server.call("search_knowledge", {"query": "warm up"})
    assert answer["structuredContent"]["mode"] == "hybrid", "run `vaultkit model distill` first"
    return [server.milliseconds("search_knowledge", {"query": query, "limit": 10}) for query in queries]


def qmd_times(server, queries):
    def timed(query):
        return server.milliseconds(
            "query", {"searches": [{"type": "lex", "query": query}], "rerank": False, "limit": 10}
        )

    timed("warm up")
    return [timed(query) for query in queries]


def in_turn(one, other, arguments):
    """The medians of two measurements, taken alternately so that both meet the same load."""
    return map(median, zip(*((one(each), other(each)) for each in arguments), strict=True))


def against_qmd(source, qmd, scratch, env):
    vault = Path(shutil.copytree(source, scratch / "vault", ignore=shutil.ignore_patterns(".vaultkit")))
    queries = sample_queries(vault)
    time.sleep(SETTLING_SECONDS)

    def our_cold(_):
        shutil.rmtree(vault / ".vaultkit", ignore_errors=True)
        return seconds(ours("index", vault), env)

    def qmd_cold(_):
        for folder in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            shutil.rmtree(Path(env[folder], "qmd"), ignore_errors=True)
        return seconds([qmd, "collection", "add", str(vault), "--name", "vault"], env)

    def start(command):
        with Server(command, env) as server:
            return server.start_seconds

    cold, peer = in_turn(our_cold, qmd_cold, range(3))
    yield Row("Cold index", cold, "s", peer, 0.8, 0.5)
    mine, peer = in_turn(
        lambda _: seconds(ours("index", vault), env), lambda _: seconds([qmd, "update"], env), range(7)
    )
    yield Row("Index, nothing changed", mine, "s", peer, 0.4, 0.2)
    mine, peer = in_turn(
        lambda query: seconds(ours("search", vault, query, "--limit", "10", "--json"), env),
        lambda query: seconds([qmd, "search", query, "-n", "10", "--json"], env),
        queries[:15],
    )
    yield Row("One search process", mine, "s", peer, 2, 1)
    mine, peer = in_turn(lambda _: start(ours("serve", vault)), lambda _: start(EMPTY_SERVER), range(9))
    yield Row("Start to tools/list (peer: an empty server)", mine, "s", peer, 1.3, 1.1)

    def serving(command, search_times):
        """On a new server, so that no query has been seen before."""
        with Server(command, env) as server:
            times = search_times(server, queries)
            return median(times), quantiles(times, n=20)[-1], resident_mb(server.process.pid)

    rounds = [
        serving(ours("serve", vault), search_times) + serving([qmd, "mcp"], qmd_times) for _ in range(7)
    ]
    p50, p95, memory, peer_p50, peer_p95, peer_memory = map(median, zip(*rounds, strict=True))
    yield Row("MCP search p50", p50, "ms", peer_p50, 0.3, 0.1)
    yield Row("MCP search p95", p95, "ms", peer_p95, 0.6, 0.3)
    yield Row("Memory while serving", memory, "MB", peer_memory, 1.25, 0.8)
    with Server(ours("serve", vault), env) as server:
        answers = [server.call("search_knowledge", {"query": query}) for query in queries]
        sizes = [len(answer["content"][0]["text"].encode()) for answer in answers]
        fields = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in server.tools]
    yield Row("Definitions of the seven tools", len(json.dumps(fields)), "bytes", must=7_000)
    yield Row("Default search answer, median", median(sizes), "bytes")
    yield Row("Default search answer, largest", max(sizes), "bytes", must=5_000)


def ten_times(source, scratch, env):
    """Ten copies, each note with a line of its own so that no two are the same."""
    once, large = scratch / "once", scratch / "large"
    for target in (once, *(large / f"copy {number}" for number in range(10))):
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(".vaultkit"))
        for number, note in enumerate(sorted(target.rglob("*.md"))):
            with note.open("a") as stream:
                stream.write(f"\n\nFiled as {target.name.replace(' ', '')}n{number}.\n")
    time.sleep(SETTLING_SECONDS)
    small, _ = seconds_and_peak_mb(ours("index", once), env)
    taken, peak = seconds_and_peak_mb(ours("index", large), env)
    yield Row("Ten times: index (peer: one copy)", taken, "s", small, 12, 10)
    yield Row("Ten times: peak memory", peak, "MB", must=2_048, aim=1_024)
    with Server(ours("serve", large), env) as server:
        yield Row(
            "Ten times: search p50", median(search_times(server, sample_queries(once))), "ms", must=25, aim=10
        )
        notes = random.Random(1).sample(sorted(large.rglob("*.md")), 5)
        delays = [edit_to_searchable(server, note, f"marker{number}x") for number, note in enumerate(notes)]
        yield Row("Ten times: one edit searchable, slowest of 5", max(delays), "s", must=2, aim=1)


def edit_to_searchable(server, note, word):
    time.sleep(1)
    start = time.perf_counter()
    with note.open("a") as stream:
        stream.write(f"\n{word}\n")
    while not server.call("search_knowledge", {"query": f'"{word}"'})["structuredContent"]["results"]:
        assert time.perf_counter() - start < 60
        time.sleep(0.02)
    return time.perf_counter() - start
