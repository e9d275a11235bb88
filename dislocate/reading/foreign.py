"""Formats that hold sequences among other text, and are refused by name."""

import re

from dislocate.errors import InputError
from dislocate.reading.decoding import not_text

_HEAD = 4096
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_FASTA = re.compile(r"^[ \t\ufeff]*>", re.MULTILINE)
_DOCUMENTS = {
    r"\{\\rtf": "a word-processor (RTF) document",
    r"%PDF-": "a PDF document",
    r"(?i)<(\?xml|!doctype|html|head|body|meta|pre|div|span|table|p\b)": "an HTML or XML document",
}
_ALIGNMENT = "Save the alignment as FASTA; gaps may stay."
_STRUCTURE = "Give the chain's sequence as FASTA."
_FORMATS = (
    (r"\A(CLUSTAL|MUSCLE \(|PROBCONS)", "a Clustal alignment", _ALIGNMENT),
    (r"\A# STOCKHOLM", "a Stockholm alignment", _ALIGNMENT),
    (r"\A(?i:#NEXUS|#MEGA)", "a NEXUS or MEGA alignment", _ALIGNMENT),
    (r"\A!![AN]A_|\bMSF: +\d+ +Type:", "a GCG file", _ALIGNMENT),
    (r"\A(?!10 +20\s)\d+ +\d+ *\n *[\w|.-]+[ A-Za-z-]{10}", "a PHYLIP alignment", _ALIGNMENT),
    (r"\A@.*\n.+\n\+", "FASTQ, with nucleotide reads", "Assemble and translate them first."),
    (r"\Adata_\S*\s+(#|_|loop_)|^_atom_site\.", "an mmCIF structure", _STRUCTURE),
    (r"^(HEADER {4}|(ATOM  |HETATM|SEQRES)[ \d]{4}|CRYST1 )", "a PDB structure", _STRUCTURE),
    (r"\A[\[{]\s*[\[{]?\s*\"", "JSON", "Give the sequences alone, as FASTA."),
    (r"^Query +\d+ .*\n.*\nSbjct ", "a BLAST report", "Give the sequence alone, as FASTA."),
)


def check_format(text: str) -> None:
    head = text[:_HEAD].lstrip("\ufeff \t\n")
    if len(_CONTROL.findall(head)) > 8 + len(head) // 20:
        raise not_text("binary data")
    for signature, what in _DOCUMENTS.items():
        if re.match(signature, head):
            raise not_text(what)
    for signature, what, advice in _FORMATS:
        # The same words may be a title above a FASTA file; only FASTQ has `>` lines of its own.
        if re.search(signature, head, re.MULTILINE) and (
            "FASTQ" in what or not _FASTA.search(head)
        ):
            raise InputError("unsupported_format", f"The input is {what}. {advice}")
