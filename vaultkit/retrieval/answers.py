"""The shapes of answers. They are plain JSON data, the same in Python, on the command line and over MCP."""

from typing import Any, Literal, NotRequired, TypedDict

from vaultkit.policy.tiers import Authority

Scope = Literal["default", "tier2", "source"]
Mode = Literal["hybrid", "keyword", "semantic"]


class Notice(TypedDict):
    code: str
    message: str


class Answer(TypedDict):
    warnings: list[Notice]
    truncated: bool


class NoteSummary(TypedDict):
    path: str
    title: str
    authority: Authority


class Metadata(TypedDict):
    project: list[str]
    tags: list[str]
    type: list[str]
    status: list[str]


class ListedNote(NoteSummary):
    modifiedAt: str
    metadata: Metadata


class Evidence(TypedDict):
    kind: Literal["title", "heading", "alias", "tag", "frontmatter", "body", "path"]
    text: str
    heading: str | None
    line: int | None


class SearchHit(ListedNote):
    score: float
    evidence: list[Evidence]
    supersededBy: NotRequired[list[str]]
    explanation: NotRequired[dict[str, float]]


class SearchAnswer(Answer):
    results: list[SearchHit]
    mode: Mode


class OutlineEntry(TypedDict):
    level: int
    text: str
    line: int


class MetadataAnswer(NoteSummary, Metadata, Answer):
    aliases: list[str]
    properties: dict[str, Any]
    headings: list[OutlineEntry]
    outgoingLinks: list[str]
    backlinks: list[str]
    sizeBytes: int
    lineCount: int
    modifiedAt: str


class SectionAnswer(NoteSummary, Answer):
    heading: str | None
    content: str
    charsReturned: int
    bytesReturned: int
    nextOffset: int | None


class RelatedNote(NoteSummary):
    relationship: Literal["mutual", "outgoing", "backlink", "similar"]
    evidence: str


class RelatedAnswer(Answer):
    results: list[RelatedNote]


class ContextPassage(NoteSummary):
    heading: str | None
    startLine: int
    endLine: int
    text: str
    why: str
    stale: NotRequired[bool]  # present, and true, when code that it cites has changed


class Gap(TypedDict):
    kind: Literal["weak-match", "missing-terms", "budget-limited", "stale", "conflict"]
    message: str


class NextCall(TypedDict):
    tool: str
    arguments: dict[str, Any]


class ContextAnswer(Answer):
    passages: list[ContextPassage]
    gaps: list[Gap]
    next: NextCall | None


class ListAnswer(Answer):
    results: list[ListedNote]
    total: int
    nextCursor: str | None


class Count(TypedDict):
    name: str
    count: int


class OverviewAnswer(Answer):
    notes: int
    folders: list[Count]
    tags: list[Count]
    properties: list[Count]
    mode: Mode


class IndexAnswer(TypedDict):
    notes: int
    parsed: int
    removed: int
    passages: int
    mode: Mode
