"""Real files of each format, made by that format's own library."""

import io
import json
from datetime import datetime

import docx
import nbformat
import openpyxl
import pptx
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def _saved(thing):
    thing.save(stream := io.BytesIO())
    return stream.getvalue()


def pdf(*pages, password=None):
    """A page is a text, a list of rows, or None for a scan."""
    canvas = Canvas(stream := io.BytesIO(), encrypt=password)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(Image.new("L", (50, 50))), 100, 100)
        for down, row in enumerate([[page]] if isinstance(page, str) else page or []):
            for across, cell in enumerate(row):
                canvas.drawString(72 + 150 * across, 720 - 20 * down, cell)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def word(text):
    document = docx.Document()
    document.add_heading("Refunds", 1)
    document.add_paragraph(text)
    Image.new("L", (5, 5)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)
    table = document.add_table(2, 2)
    for cell, value in zip(
        (*table.rows[0].cells, *table.rows[1].cells), ("Plan", "Days", "Pro", "30"), strict=True
    ):
        cell.text = value
    return _saved(document)


def slides(text):
    deck = pptx.Presentation()
    for title, body in (("Opening", "Welcome"), ("Plan", text)):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    slide.notes_slide.notes_text_frame.text = "Speak slowly"
    return _saved(deck)


def workbook(text):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    book.active.append(["Item", "Code", "Cost", "Due"])
    book.active.append([text, "007", 1234567.891, datetime(2026, 3, 1)])
    book.active.append(["N/A", None, 2, None])
    book.create_sheet("Empty")
    return _saved(book)


def notebook(text):
    code = nbformat.v4.new_code_cell(
        'cat("\n```\n")', outputs=[nbformat.v4.new_output("stream", text="printed")]
    )
    book = nbformat.v4.new_notebook(cells=[code, nbformat.v4.new_markdown_cell(f"# Analysis\n{text}")])
    book.metadata["language_info"] = {"name": "R"}
    return nbformat.writes(book).encode()


def log(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def claude(role, content, **more):
    return {
        "type": role,
        "uuid": "1",
        "cwd": "/work/shop",
        "message": {"role": role, "content": content},
        **more,
    }


def codex(role, text):
    part = {"type": "output_text" if role == "assistant" else "input_text", "text": text}
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": [part]}}
