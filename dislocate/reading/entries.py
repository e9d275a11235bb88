"""Cuts the text into one entry for each record, without looking at residues."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from dislocate.errors import InputError
from dislocate.reading.characters import INVISIBLE, plain_line

Kind = Literal["fasta", "bare", "uniprot", "genbank"]

# Each pattern starts at a line end, which the regular expression engine finds fastest.
_FLAT = r"ID[ \xa0]++\S++.*\d[ \xa0](?:AA|BP)\b|LOCUS[ \xa0]++\S++.*\d[ \xa0](?:aa|bp)\b"
_START = re.compile(rf"\n(?:[^\S\n]|[{INVISIBLE}])*+(?:([\"“]?)[>\uff1e]|({_FLAT}))")
_FLAT_END = re.compile(rf"\n[^\S\n]*+(?://.*|(?={_FLAT}))")
_JOINED = re.compile(r"\n([A-Za-z*\ufeff -]++)>(.*+)(?=\n\s*+[A-Za-z-])")
_COMMENT = re.compile(r"\n[^\S\n]*+[;#].*")
_LETTER = re.compile(r"[^\W\d_]")
_RESIDUE = "[AC-IK-NP-TV-Y]"
_SEQUENCE = re.compile(
    rf"(?i:{_RESIDUE}{{20}}|(?:\b{_RESIDUE}{{10}}\s+){{2}}{_RESIDUE}{{10}})"
    rf"|\n *+(?=(?:[ABD-Z]*+C){{2}}){_RESIDUE}{{8,19}} *\n"
)


class Entry(NamedTuple):
    kind: Kind
    header: str
    """On one line, with single spaces."""
    body: str
    """Starts with a line end, as each of its lines does."""
    line: int
    """The number of the line that this first line end closes."""

    def refusal(self, code: str, offset: int, cause: str) -> InputError:
        """The error for something found at an offset into `body`."""
        line = self.line + self.body.count("\n", 0, offset + 1)
        return InputError(code, f"Line {line}: {cause}")


def entries(text: str) -> Iterator[Entry]:
    text = "\n" + text
    start = _START.search(text)
    if start is None:
        if _LETTER.search(_COMMENT.sub("", text)):
            yield Entry("bare", "", text, 0)
        return
    offset = line = 0
    while True:
        stop = start.start() if start else len(text)
        # What stands outside any record is a title, unless a sequence would be lost with it.
        if stop > offset and _SEQUENCE.search(_COMMENT.sub("", text[offset:stop]) + "\n"):
            yield Entry("bare", "", text[offset:stop], line)
        if start is None:
            return
        line += text.count("\n", offset, stop)
        if start[2]:
            end = _FLAT_END.search(text, start.end())
            offset = end.end() if end else len(text)
            kind: Kind = "uniprot" if start[2].startswith("ID") else "genbank"
            yield Entry(kind, plain_line(start[2]).split()[1], text[stop:offset], line)
            start = _START.search(text, offset)
        else:
            following = _START.search(text, start.end())
            offset = following.start() if following else len(text)
            yield from _fasta(text[start.end() : offset], line + 1, quoted=bool(start[1]))
            start = following
        line += text.count("\n", stop, offset)


def _fasta(text: str, line: int, quoted: bool) -> Iterator[Entry]:
    """More than one entry where files without a final line end were joined."""
    offset = 0
    joints = (
        [m.start(2) for m in _JOINED.finditer(text) if _is_joint(*m.groups())]
        if ">" in text
        else []
    )
    for stop in [*joints, len(text) + 1]:
        header, _, body = text[offset : stop - 1].partition("\n")
        header = plain_line(header)
        if quoted:
            header = header.rstrip(",;").removesuffix('"').replace('""', '"')
        yield Entry("fasta", header, "\n" + body, line)
        line += text.count("\n", offset, stop)
        offset = stop


def _is_joint(before: str, after: str) -> bool:
    """Whether what follows a `>` in mid-line is a header, and not more of the same residues."""
    if before.rstrip().endswith(("*", "\ufeff")) or re.search(r"[_|=]|[A-Za-z][0-9]", after):
        return True
    return (before.isupper() and after != after.upper()) or bool(re.search("(?i)[BJOUZ]", after))
