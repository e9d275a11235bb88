import gzip
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from dislocate.errors import InputError
from dislocate.reading import read

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"

sequences = st.builds(
    lambda seed, length: "".join(random.Random(seed).choices(RESIDUES, k=length)),
    st.integers(),
    st.integers(25, 400),
)
headers = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=19)


def cut(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


@st.composite
def layouts(draw, sequence):
    sequence = draw(st.sampled_from([str.upper, str.lower]))(sequence)
    width = draw(st.sampled_from([10, 50, 60, 70, 80, 1000]))
    space = draw(st.sampled_from(["", " ", "\xa0", "\u200b", "\t"]))
    indent = draw(st.sampled_from(["", "  ", "\t"]))
    numbered = draw(st.booleans())
    lines = [
        indent + (f"{width * row + 1} " if numbered else "") + space.join(cut(line, 10))
        for row, line in enumerate(cut(sequence, width))
    ]
    return draw(st.sampled_from(["\n", "\n\n", " \n"])).join(lines)


def records(source):
    return list(read(source, max_residues=1000))


@given(st.data(), st.lists(sequences, min_size=1, max_size=4))
def test_any_layout_line_end_and_encoding_gives_the_clean_sequences(data, expected):
    text = "".join(f">{data.draw(headers)}\n{data.draw(layouts(s))}\n" for s in expected)
    text = text.replace("\n", data.draw(st.sampled_from(["\n", "\r\n", "\r"])))
    content = text.encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    found = records(gzip.compress(content) if data.draw(st.booleans()) else content)
    assert [(record.sequence, record.notes) for record in found] == [(s, []) for s in expected]


@settings(max_examples=300)
@given(st.data(), sequences, st.randoms(use_true_random=True), st.sampled_from([">a\n", ""]))
def test_ragged_lines_in_any_case(data, sequence, chance, header):
    breaks = data.draw(st.sets(st.integers(16, len(sequence)), max_size=9))
    letters = [chance.choice([letter, letter.lower()]) for letter in sequence]
    for place in breaks:
        letters[place - 1] += "\n"
    [record] = records(header + "".join(letters))
    assert getattr(record, "sequence", record) == sequence


@given(st.data(), sequences)
def test_a_bare_sequence_in_any_layout(data, sequence):
    assert [record.sequence for record in records(data.draw(layouts(sequence)))] == [sequence]


@settings(max_examples=300)
@given(st.data(), sequences, st.from_regex(r"[A-Za-z][A-Za-z0-9_]{1,8}", fullmatch=True))
def test_a_name_without_its_mark_is_never_read_as_residues(data, sequence, name):
    [record] = records(f"{name}\n{data.draw(layouts(sequence))}")
    assert hasattr(record, "error")


@settings(max_examples=300)
@given(sequences, st.integers(1, 24), st.characters().filter(lambda c: not c.isalpha()))
def test_one_stray_character_never_shifts_a_position(sequence, place, character):
    try:
        found = records(f">a\n{sequence[:place]}{character}{sequence[place:]}\n")
    except InputError:
        return
    assert [getattr(record, "sequence", sequence) for record in found] == [sequence]


PIECES = [
    *("\n", " ", "\t", ">", "a", "ECCNPACGRHYSC", "kvfgrcelaa", "-", "*", ".", "1", "61 ", ";"),
    *("Cys", "Gly", "Ter", "H-", "-NH2", "Ac", '"', ",", "(", "//", "ORIGIN", "P1;", "é", "\ufeff"),
    *("ID   A 3 AA.", "LOCUS A 3 aa", "SQ   SEQUENCE 3 AA;", "FT   DISULFID", "|", "#", "p"),
]


@settings(max_examples=1000)
@given(st.binary() | st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_anything_gives_proteins_refusals_or_an_input_error(source):
    try:
        found = records(source)
    except InputError:
        return
    assert found
    for record in found:
        assert record.id
        assert record.model_dump_json()
        assert hasattr(record, "error") or re.fullmatch("[A-Z]+", record.sequence)


@given(
    st.data(),
    sequences,
    st.sampled_from(["é", "µ-toxin", "naïve™ – “œuf” 5 °C"]),
    st.sampled_from(["utf-8", "cp1252", "utf-16-le", "utf-16-be"]),
)
def test_headers_survive_decoding(data, sequence, description, encoding):
    lines = "\xa0".join(cut(sequence[: data.draw(st.integers(3, 400))], 10))
    [record] = records(f">a {description}\n{lines}".encode(encoding))
    assert (record.description, record.sequence) == (description, lines.replace("\xa0", ""))
