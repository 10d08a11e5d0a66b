import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.notes.text import blank_comments, decode

TEXT = "---\ntitle: Café\n---\nÜber “x”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_marked_encoding_is_read_without_a_problem(encoding, line_end):
    assert decode(("\ufeff" + TEXT.replace("\n", line_end)).encode(encoding)) == (TEXT, None)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16-le", 1), ("utf-16-be", 1)])
def test_a_guessed_encoding_is_read_with_a_problem(encoding, line):
    text, problem = decode(TEXT.encode(encoding))
    assert (text, problem.code, problem.line) == (TEXT, "encoding", line)


def test_one_stray_byte_leaves_the_rest_of_utf8_alone():
    text, problem = decode("日本語\r\n".encode() + b"caf\xe9 \x81")
    assert (text, problem.line) == ("日本語\ncafé \ufffd", 2)


def test_nul_padding_is_not_taken_for_utf16():
    assert decode(b"Some text" + b"\0" * 600)[0].startswith("Some text")


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0", b"a\0b\0c\0"]), st.binary())
def test_any_bytes_give_text_that_utf8_can_hold(head, data):
    assert b"\r" not in decode(head + data)[0].encode()


@given(st.text("ab\n", min_size=30, max_size=30), st.sets(st.integers(0, 30)), *[st.integers(0, 33)] * 2)
def test_blanking_keeps_offsets_and_newlines(text, edges, start, end):
    edges = sorted(edges)
    comments = list(zip(edges[::2], edges[1::2], strict=False))
    hidden = {at for first, last in comments for at in range(first, last)}
    expected = "".join(" " if at in hidden and char != "\n" else char for at, char in enumerate(text))
    assert blank_comments(text, comments) == expected
    assert blank_comments(text, comments, start, end) == expected[start:end]
