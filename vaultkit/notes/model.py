"""What is known of a note from its bytes alone. Nothing here depends on the note's path.

Offsets index the decoded text, which has no BOM and LF line ends. Lines count from 1, frontmatter included.
Every value is plain JSON data, because the catalogue stores these tuples as arrays.
"""

from typing import Any, Literal, NamedTuple

Lowering = Literal["tier1", "tier2", "source", "excluded", "protected"]
ReferenceKind = Literal["wikilink", "embed", "markdown", "markdown-image", "canvas", "definition", "html"]
# These (reference-style links, `<img src>`) only keep their target from being an orphan.
NOT_LINKS = ("definition", "html")
ProblemCode = Literal[
    "encoding", "invalid-frontmatter", "late-frontmatter", "legacy-property", "nesting", "vaultkit-property"
]


class Marking(NamedTuple):
    """What a note's `vaultkit` property asks for."""

    lowering: Lowering | None
    problem: str | None = None  # for the owner: why a note that did not say `protected` is protected


class Card(NamedTuple):
    """What results and filters need."""

    title: str | None  # the `title` property, else the first H1 outside comments
    aliases: list[str]
    tags: list[str]  # sorted, lower case, without `#`
    comment_tags: list[str]  # those of `tags` that occur in `%%` comments alone
    properties: dict[str, Any]


class Heading(NamedTuple):
    level: int
    text: str
    line: int


class Block(NamedTuple):
    id: str
    line: int  # where the id stands
    first_line: int  # the block that it names
    last_line: int


class Reference(NamedTuple):
    kind: ReferenceKind
    raw: str  # exactly as written
    target: str  # the path part, decoded, in NFC; empty for the note itself
    fragment: str | None  # what follows the first `#`
    alias: str | None
    line: int
    property: str | None = None  # the top-level property that holds it
    commented: bool = False  # inside `%%`


class Citation(NamedTuple):
    """An inline code span of the form `code:PATH#L10-L30@DIGEST`, outside comments."""

    path: str
    first_line: int
    last_line: int
    digest: str
    line: int  # in the note


class Passage(NamedTuple):
    """A searchable stretch of the body, under one heading."""

    start: int
    end: int
    line: int  # of `start`
    headings: list[str]  # outermost first, without commented text


class Problem(NamedTuple):
    code: ProblemCode
    line: int
    message: str  # names the cause and the cure, but not the note


class Note(NamedTuple):
    card: Card
    lowering: Lowering | None
    frontmatter: str | None  # the raw block, without its fences
    body_start: int
    line_count: int
    headings: list[Heading]
    blocks: list[Block]
    references: list[Reference]
    citations: list[Citation]
    passages: list[Passage]
    comments: list[tuple[int, int]]  # sorted, disjoint spans of `%%` and HTML comments, marks included
    problems: list[Problem]


class Canvas(NamedTuple):
    references: list[Reference]
    parse_error: str | None
