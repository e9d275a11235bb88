"""The residues of a FASTA or bare entry, and notes on what was removed."""

import re
from string import ascii_letters

from dislocate.errors import InputError
from dislocate.reading import chemistry, layout, words
from dislocate.reading.alphabet import check_length, is_nucleotide, nucleotide_error
from dislocate.reading.characters import described, plain_characters
from dislocate.reading.entries import Entry

_NOT_LETTERS = bytes(code for code in range(256) if chr(code) not in ascii_letters)
_NO_DIGITS = str.maketrans("", "", "0123456789")
_DIGIT = re.compile("[0-9]")
_PLAIN = re.compile(r"[A-Za-z\n]*+")
_PIR = re.compile(r"([PF]1|[DR][LC]|N[13]|XX);")
_MARKUP = re.compile(
    r"""\n[^\S\n]*+(?:
        [;\#].*                                       # a comment
      | (?:ORIGIN|```\w*)[^\S\n]*+(?=\n|\Z)
      | SQ\ +(?i:SEQUENCE)\ +\d.*
      | (?=.*[|+])[-|+.:\d\t\ ]{5,}+(?=\n|\Z)         # a ruler
    )""",
    re.VERBOSE,
)
_INLINE_COMMENT = re.compile(r"(?<=[ \t]);(?:[^A-Za-z\n]|[A-Za-z]{1,19}+(?![A-Za-z]))*+(.?)")
_QUOTE = re.compile(r"""(?<![^\s])["'`]++|(?<!["'`])["'`]++(?![^\s])""")
_CELL_END = re.compile(r"(?<![,;])[,;]++(?=[ \t]*+(?:\n|\Z))")
_FOREIGN = re.compile(r"[^A-Za-z0-9\n\t *.~-]")
_LETTER = re.compile("[A-Za-z]")


def residues(entry: Entry, max_residues: int) -> tuple[str, list[str]]:
    if _PIR.match(entry.header) and entry.body.rstrip().endswith("*"):
        entry = entry._replace(body=_without_pir_title(entry.body))
    plain = _PLAIN.fullmatch(entry.body)
    if not plain:
        entry = entry._replace(body=_without_markup(entry))
    letters = _letters(entry.body)
    if len(letters) > 4 * max_residues:
        # Too long even in three-letter code, so not worth a closer look.
        if is_nucleotide(letters):
            raise nucleotide_error()
        check_length(len(letters), max_residues)
    layout.check_header(entry, letters)
    notes: list[str] = []
    if not plain:
        entry = chemistry.without_end_groups(entry, notes)
        letters = _letters(entry.body) if notes else letters
        _check_characters(entry, letters)
    if not letters:
        raise InputError("empty", f"The record on line {entry.line or 1} has no sequence.")
    if sequence := chemistry.from_three_letters(entry):
        return sequence, [*notes, "Converted from three-letter code."]
    if not plain:
        notes += _stops_and_gaps(entry)
        if _DIGIT.search(entry.body):
            layout.check_numbers(entry)
        chemistry.check_affixes(entry)
        if entry.kind == "bare":
            layout.check_columns(entry)
        entry = entry._replace(body=entry.body.translate(_NO_DIGITS))
    words.check_words(entry)
    chemistry.check_marks(entry)
    notes += layout.bare_notes(entry) if entry.kind == "bare" else layout.record_notes(entry)
    return letters, notes


def _letters(text: str) -> str:
    return text.encode("ascii", "ignore").translate(None, _NOT_LETTERS).decode().upper()


def _without_pir_title(body: str) -> str:
    """PIR format has a line of description between the header and the sequence."""
    title, _, rest = body[1:].partition("\n")
    is_sequence = re.fullmatch(r"[A-Z-]{25,}\s*", title) or not _LETTER.search(rest)
    return body if is_sequence else f"\n\n{rest}"


def _without_markup(entry: Entry) -> str:
    body = _MARKUP.sub("\n", plain_characters(entry.body)).rstrip()
    body = body.removesuffix("//")
    if ";" in body:
        # A long run of letters after the semicolon is no comment, and is left to be refused.
        body = _INLINE_COMMENT.sub(lambda match: match[0] if match[1] else "", body)
    if entry.kind == "fasta" and ("," in body or ";" in body):
        body = _CELL_END.sub("", body)  # The empty columns of a spreadsheet.
    return _QUOTE.sub("", body) if any(quote in body for quote in "\"'`") else body


def _check_characters(entry: Entry, letters: str) -> None:
    if not (match := _FOREIGN.search(entry.body)):
        return
    character, offset = match[0], match.start()
    count = len(_letters(entry.body[:offset]))
    where = f"after residue {count:,}" if count else "before the first residue"
    if is_nucleotide(letters) and character == "'":
        raise nucleotide_error()
    if character in ",;" and entry.kind == "bare":
        raise words.table_error(entry, offset)
    if word := words.text_line(entry, offset):
        raise word
    if character in ":/|" and count and count < len(letters):
        raise entry.refusal(
            "several_chains",
            offset,
            f"'{character}' {where} separates two chains. Bonds between chains are not predicted: "
            "give each chain as its own record.",
        )
    if character in "([{":
        raise entry.refusal(
            "modified_residue",
            offset,
            f"the bracket {where} holds a modification or a remark. Write one plain letter for "
            "each residue, or X for a residue that has none.",
        )
    advice = "Remove it."
    if character == ">":
        advice = "A header must start a line of its own."
    elif character.isalpha():
        advice = "Residues are Latin letters: type it again, or remove it."
    raise entry.refusal(
        "bad_character", offset, f"{described(character)} {where} is not a residue. {advice}"
    )


def _stops_and_gaps(entry: Entry) -> list[str]:
    body, notes = entry.body, []
    if (stop := body.find("*")) >= 0:
        if _LETTER.search(body, stop):
            raise entry.refusal(
                "inner_stop",
                stop,
                f"there is a stop '*' at position {len(_letters(body[:stop])) + 1}, inside the "
                "sequence. Check the reading frame, or cut the sequence there.",
            )
        notes.append("Removed the final stop '*'.")
    gaps = sum(map(body.count, "-.~"))
    if gaps == 3 and (ellipsis := re.search(r"[A-Za-z]\s?\.{3}\s?[A-Za-z]", body)):
        raise entry.refusal(
            "bad_character",
            ellipsis.start(),
            "'...' may stand for residues that were left out. Give the whole sequence.",
        )
    if gaps:
        found = "1 gap character" if gaps == 1 else f"{gaps:,} gap characters"
        notes.append(f"Removed {found}; positions count the ungapped sequence.")
    return notes
