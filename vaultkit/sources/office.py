"""PDF, Word, PowerPoint, Excel and HTML. This needs the extra `import`, and runs in the child process.

markitdown's converters are called directly, on bytes: no plugin is loaded, no URL can be given, and a damaged
file is not tried again as some other type.
"""

import io
import re
import zipfile
from datetime import datetime, time

import openpyxl
import pypdfium2
from markitdown import DocumentConverter, ResourceLimitExceeded, StreamInfo
from markitdown.converters import DocxConverter, HtmlConverter, PdfConverter, PptxConverter

from vaultkit.sources.document import Document, Unfit
from vaultkit.sources.markdown import contained, table

MAX_UNPACKED_BYTES = 256 * 2**20

_ENCRYPTED = "It is encrypted; save a copy without the password and import that."
_OLE = b"\xd0\xcf\x11\xe0"  # the container of encrypted Office files, and of those before 2007
_SLIDE = re.compile(r"^<!-- Slide number: (\d+) -->$", re.M)
# Pictures are not imported, and a relative address would be a broken link in the vault.
_TARGET = r"(?:[^()\n]|\([^()\n]*+\))*+\)"
_PICTURE = re.compile(rf"!\[([^\[\]\n]*+)\]\({_TARGET}")
_LOCAL_LINK = re.compile(rf"(?<![\w\]])\[([^\[\]\n]*+)\]\((?!https?:|mailto:){_TARGET}")
_CODE = re.compile(r"(^```.*?^```|`[^`\n]++`)", re.M | re.S)
_EMPTY_HEADER = re.compile(r"^\|(?: +\|)+\n(\|(?: --- \|)+\n)(\|.*\n?)", re.M)


def convert(ending: str, data: bytes) -> Document:
    try:
        if ending == ".pdf":
            return _pdf(data)
        if ending == ".html":
            return Document(_tidied(_by(HtmlConverter, data)))
        _check_package(data)
        if ending == ".xlsx":
            return Document(_workbook(data))
        if ending == ".pptx":
            return Document(_slides(_tidied(_by(PptxConverter, data))))
        return Document(_tidied(_by(DocxConverter, data)))
    except Unfit:
        raise
    except (ResourceLimitExceeded, MemoryError) as error:
        raise Unfit("It is too large to convert; split it.") from error
    except Exception as error:  # parsers raise anything at all on a damaged file
        raise Unfit(
            f"It is corrupt, or no {ending[1:].upper()} file ({type(error).__name__}); open it and save it again."
        ) from error


def _by(converter: type[DocumentConverter], data: bytes) -> str:
    return converter().convert(io.BytesIO(data), StreamInfo(charset="utf-8")).markdown


def _tidied(markdown: str) -> str:
    pieces = _CODE.split(markdown)
    for at in range(0, len(pieces), 2):
        pieces[at] = re.sub("\n{3,}", "\n\n", _LOCAL_LINK.sub(r"\1", _PICTURE.sub(r"\1", pieces[at])))
    return _EMPTY_HEADER.sub(lambda found: f"{found[2].rstrip()}\n{found[1]}", "".join(pieces))


def _check_package(data: bytes) -> None:
    if data.startswith(_OLE):
        if "EncryptionInfo".encode("utf-16-le") in data:
            raise Unfit(_ENCRYPTED)
        raise Unfit("It is encrypted, or in the format of Office 2003; save a plain copy in today's format.")
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        # zipfile never gives more of a member than its stated size.
        if sum(member.file_size for member in package.infolist()) > MAX_UNPACKED_BYTES:
            raise Unfit(f"It unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MB; split it.")
        if any(member.flag_bits & 1 for member in package.infolist()):
            raise Unfit(_ENCRYPTED)


def _pdf(data: bytes) -> Document:
    """A page at a time, since markitdown loses the page breaks of a file that has a table."""
    try:
        whole = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unfit(_ENCRYPTED) from error
        raise
    pages = {}
    with whole:
        for index in range(len(whole)):
            with pypdfium2.PdfDocument.new() as single:
                single.import_pages(whole, [index])
                single.save(stream := io.BytesIO())
            # A glyph whose font does not say what letter it is comes out as `(cid:12)`.
            pages[index + 1] = re.sub(r"\(cid:\d+\)", "", _by(PdfConverter, stream.getvalue())).strip()
    blank = [str(number) for number, text in pages.items() if not text]
    if len(blank) == len(pages):
        raise Unfit("It has no text, and is probably a scan; run OCR on it (with ocrmypdf, say) first.")
    listed = ", ".join(blank[:20]) + (" and more" if blank[20:] else "")
    return Document(
        "\n\n".join(
            f"## Page {number}\n\n{_without_headings(text)}" for number, text in pages.items() if text
        ),
        f"Pages with no text, which may be scans, were left out: {listed}." if blank else None,
    )


def _without_headings(page: str) -> str:
    """A PDF's text is not Markdown, and a `# remark` in a listing must not end the page's section."""
    return contained(re.sub(r"^(?=#{1,6} |[=-]+ *$)", r"\\", page, flags=re.M))


def _slides(markdown: str) -> str:
    _, *parts = _SLIDE.split(markdown)
    return "\n\n".join(
        f"## Slide {number}\n\n{contained(re.sub('(?m)^# ', '### ', text.strip()))}"
        for number, text in zip(parts[::2], parts[1::2], strict=True)
        if text.strip()
    )


def _workbook(data: bytes) -> str:
    """Not by markitdown, whose way through pandas writes NaN for "N/A" or nothing, and rounds numbers."""
    sections = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some writers state them wrongly
        if rows := table([_shown(value) for value in row] for row in sheet.iter_rows(values_only=True)):
            sections.append(f"## {sheet.title}\n\n{rows}")
    return "\n\n".join(sections)


def _shown(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel's precision
    return "" if value is None else str(value)
