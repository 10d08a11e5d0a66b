"""Drawing the tools' answers for a person."""

import json
import shlex

from rich.text import Text

from vaultkit.cli import output
from vaultkit.cli.drawing import columns, print_indented
from vaultkit.cli.highlight import matches, query_stems
from vaultkit.cli.output import one_line
from vaultkit.cli.styles import path_text, tier_of, title_text
from vaultkit.errors import counted
from vaultkit.retrieval import answers

_MATCH = "bold yellow"
_ARROWS = {"mutual": "↔", "outgoing": "→", "backlink": "←", "similar": "≈"}


def _marked(text: Text, wanted: frozenset[str]) -> Text:
    for start, end in matches(text.plain, wanted):
        text.stylize(_MATCH, start, end)
    return text


def _located(note: answers.NoteSummary, suffix: str = "") -> Text:
    """The path, and the tier where it is not the usual one."""
    place = path_text(note["path"], suffix)
    return (
        place
        if note["authority"]["tier"] == "tier1"
        else Text.assemble(place, "  ", tier_of(note["authority"]))
    )


def draw_search(answer: answers.SearchAnswer, query: str) -> None:
    console, wanted = output.console(), query_stems(query)
    for rank, hit in enumerate(answer["results"], 1):
        title = _marked(title_text(hit["title"]), wanted)
        console.print(Text.assemble((f"{rank:>2} ", "dim"), title, (f"  {hit['score']:.2f}", "dim")))
        console.print(Text("   ") + _located(hit), soft_wrap=True)
        for newer in hit.get("supersededBy", ()):
            print_indented(console, Text.assemble(("superseded by ", "red"), path_text(newer)), 3)
        for each in hit["evidence"]:
            text = one_line(each["text"])
            if each["kind"] in ("title", "path") or text == title.plain:
                continue  # shown above
            heading = one_line(each["heading"] or "") if each["kind"] == "body" else each["kind"]
            place = [f"L{each['line']}" if each["line"] else "", "" if heading == title.plain else heading]
            lead = Text(f"{' '.join(filter(None, place))}: ", "dim")
            print_indented(console, Text.assemble(lead, _marked(Text(text), wanted)), 3)
        if parts := hit.get("explanation"):
            print_indented(
                console, Text(", ".join(f"{name} {value:g}" for name, value in parts.items()), "magenta"), 3
            )
        console.print()
    found = counted(len(answer["results"]), "result") if answer["results"] else "No results"
    console.print(Text(f"{found} ({answer['mode']} search)", "dim"))
    _say_if_cut(answer)


def draw_context(answer: answers.ContextAnswer, objective: str) -> None:
    console, wanted = output.console(), query_stems(objective)
    for passage in answer["passages"]:
        names = dict.fromkeys(filter(None, (passage["title"], passage["heading"])))
        console.print(title_text(" › ".join(names)))
        console.print(_located(passage, f":{passage['startLine']}-{passage['endLine']}"), soft_wrap=True)
        console.print(Text(one_line(passage["why"]), "dim"))
        print_indented(console, _marked(Text(output.safe(passage["text"])), wanted), 2)
        console.print()
    if not answer["passages"]:
        console.print(Text("No passages", "dim"))
    for gap in answer["gaps"]:
        console.print(Text.assemble((f"{gap['kind']}: ", "yellow"), gap["message"]))
    if call := answer["next"]:
        console.print(Text(f"Next: {_command(call)}", "dim"), soft_wrap=True)


def _command(call: answers.NextCall) -> str:
    """A suggested tool call, as a command where it has a simple one."""
    arguments = dict(call["arguments"])
    name, subject = {
        "get_note_section": ("read", "path"),
        "get_note_metadata": ("info", "path"),
        "search_knowledge": ("search", "query"),
        "get_context": ("context", "objective"),
    }.get(call["tool"], ("", ""))
    flags = {"heading": "--heading", "maxChars": "--max-chars", "offset": "--offset", "scope": "--scope"}
    if subject not in arguments or not arguments.keys() <= {subject, *flags}:
        return f"{call['tool']} {json.dumps(arguments, ensure_ascii=False)}"
    words = ["vaultkit", name, arguments.pop(subject)]
    return shlex.join(
        [*words, *(word for key, value in arguments.items() for word in (flags[key], str(value)))]
    )


def draw_list(answer: answers.ListAnswer) -> None:
    console, notes = output.console(), answer["results"]
    fields = [field for field in ("type", "status") if any(dict(note["metadata"])[field] for note in notes)]
    table = columns("Path", "Modified", *map(str.title, fields))
    table.columns[1].no_wrap = True
    for note in notes:
        values = {"type": note["metadata"]["type"], "status": note["metadata"]["status"]}
        table.add_row(
            _located(note), note["modifiedAt"][:10], *(one_line(", ".join(values[field])) for field in fields)
        )
    if notes:
        console.print(table, "")
    console.print(Text(f"{len(notes)} of {counted(answer['total'], 'note')}", "dim"))
    if answer["nextCursor"]:
        output.note(f"There are more: add --cursor {shlex.quote(answer['nextCursor'])}")


def draw_info(answer: answers.MetadataAnswer) -> None:
    console = output.console()
    console.print(title_text(answer["title"]))
    console.print(path_text(answer["path"]), soft_wrap=True)
    size = f"{counted(answer['lineCount'], 'line')}, {counted(answer['sizeBytes'], 'byte')}"
    console.print(
        Text.assemble(
            tier_of(answer["authority"]), (f", {size}, modified {answer['modifiedAt'][:10]}", "dim")
        )
    )
    properties = columns("", "")
    for name, value in {**answer["properties"], "aliases": answer["aliases"], "tags": answer["tags"]}.items():
        if value not in (None, "", []):
            properties.add_row(Text(one_line(name), "dim"), one_line(_value(value)))
    if properties.row_count:
        console.print("", properties)
    lists = {
        "Outline": [
            Text.assemble((f"{each['line']:>4}  ", "dim"), "  " * (each["level"] - 1), one_line(each["text"]))
            for each in answer["headings"]
        ],
        "Links to": [Text("  ") + path_text(path) for path in answer["outgoingLinks"]],
        "Linked from": [Text("  ") + path_text(path) for path in answer["backlinks"]],
    }
    for name, lines in lists.items():
        if lines:
            console.print(Text("\n").join([Text(), Text(name, "bold"), *lines]), soft_wrap=True)
    _say_if_cut(answer)


def _value(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_value, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def draw_related(answer: answers.RelatedAnswer) -> None:
    console = output.console()
    for note in answer["results"]:
        kind = note["relationship"]
        console.print(Text.assemble((f"{_ARROWS[kind]} {kind:<8}  ", "dim"), _located(note)), soft_wrap=True)
        print_indented(console, Text(one_line(note["evidence"])), 12)
    if not answer["results"]:
        console.print(Text("No related notes", "dim"))
    if answer["truncated"]:
        output.note("There are more: raise --limit, or see them all with `vaultkit info`.")


def _say_if_cut(answer: answers.Answer) -> None:
    if answer["truncated"]:
        output.note("The answer was cut to fit its budget.")
