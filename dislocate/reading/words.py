"""Finds names and prose among the residues.

Every letter is also an amino acid, so a word shows only by how it stands out: a short run of
letters that breaks the entry's regular lines or blocks, and differs in case or reads as a word.
"""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from dislocate.errors import InputError
from dislocate.reading.entries import Entry

LONGEST_WORD = 24
NARROWEST_WRAP = 40
WIDEST_WRAP = 120
_LONGEST_NAME = 15
"""Longer names in capitals nearly always have a letter that proteins lack, or a telling end."""
_LONGEST_SYMBOL = 6

_SHORT_WORDS = (
    "AA|AND|ARE|CAN|DNA|EGG|END|GENE|HEN|HERE|KDA|MASS|NAME|NEW|NEXT|RAT|RNA|SEQ|SITE|TAG|TEST|"
    "THAT|THE|THEN|THIS|WHAT|WILD|WITH|WT|YES"
)
_LONG_WORDS = re.compile(
    "ACCESSION|ACIDS|ALBUMIN|ALPHA|AMIDE|AMINO|CHAIN|CHEERS|CHICKEN|DOMAIN|FASTA|FRAGMENT|HEAVY|"
    "HELLO|HUMAN|INSULIN|LENGTH|LIGHT|LINKER|LYSOZYME|MATURE|MOUSE|MUTANT|PARTIAL|PEPTIDE|PLEASE|"
    "PRECURSOR|PREDICT|PROTEIN|REGARDS|RESIDUE|SAMPLE|SAPIENS|SECRETED|SEQUENCE|SIGNAL|TERMINAL|"
    "THANK|TOXIN|TRYPSIN|VARIANT|WHITE|WILDTYPE|YEAST"
)
_SURE_WORD = re.compile(f"{_LONG_WORDS.pattern}|[BJOUZ]")
_WORD = re.compile(rf"^({_SHORT_WORDS})$|{_SURE_WORD.pattern}|...(IN[ES]?|ASE|GEN)$")
_FILE_NAME = re.compile(r"(?i)\.(fa|faa|fas|fasta|seq|pep|txt|gz)$")
_TOKEN = re.compile(r"(?<!\S)[*.~-]*+[A-Za-z]\S*+")
_RUN = re.compile("[A-Za-z]+")
_SMALL_RUN = re.compile("[A-Z]?[a-z]{4,}")


def is_word(token: str) -> bool:
    """Whether a short run of letters reads as a word, whatever its surroundings."""
    return _WORD.search(token.upper()) is not None


def check_words(entry: Entry) -> None:
    """The entry holds only letters, spaces, gaps and stops."""
    tokens = _TOKEN.findall(entry.body)
    index = _lone_word(entry, tokens[0]) if len(tokens) == 1 else _Tokens(entry, tokens).odd_one()
    if index is not None:
        match = next(islice(_TOKEN.finditer(entry.body), index, None))
        raise word_error(entry, match.start(), match[0])
    if not (entry.body.isupper() or entry.body.islower()):
        _check_glued(entry)


def _lone_word(entry: Entry, token: str) -> int | None:
    """The name of a protein or a file, typed in the place of a sequence."""
    if entry.kind != "bare":
        return None
    capitals = token.upper()
    short = len(token) <= LONGEST_WORD and capitals.count("C") < 2
    spelled = _LONG_WORDS.search(capitals) or (not token.isupper() and is_word(token))
    return 0 if (short and spelled) or _FILE_NAME.search(token) else None


class _Tokens:
    """The stretches between an entry's spaces and line ends."""

    def __init__(self, entry: Entry, tokens: list[str]) -> None:
        self.body, self.unnamed = entry.body.strip(), not entry.header
        self.tokens, self.lengths = tokens, list(map(len, tokens))
        self.last, self.longest = len(tokens) - 1, max(self.lengths)
        width, repeats = max(Counter(self.lengths).items(), key=lambda item: item[0] * item[1])
        written_by_programs = width % 10 == 0 and width <= WIDEST_WRAP
        other_lines = sum(length > LONGEST_WORD and length != width for length in self.lengths)
        recurs = (3 if width > LONGEST_WORD else 1.5) * repeats >= self.last and (
            repeats > 1 or written_by_programs
        )
        regular = recurs and other_lines <= 1 + repeats // 4
        self.width = width if regular else 0
        """The length of the entry's lines or blocks; 0 when they have none."""

    def odd_one(self) -> int | None:
        for index, length in enumerate(self.lengths):
            inner_block = length == self.width and 0 < index < self.last
            if length <= LONGEST_WORD and not inner_block and self._is_odd(index):
                return index
        return None

    def _is_odd(self, index: int) -> bool:
        token, length = self.tokens[index].strip("*.~-"), self.lengths[index]
        if index == 0 and self._heads_a_longer_line():
            return True
        remainder = index == self.last and length < self.width == self.lengths[index - 1]
        if length == self.width or remainder:
            # Chance makes short words, and masking leaves small letters, in any large file.
            masked = len(token) > _LONGEST_NAME or 8 <= len(token) >= 2 * len(set(token))
            spelled = token.islower() or token.istitle() or token.isupper()
            other_case = spelled and not masked and self._differs_in_case(index)
            return other_case or _LONG_WORDS.fullmatch(token.upper()) is not None
        if not self.width and 2 < index < self.last - 1:
            # Among many uneven stretches, some will end like a word.
            return self._differs_in_case(index) or _SURE_WORD.search(token.upper()) is not None
        return (
            self._differs_in_case(index)
            or (is_word(token) and (len(token) > 2 or self.longest > 8))
            or (length <= _LONGEST_NAME and self._stands_apart(index))
        )

    def _heads_a_longer_line(self) -> bool:
        """Whether the first line is a title: a few words, or one short one."""
        first, second = [*re.split(r"\n\s*", self.body, maxsplit=2), ""][:2]
        words, below = first.split(), second.split()
        if max(map(len, words)) > _LONGEST_NAME or len(first.strip()) >= len(second.strip()):
            return False
        if len(words) > 1:
            return len(below) == 1
        # Below a header, an edited sequence may well start with a short line.
        even = self.last == 1 or self.lengths[1] == self.width
        return self.unnamed or (even and len(words[0]) <= _LONGEST_SYMBOL)

    def _is_long(self, token: str) -> bool:
        return len(token) in (self.width, self.longest) or len(token) > LONGEST_WORD

    @cached_property
    def _cases(self) -> Counter[str]:
        return Counter(_case(token) for token in self.tokens if self._is_long(token))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.tokens)

    def _differs_in_case(self, index: int) -> bool:
        """Whether all the long tokens besides this one are in one case, and this one is not."""
        token = self.tokens[index]
        cases = self._cases.items()
        own = _case(token) if self._is_long(token) else None
        others = {case for case, count in cases if count > (case == own)}
        return others in ({"upper"}, {"lower"}) and _case(token) not in others

    def _stands_apart(self, index: int) -> bool:
        """Whether a token sits where only a name would, such as a gene symbol by its sequence."""
        length = self.lengths[index]
        before = self.lengths[index - 1] if index else 0
        after = self.lengths[index + 1] if index < self.last else 0
        if self.width and self.width in (before + length, length + after):
            return False  # A space has cut a line in two.
        if self.width and index:
            # It labels several lines, or follows the short line that ends a wrapped sequence.
            earlier = self.lengths[index - 2] if index > 1 else after
            ended = before < self.width == earlier
            return ended or (self._counts[self.tokens[index]] > 1 and length > 2)
        one_line = "\n" not in self.body
        by_a_peptide = one_line and len(self.body) < NARROWEST_WRAP and length <= _LONGEST_SYMBOL
        if index == 0:
            before_more = bool(self.width) or self.longest >= 2 * length
            a_block = length == 10 and after > _LONGEST_NAME
            return (self.unnamed or by_a_peptide) and before_more and not a_block
        if index > 1:
            return False
        if before > WIDEST_WRAP:
            return self.unnamed or length <= _LONGEST_SYMBOL
        unwrapped = (
            self.unnamed and length <= _LONGEST_SYMBOL and (one_line or before < NARROWEST_WRAP)
        )
        return index == self.last and (by_a_peptide or unwrapped)


def _case(token: str) -> str:
    return "upper" if token.isupper() else "lower" if token.islower() else "mixed"


def _check_glued(entry: Entry) -> None:
    """A name in small letters that runs into the capitals."""
    start, end = len(entry.body) - len(entry.body.lstrip()), len(entry.body.rstrip())
    for match in _SMALL_RUN.finditer(entry.body):
        run, at_an_end = match[0], match.start() == start or match.end() == end
        if len(run) <= LONGEST_WORD and (
            _LONG_WORDS.search(run.upper()) or (at_an_end and is_word(run))
        ):
            raise word_error(entry, match.start(), run)


def text_line(entry: Entry, offset: int) -> InputError | None:
    """The error for a line that is text, when punctuation at `offset` has given it away."""
    start = entry.body.rfind("\n", 0, offset) + 1
    line = entry.body[start : start + 200].partition("\n")[0]
    first = _RUN.search(line)
    if first is None or len(first[0]) > LONGEST_WORD or not line.isascii():
        return None
    if is_word(first[0]) or re.search(r"\w[_=]\w|\|\w+\|", line):
        return word_error(entry, start + first.start(), line.strip())
    return None


def table_error(entry: Entry, offset: int) -> InputError:
    return entry.refusal(
        "table",
        offset,
        "this looks like a table, a list or a sentence. Give the sequences as FASTA: "
        "a line with '>' and a name, then the sequence alone.",
    )


def word_error(entry: Entry, offset: int, text: str) -> InputError:
    shown = "".join(char for char in text[:40] if char.isprintable())
    return entry.refusal(
        "not_residues",
        offset,
        f"'{shown}' looks like a name or other text, not residues. Put a name on its own line "
        "after '>', and remove other text. If these are residues, join them to the rest of the "
        "sequence, in the same letter case.",
    )
