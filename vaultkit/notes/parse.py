"""From a note's bytes to all that is known of it."""

from vaultkit.notes.body import read_body
from vaultkit.notes.marking import marking
from vaultkit.notes.model import Card, Note, Problem
from vaultkit.notes.passages import cut_passages, shown_headings
from vaultkit.notes.properties import read_frontmatter
from vaultkit.notes.text import blank_comments, decode


def parse_note(data: bytes) -> Note:
    """Never raises: whatever is wrong with the note is in its `problems`."""
    text, encoding_problem = decode(data)
    marked = marking(text)
    front = read_frontmatter(text)
    body = read_body(text, front.body_start)
    visible = blank_comments(text, body.comments)
    shown = shown_headings(visible, body)

    problems = [encoding_problem] if encoding_problem else []
    if marked.problem:
        problems.append(Problem("vaultkit-property", 1, marked.problem))
    open_tags = front.tags | body.tags
    card = Card(
        title=front.title or next((words for _, level, words in shown if level == 1 and words), None),
        aliases=front.aliases,
        tags=sorted(open_tags | body.comment_tags),
        comment_tags=sorted(body.comment_tags - open_tags),
        properties=front.properties,
    )
    return Note(
        card=card,
        lowering=marked.lowering,
        frontmatter=front.raw,
        body_start=front.body_start,
        line_count=text.count("\n") + (text[-1:] not in ("", "\n")),
        headings=[placed.heading for placed in body.headings],
        blocks=body.blocks,
        references=front.references + body.references,
        citations=body.citations,
        passages=cut_passages(visible, front.body_start, body, shown),
        comments=body.comments,
        problems=problems + front.problems + body.problems,
    )
