"""What headers, position numbers and line lengths tell about an entry."""

import re
from itertools import pairwise

from dislocate.errors import InputError
from dislocate.reading.entries import Entry
from dislocate.reading.words import LONGEST_SYMBOL, is_even, table_error, word_error

_RESIDUE = "[AC-IK-NP-Y]"
_HEADER_TAIL = re.compile(rf"(?:{_RESIDUE}{{10}} ){{2,}}{_RESIDUE}{{1,10}}|{_RESIDUE}{{20,}}")
_HEADER_WINDOW = 400
_GLUED = re.compile(r"(?<=[A-Za-z])[0-9]++|(?<=[A-Za-z]-)[0-9]++|(?<![0-9])[0-9]++(?=[A-Za-z])")
_LEADING = re.compile(r"\n[ \t]*+([0-9]++)[.\t ]++(?=[A-Za-z-])")
_LABELLED = re.compile(r"\n[ \t]*+([A-Za-z]{1,4}|[A-Za-z]{6,9})[ \t]++[0-9]++[^A-Za-z]*+[A-Za-z]")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n\s*+")
_LETTER = re.compile("[A-Za-z]")
_NOT_COLUMN = re.compile(r"[^A-Za-z-]+")
_BETWEEN_TABS = re.compile(r"[A-Za-z*] *+\t[\t \d.]*+[A-Za-z]")
_LENGTH = re.compile(r"(?i)[A-Z*][ \t]++([0-9]++ ++aa)\Z")
_STRUCTURE = re.compile(r"\s*+([A-Za-z]{21,}+)\s++([HECL]++|[HECTSGBI]++)\s*+")
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 120


def check_header(entry: Entry, letters: str) -> None:
    """Refuse a header that has swallowed the start of its sequence."""
    if len(entry.header) < (20 if letters else 8):
        return
    tail = entry.header[-_HEADER_WINDOW:].rstrip("*")
    if not letters:
        swallowed = re.search(r"(?i:[A-Z]{20})|[A-Z]{10}$|[A-Z]{10} [A-Z]{10}", tail) is not None
    else:
        tail = tail.upper() if entry.body.islower() else tail
        run = next((m[0] for m in _HEADER_TAIL.finditer(tail) if m.end() == len(tail)), "")
        labelled = tail.removesuffix(run).endswith(("=", ":"))
        run = run.replace(" ", "")
        enzyme = run.endswith("ASE") and len(run) < _NARROWEST_WRAP
        # Peptides are often named by their own sequence, or by that of a relative.
        named = run[:10] in letters or run[-10:] in letters
        swallowed = (
            len(set(run)) >= 8 and len(run) < _HEADER_WINDOW and not (named or labelled or enzyme)
        )
    if swallowed:
        raise entry.refusal(
            "sequence_in_header",
            -1,
            "the header line seems to hold residues, which would be lost. "
            "Start the sequence on the line below the header.",
        )


def check_numbers(entry: Entry) -> None:
    """Numbers are dropped only when they count residues, as position numbers do."""
    body = entry.body
    count = offset = 0
    shifts = []
    for match in _GLUED.finditer(body):
        count += len(_LETTER.findall(body, offset, match.start()))
        offset = match.end()
        shifts.append(int(match[0][:12]) - count)
        agrees = shifts[-1] in (0, 1) or shifts[-1] == shifts[0]
        alone = len(shifts) == 1 and not _GLUED.search(body, offset)
        beside = count or len(re.split("[^A-Za-z]", body[offset : offset + 10])[0])
        if not agrees or (alone and (shifts[0] not in (0, 1) or beside < 10)):
            word = (
                body[: match.start()][-12:].split("\n")[-1] + body[match.start() :][:12].split()[0]
            )
            raise entry.refusal(
                "not_residues",
                match.start(),
                f"the number in '{word.strip()}' is not a position, so this looks like a name, an "
                "accession or a formula. Give the sequence itself, with any name on a line above "
                "it that starts with '>'.",
            )
    if label := _LABELLED.search(body) or _LENGTH.search(body):
        raise word_error(entry, label.start(1), label[1])
    _check_leading_numbers(entry)


def _check_leading_numbers(entry: Entry) -> None:
    count = columns = offset = 0
    first = 1
    for match in _LEADING.finditer(entry.body):
        kept = _NOT_COLUMN.sub("", entry.body[offset : match.start()])
        count, columns = count + len(kept) - kept.count("-"), columns + len(kept)
        offset, number = match.end(), int(match[1][:12])
        if not columns:
            first = number
        elif number not in (first + count, first + columns):
            raise entry.refusal(
                "bad_numbering",
                match.start(),
                f"the line is numbered {number}, but starts at residue {first + count}. A line may "
                "be missing, or this is a list or a remark. Check the sequence, and give it "
                "without numbers, or as FASTA if there are several.",
            )


def check_columns(entry: Entry) -> None:
    """Without a header, refuse cells between tabs, unless they are blocks of one sequence."""
    if tab := _BETWEEN_TABS.search(entry.body):
        rows = [_lengths(line.split("\t")) for line in entry.body.split("\n")]
        rows = [row for row in rows if row]
        if not (all(map(is_even, rows)) and (rows[0][0] <= 10 or len(rows[0]) > 2)):
            raise table_error(entry, tab.start())


def record_notes(entry: Entry) -> list[str]:
    """Below a header, all lines are one sequence. A few that break its wrapping get a note."""
    match = _STRUCTURE.fullmatch(entry.body)
    if match and len(match[1]) == len(match[2]) and len(set(match[1])) > 10:
        raise entry.refusal(
            "not_residues",
            match.start(2),
            "this looks like a label for each residue, such as secondary structure. Remove it.",
        )
    lengths = list(map(len, entry.body.split()))
    regular = lengths.count(width := max(lengths))
    broken = width >= _NARROWEST_WRAP and regular >= max(2, len(lengths) / 3)
    symbol = lengths[0] <= LONGEST_SYMBOL and len(lengths) <= 3
    return [_joined(len(lengths), "lines")] if (broken or symbol) and not is_even(lengths) else []


def bare_notes(entry: Entry) -> list[str]:
    """Without a header, refuse what is plainly a list, and note what could be one."""
    body = entry.body.strip()
    unit, parts = ("lines", body.split("\n")) if "\n" in body else ("parts", body.split())
    parts = [kept for part in parts if (kept := _NOT_COLUMN.sub("", part).upper())]
    if len(parts) < 2:
        return []
    even, width = is_even(list(map(len, parts))), len(parts[0])
    peptides = all(map(_is_peptide, parts))
    wrapped = even and width <= _WIDEST_WRAP
    if (
        _are_variants(parts)
        or (_are_whole_proteins(parts) and not (wrapped and len(parts) == 2))
        or (peptides and len(parts) > 2 and not even)
        or _has_wrapped_paragraphs(body)
    ):
        raise _several_error(entry, entry.body.index(body))
    doubtful = (width % 10 or width > _WIDEST_WRAP) and (peptides or len(parts) == 2)
    plain = even or (unit == "parts" and width == 10)
    return [_joined(len(parts), unit)] if doubtful or not plain else []


def _lengths(parts: list[str]) -> list[int]:
    return [length for part in parts if (length := len(_NOT_COLUMN.sub("", part)))]


def _is_peptide(part: str) -> bool:
    """Whether this could be a small disulfide-rich protein by itself."""
    count = part.count("C")
    return 8 <= len(part) <= min(100, count * (12 if count >= 4 else 5))


def _are_whole_proteins(parts: list[str]) -> bool:
    shortest = 50 if len(parts) == 2 else 20
    return all(part.startswith("M") and len(part) >= shortest for part in parts)


def _are_variants(parts: list[str]) -> bool:
    """Whether all are nearly one sequence, and not stretches of a simple repeat."""
    if len(parts[0]) < 8 or parts[0].count("C") < 2 or len(set(parts[0])) <= 4:
        return False
    return all(
        sum(x == y != "-" for x, y in zip(a, b, strict=False)) >= 0.6 * max(len(a), len(b))
        for a, b in pairwise(parts)
    )


def _has_wrapped_paragraphs(body: str) -> bool:
    """Whether a blank line follows the short line that ends a sequence wrapped by a program."""
    for paragraph in _BLANK_LINE.split(body)[:-1]:
        lengths = _lengths(paragraph.split("\n")) or [0]
        width = lengths[0]
        if is_even(lengths) and lengths[-1] < width >= _NARROWEST_WRAP and width % 10 == 0:
            return True
    return False


def _joined(count: int, unit: str) -> str:
    return f"Joined {count} {unit} into one sequence. A name or another sequence needs a '>' line."


def _several_error(entry: Entry, offset: int) -> InputError:
    return entry.refusal(
        "several_sequences",
        offset,
        "this looks like several sequences, not one that is wrapped. Put a line with '>' and a "
        "name above each sequence. If they are one, give it one header.",
    )
