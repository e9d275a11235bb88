"""Bytes to text with plain line ends."""

import gzip
import io
import re
import zlib
from typing import BinaryIO

from charset_normalizer import from_bytes

from dislocate.errors import InputError

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW = ["utf_8", "cp1252", "latin_1"]
_SIGNATURES = {
    b"PK\x03\x04": "a Word or Excel document, or a zip archive",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"BZh91AY": "compressed with bzip2",
}
_BLOCK = 1 << 20
_RARE_LINE_END = re.compile("[\v\f\x85\u2028\u2029]")


def text_of(source: str | bytes | BinaryIO, max_bytes: int | None) -> str:
    if isinstance(source, str):
        if max_bytes is not None:
            _check_size(len(source.encode(errors="replace")), max_bytes)
        text = source
    else:
        data = source if isinstance(source, bytes) else _content(source, max_bytes)
        _check_size(len(data), max_bytes)
        text = _decoded(_unzipped(data, max_bytes) if data.startswith(b"\x1f\x8b") else data)
    text = text.rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise not_text("binary data")
    # Beside ordinary line ends these are stray characters, which must not cut a header in two.
    return text if "\n" in text.strip() else _RARE_LINE_END.sub("\n", text)


def not_text(what: str) -> InputError:
    return InputError(
        "not_text",
        f"The input is {what}, not plain text. Paste the sequence, or save it as a FASTA file.",
    )


def _content(stream: BinaryIO | gzip.GzipFile, max_bytes: int | None) -> bytes:
    content = io.BytesIO()
    while block := stream.read(_BLOCK):
        content.write(block)
        _check_size(content.tell(), max_bytes)
    return content.getvalue()


def _unzipped(data: bytes, max_bytes: int | None) -> bytes:
    try:
        return _content(gzip.GzipFile(fileobj=io.BytesIO(data)), max_bytes)
    except (OSError, EOFError, zlib.error):
        raise InputError("bad_gzip", "The gzip file is damaged or incomplete.") from None


def _check_size(size: int, max_bytes: int | None) -> None:
    if max_bytes is not None and size > max_bytes:
        raise InputError(
            "too_large",
            f"The input is larger than the limit of {max_bytes:,} bytes, counted after "
            "decompression. Split it into smaller parts.",
        )


def _decoded(data: bytes) -> str:
    for signature, what in _SIGNATURES.items():
        if data.startswith(signature):
            raise not_text(what)
    # Residues are no language, so the library must not judge the text by how natural it looks.
    wide = b"\0" in data.rstrip(b"\0")
    match = from_bytes(
        data,
        cp_isolation=_WIDE if wide else _NARROW,
        steps=1,
        chunk_size=64 if wide else 1,
        threshold=9,
    ).best()
    if match is None:
        raise not_text("binary data")
    return str(match)
