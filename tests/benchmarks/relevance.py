"""nDCG@10 on labelled sets, through `vaultkit eval`, with bm25s as the peer of keyword mode."""

import json
import re
import tempfile
import time
from pathlib import Path
from statistics import fmean

import bm25s
import Stemmer

from tests.benchmarks.rows import Row
from vaultkit.evaluation import beir
from vaultkit.evaluation.metrics import quality
from vaultkit.evaluation.run import evaluate_set

GOALS = {"scifact": (0.690, 0.72), "capretrieval-en": (0.745, 0.765), "capretrieval-zh": (0.770, 0.79)}


def with_pairs(text):
    """Han characters alone and in pairs, as words."""

    def split(run):
        return " ".join(["", *run[0], *(run[0][at : at + 2] for at in range(len(run[0]) - 1)), ""])

    return re.sub("[\u4e00-\u9fff]+", split, text)


def bm25s_ndcg(folder):
    with tempfile.TemporaryDirectory() as scratch:
        questions, names = beir.write_vault(folder, Path(scratch))
    records = [json.loads(line) for line in (folder / "corpus.jsonl").read_text().split("\n") if line]
    paths = {id: path for path, id in names.items()}

    def tokens(texts):
        return bm25s.tokenize(
            list(map(with_pairs, texts)),
            token_pattern=r"[\u4e00-\u9fff]+|\b\w\w+\b",
            stemmer=Stemmer.Stemmer("english"),
            return_ids=False,
            show_progress=False,
        )

    index = bm25s.BM25()
    index.index(tokens(f"{each.get('title', '')} {each['text']}" for each in records), show_progress=False)
    found, scores = index.retrieve(tokens(each.query for each in questions), k=10, show_progress=False)
    return fmean(
        quality([paths[records[at]["_id"]] for at in row[own > 0]], question.expected).ndcg
        for row, own, question in zip(found, scores, questions, strict=True)
    )


def relevance(folder, reranker):
    modes = evaluate_set(folder)["modes"]
    must, aim = GOALS.get(folder.name, (None, None))
    yield Row(
        f"{folder.name}: hybrid nDCG@10", modes["hybrid"]["ndcg"], must=must, aim=aim, higher_is_better=True
    )
    peer = bm25s_ndcg(folder)
    keyword = modes["keyword"]["ndcg"]
    yield Row(
        f"{folder.name}: keyword (peer: bm25s)", keyword, "", peer, round(1 - 0.01 / peer, 3), None, True
    )
    yield Row(f"{folder.name}: semantic", modes["semantic"]["ndcg"])
    if reranker:
        start = time.perf_counter()
        report = evaluate_set(folder, ["hybrid"], reranker)
        assert not report["warnings"], report["warnings"]
        yield Row(f"{folder.name}: reranked", report["modes"]["hybrid"]["ndcg"])
        yield Row(f"{folder.name}: reranked, a query", (time.perf_counter() - start) / report["queries"], "s")
