"""CSV and its relatives, as a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from vaultkit.notes.limits import MAX_NOTE_BYTES
from vaultkit.sources.document import Unfit
from vaultkit.sources.markdown import table

_DELIMITERS = "\t;,|"  # in a tie the earlier wins: a comma beside semicolons is a decimal one
_DECLARED = re.compile(r'"?sep=([^"\n])"?[\t;,]*\n', re.I)  # Excel's hint
_END = "end of the file"


def delimited(text: str) -> str:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_NOTE_BYTES + len(_END) + 1))
    if declared := _DECLARED.match(text):
        text, delimiter = "\n" + text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:200_000], each))
    # An unclosed quote takes the rest of the file for one value, and this last line with it.
    *rows, last = _rows(f"{text}\n{_END}", delimiter)
    if last != [_END]:
        line = text.count("\n") + 2 - last[-1].count("\n")
        raise Unfit(f"The quote that opens on line {line} is never closed; mend that line.")
    return table(rows)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " ")


def _regularity(sample: str, delimiter: str) -> float:
    """How well a delimiter gives rows of one width. csv.Sniffer is misled by titles and decimal commas."""
    widths = [len(row) for row in islice(_rows(sample, delimiter), 200) if row]
    split = [width for width in widths if width > 1]
    # Titles may come first, but a delimiter that few of the rows hold is only punctuation.
    if not split or (len(split) * 2 < len(widths) - widths.index(split[0])):
        return 0
    return (len(split) + max(Counter(split).values())) / 2
