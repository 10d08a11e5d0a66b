"""A relevance set in BEIR's layout, written out as a vault."""

from pathlib import Path
from typing import NamedTuple

from vaultkit.errors import RequestError
from vaultkit.evaluation.questions import Question, json_lines, read_text
from vaultkit.retrieval.arguments import MAX_QUERY_CHARS


class RelevanceSet(NamedTuple):
    questions: list[Question]  # they expect notes' paths
    names: dict[str, str]  # a note's path -> the document's id


def write_vault(folder: Path, vault: Path) -> RelevanceSet:
    """One note a document. Notes get numbers for names, so that an id can match no query."""
    qrels = next(
        (path for name in ("qrels.tsv", "qrels/test.tsv") if (path := folder / name).is_file()), None
    )
    if qrels is None:
        raise RequestError(
            f"{folder} is not a BEIR folder: it needs corpus.jsonl, queries.jsonl and qrels.tsv."
        )
    paths = {}
    for number, (id, (title, text)) in enumerate(_records(folder / "corpus.jsonl").items()):
        paths[id] = f"{900_000_000 + number}.md"
        heading = f"# {' '.join(title.split())}\n" if title.strip() else ""
        (vault / paths[id]).write_bytes(f"{heading}\n{text}\n".encode(errors="replace"))
    gains = _gains(qrels)
    questions = [
        Question(
            text[:MAX_QUERY_CHARS],
            {paths.get(document, document): gain for document, gain in gains[id].items()},
        )
        for id, (_, text) in _records(folder / "queries.jsonl").items()
        if id in gains and text.strip()
    ]
    if not questions:
        raise RequestError(
            f"{qrels} labels none of the queries in queries.jsonl; check that they belong together."
        )
    return RelevanceSet(questions, {path: id for id, path in paths.items()})


def _records(path: Path) -> dict[str, tuple[str, str]]:
    records = {}
    for place, record in json_lines(read_text(path), str(path)):
        if not isinstance(record, dict) or "_id" not in record or not isinstance(record.get("text"), str):
            raise RequestError(f'{place} needs "_id" and "text".')
        records[str(record["_id"])] = str(record.get("title") or ""), record["text"]
    return records


def _gains(path: Path) -> dict[str, dict[str, float]]:
    gains: dict[str, dict[str, float]] = {}
    for number, line in enumerate(read_text(path).strip().split("\n"), 1):
        try:
            query, document, gain = line.split("\t")
            if float(gain) > 0:
                gains.setdefault(query, {})[document] = float(gain)
        except ValueError:
            if number > 1:  # the first line may be a header
                raise RequestError(
                    f"{path}, line {number} must be a query, a document and a score, with tabs."
                ) from None
    return gains
