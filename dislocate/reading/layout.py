"""What headers, position numbers and line lengths tell about an entry."""

import re
from itertools import pairwise

from dislocate.errors import InputError
from dislocate.reading.entries import Entry
from dislocate.reading.words import NARROWEST_WRAP, WIDEST_WRAP, table_error, word_error

_RESIDUE = "[AC-IK-NP-Y]"
_HEADER_TAIL = re.compile(rf"(?:{_RESIDUE}{{10}} ){{2,}}{_RESIDUE}{{1,10}}|{_RESIDUE}{{20,}}")
_HEADER_WINDOW = 400
_GLUED = re.compile(r"(?<=[A-Za-z])[0-9]++|(?<=[A-Za-z]-)[0-9]++|(?<![0-9])[0-9]++(?=[A-Za-z])")
_LEADING = re.compile(r"\n[ \t]*+([0-9]++)[.\t ]++(?=[A-Za-z-])")
_LABELLED = re.compile(r"\n[ \t]*+([A-Za-z]{1,4}|[A-Za-z]{6,9})[ \t]++[0-9]++[^A-Za-z]*+[A-Za-z]")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n\s*+")
_LINE = re.compile(r"\n[^A-Za-z\n]*+[A-Za-z].*")
_LETTER = re.compile("[A-Za-z]")
_NOT_COLUMN = re.compile(r"[^A-Za-z-]+")
_BETWEEN_TABS = re.compile(r"[A-Za-z*] *+\t[\t \d.]*+[A-Za-z]")
_USUAL_WIDTHS = (64, 72, 76, 78, 79)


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
        enzyme = run.endswith("ASE") and len(run) < NARROWEST_WRAP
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
    if label := _LABELLED.search(body):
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
    """Without a header, refuse cells between tabs, and peptides between spaces."""
    tab = _BETWEEN_TABS.search(entry.body)
    if not tab and "\n" in entry.body.strip():
        return
    *full, last = cells = [cell for cell in entry.body.upper().split() if _LETTER.search(cell)]
    if not full or (len(set(map(len, full))) == 1 and len(last) <= len(full[0]) <= 10):
        return
    if tab:
        raise table_error(entry, tab.start())
    if _are_peptides(cells) or _start_with_methionine(cells) or _are_alike(cells):
        raise _several_error(entry, len(entry.body.rstrip()) - 1)


def check_record_lines(entry: Entry) -> None:
    """Refuse a second sequence that has lost its header, or a line of labels for the first."""
    body = entry.body.strip()
    for paragraph in _BLANK_LINE.split(body)[:-1]:
        *full, last = map(len, paragraph.split("\n"))
        if len(set(full)) == 1 and last < full[0] >= NARROWEST_WRAP and full[0] % 10 == 0:
            raise _several_error(entry, entry.body.find(paragraph) + len(paragraph) + 1)
    if body.count("\n") == 1:
        first, second = body.split("\n")
        if len(first) == len(second) > 20 and 2 * len(set(second)) <= 10 < len(set(first)):
            raise entry.refusal(
                "not_residues",
                entry.body.rfind(second),
                "this looks like a label for each residue, such as secondary structure. Remove it.",
            )


def check_single_sequence(entry: Entry) -> list[str]:
    """Without headers, only its lines tell a wrapped sequence from a list of several."""
    matches = list(_LINE.finditer(entry.body))
    lines = [_NOT_COLUMN.sub("", match[0]).upper() for match in matches]
    if len(lines) < 2:
        return []
    *full, last = map(len, lines)
    width = max(full)
    even = min(full) == width >= last
    peptides = _are_peptides(lines)
    if _are_alike(lines):
        several = True
    elif even:
        chosen = width % 5 == 0 or width in _USUAL_WIDTHS
        if len(full) > 1:
            several = peptides and width < NARROWEST_WRAP and not chosen
        else:
            several = (width > WIDEST_WRAP or not chosen) and (peptides or last >= 30)
    else:
        several = _ragged_list(lines, peptides, entry.body[matches[0].end() : matches[-1].end()])
    if several:
        raise _several_error(entry, matches[1].start())
    return [] if even else [f"Joined {len(lines)} lines of different lengths into one sequence."]


def _ragged_list(lines: list[str], peptides: bool, between: str) -> bool:
    lengths = [len(line) for line in lines]
    full, width = lengths[:-1], max(lengths)
    if _start_with_methionine(lines):
        return True
    # Text in a proportional font wraps at nearly, but not exactly, the same length.
    nearly_even = min(full) >= 0.8 * width and len(full) > 1
    if nearly_even and NARROWEST_WRAP <= width <= WIDEST_WRAP:
        return False
    restarts = full.count(width) >= 2 and any(a < width == b for a, b in pairwise(full[1:]))
    paragraphs = re.search(r"\n[^A-Za-z0-9\n]*+\n", between) is not None
    unwrapped = width > WIDEST_WRAP and min(lengths) >= 20 and any(n % 10 for n in full)
    return peptides or restarts or paragraphs or unwrapped


def _are_peptides(parts: list[str]) -> bool:
    """Whether each part could be a small disulfide-rich protein by itself."""
    return all(
        part.count("C") >= max(2, len(part) / 12 if len(part) > NARROWEST_WRAP else 0)
        for part in parts
    )


def _start_with_methionine(parts: list[str]) -> bool:
    return all(part.startswith("M") and len(part) >= 20 for part in parts)


def _are_alike(parts: list[str]) -> bool:
    """Whether the first two are variants of one sequence, and not stretches of a simple repeat."""
    first, second = parts[:2]
    same = sum(a == b != "-" for a, b in zip(first, second, strict=False))
    return same >= 0.6 * len(first) and first.count("C") >= 2 and len(set(first)) > 4


def _several_error(entry: Entry, offset: int) -> InputError:
    return entry.refusal(
        "several_sequences",
        offset,
        "this looks like several sequences, not one that is wrapped. Put a line with '>' and a "
        "name above each sequence. If they are one, give it one header and no empty lines.",
    )
