"""Finds names and prose among the residues.

Every letter is also an amino acid, so a word shows only by how it stands out: a short run of
letters that breaks the entry's regular lines or blocks, and differs in case or reads as a word.
"""

import re
from collections import Counter
from itertools import islice

from dislocate.errors import InputError
from dislocate.reading.entries import Entry

LONGEST_WORD = 24
_LONGEST_NAME = 15
"""Longer words of capitals nearly always have a letter that proteins lack."""

_SHORT_WORDS = re.compile(
    "AA|AND|ARE|CAN|DNA|EGG|END|GENE|HEN|HERE|KDA|MASS|NAME|NEW|NEXT|RAT|RNA|SEQ|SITE|TAG|TEST|"
    "THAT|THE|THEN|THIS|WHAT|WILD|WITH|WT|YES"
)
_LONG_WORDS = re.compile(
    "ACCESSION|ACIDS|ALBUMIN|ALPHA|AMIDE|AMINO|CHAIN|CHEERS|CHICKEN|DOMAIN|FASTA|FRAGMENT|HEAVY|"
    "HELLO|HUMAN|INSULIN|LENGTH|LIGHT|LINKER|LYSOZYME|MATURE|MOUSE|MUTANT|PARTIAL|PEPTIDE|PLEASE|"
    "PRECURSOR|PREDICT|PROTEIN|REGARDS|RESIDUE|SAMPLE|SAPIENS|SECRETED|SEQUENCE|SIGNAL|TERMINAL|"
    "THANK|TOXIN|TRYPSIN|VARIANT|WHITE|WILDTYPE|YEAST"
)
_RARE_LETTER = re.compile("[BJOUZ]")
_TOKEN = re.compile(r"(?<![^\s\d])[*.~-]*+[A-Za-z][^\s\d]*+")
_RUN = re.compile("[A-Za-z]+")
_SMALL_RUN = re.compile("[A-Z]?[a-z]{4,}")


def is_word(token: str) -> bool:
    """Whether a short run of letters reads as a word, whatever its surroundings."""
    capitals = token.upper()
    return bool(
        _SHORT_WORDS.fullmatch(capitals)
        or _LONG_WORDS.search(capitals)
        or _RARE_LETTER.search(capitals)
    )


def check_words(entry: Entry) -> None:
    tokens = _TOKEN.findall(entry.body)
    index = _lone_word(entry, tokens[0]) if len(tokens) == 1 else _odd_token(entry, tokens)
    if index is not None:
        match = next(islice(_TOKEN.finditer(entry.body), index, None))
        raise _word_error(entry, match.start())
    if not (entry.body.isupper() or entry.body.islower()):
        _check_glued(entry)


def _lone_word(entry: Entry, token: str) -> int | None:
    """A protein's name, typed in the place of its sequence."""
    capitals = token.upper()
    if len(token) > LONGEST_WORD or capitals.count("C") >= 2:
        return None
    spelled = entry.kind == "bare" and not token.isupper() and _RARE_LETTER.search(capitals)
    return 0 if spelled or (entry.kind == "bare" and _LONG_WORDS.search(capitals)) else None


def _odd_token(entry: Entry, tokens: list[str]) -> int | None:
    lengths = list(map(len, tokens))
    width, repeats = Counter(lengths).most_common(1)[0]
    if repeats == 1:
        width = max(lengths)
    # A width is the entry's own when it recurs, or is one that programs write.
    regular = 2 * repeats >= len(tokens) - 1 and (repeats > 1 or width % 10 == 0)
    last = len(tokens) - 1
    full = "".join(token for token in tokens if len(token) == width or len(token) > LONGEST_WORD)
    for index, length in enumerate(lengths):
        if length > LONGEST_WORD or (regular and length == width and 0 < index < last):
            continue
        token = tokens[index].strip("*.~-")
        others = (
            full.replace(tokens[index], "", 1) if index in (0, last) and length == width else full
        )
        if _differs_in_case(token, others[:2000] + others[-2000:]):
            return index
        fits = length == width or (index == last and length < width == lengths[index - 1])
        if regular and fits:
            if len(token) <= _LONGEST_NAME and _LONG_WORDS.fullmatch(token.upper()):
                return index
        elif (is_word(token) and (len(token) > 2 or width > 8)) or _stands_apart(
            entry, lengths, index, width if regular else 0
        ):
            return index
    return None


def _differs_in_case(token: str, others: str) -> bool:
    if others.isupper():
        return not token.isupper()
    return others.islower() and not token.islower()


def _stands_apart(entry: Entry, lengths: list[int], index: int, width: int) -> bool:
    """Whether a token sits where only a name would, such as a gene symbol above its sequence."""
    if lengths[index] > _LONGEST_NAME:
        return False
    if index == 0:
        return entry.kind == "bare" and lengths[0] != 10 and (bool(width) or lengths[1] >= 20)
    # After the short last line of a wrapped sequence, or after a whole sequence on one line.
    before = lengths[index - 1]
    ended = before < width == lengths[index - 2] if index > 1 else False
    return ended or (index == 1 and before > 100 and not width and lengths[index] <= 6)


def _check_glued(entry: Entry) -> None:
    """A name in small letters that runs into the capitals."""
    for match in _SMALL_RUN.finditer(entry.body):
        capitals = match[0].upper()
        if len(capitals) <= LONGEST_WORD and ("O" in capitals[1:] or _LONG_WORDS.search(capitals)):
            raise _word_error(entry, match.start(), match[0])


def first_word(entry: Entry, offset: int) -> InputError | None:
    """The error for a line that is text, when punctuation at `offset` has given it away."""
    start = entry.body.rfind("\n", 0, offset) + 1
    line = entry.body[start : start + 200].partition("\n")[0]
    first = _RUN.search(line)
    if first is None or len(first[0]) > LONGEST_WORD or not line.isascii():
        return None
    if is_word(first[0]) or re.search(r"[\w|][_=]\w|\|\w+\|", line):
        return _word_error(entry, start + first.start(), line.strip())
    return None


def table_error(entry: Entry, offset: int) -> InputError:
    return entry.refusal(
        "table",
        offset,
        "this looks like a table, a list or a sentence. Give the sequences as FASTA: "
        "a line with '>' and a name, then the sequence alone.",
    )


def _word_error(entry: Entry, offset: int, text: str = "") -> InputError:
    line = entry.body[entry.body.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
    if entry.kind == "bare" and "\t" in line.strip():
        return table_error(entry, offset)
    text = text or entry.body[offset : offset + 60].split()[0]
    shown = "".join(char for char in text[:40] if char.isprintable())
    return entry.refusal(
        "not_residues",
        offset,
        f"'{shown}' looks like a name or other text, not residues. Put a name on its own line "
        "after '>', and remove other text. If these are residues, join them to the rest of the "
        "sequence, in the same letter case.",
    )
