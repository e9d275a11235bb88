"""Real proteins give the same sequence however their lines are cut."""

import random

import pytest
from Bio import SeqIO

from dislocate.reading import read
from dislocate.resources import resource_folder

PROTEINS = {
    record.id: str(record.seq)
    for path in sorted((resource_folder("static") / "examples").glob("*.fasta"))
    for record in SeqIO.parse(path, "fasta")
} | {"BPTI": "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"}
HEADERS = pytest.mark.parametrize("header", [">a\n", ""], ids=["FASTA", "bare"])


def cut(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def misread(texts, sequence):
    found = ((text, *read(text, max_residues=50_000)) for text in texts)
    return [pair for pair in found if getattr(pair[1], "sequence", None) != sequence]


@HEADERS
@pytest.mark.parametrize("name", PROTEINS)
def test_every_width(name, header):
    sequence = PROTEINS[name]
    alternating = "".join(c.lower() if i % 2 else c for i, c in enumerate(sequence))
    texts = [
        header + gap.join(cut(letters, width))
        for width in range(1, min(len(sequence), 200))
        for letters, gap in ((sequence, "\n"), (sequence.lower(), "\n\n"), (alternating, " "))
    ]
    assert misread(texts, sequence) == []


@HEADERS
@pytest.mark.parametrize("name", PROTEINS)
def test_blocks_of_every_size(name, header):
    lines = cut(PROTEINS[name], 60)
    texts = [
        header + "\n".join(" ".join(cut(line, size)) for line in lines) for size in range(1, 31)
    ]
    assert misread(texts, PROTEINS[name]) == []


@pytest.mark.parametrize("name", PROTEINS)
def test_one_line_break_anywhere_below_a_header(name):
    sequence = PROTEINS[name]
    texts = [f">a\n{sequence[:n]}\n{sequence[n:]}" for n in range(len(sequence))]
    assert misread(texts, sequence) == []


@HEADERS
@pytest.mark.parametrize("name", PROTEINS)
def test_ragged_lines(name, header):
    sequence, chance = PROTEINS[name], random.Random(0)

    def ragged(rest):
        while rest:
            width = chance.randint(10, 80)
            yield rest[:width]
            rest = rest[width:]

    texts = [header + "\n".join(ragged(sequence)) for _ in range(30)]
    assert misread(texts, sequence) == []
