"""Finds names and prose among the residues.

Every letter is also an amino acid, and lines may be cut anywhere, so a word needs positive
evidence: its spelling or its case. The weaker the evidence, the more the word must stand out.
"""

import re
from collections import Counter
from itertools import islice

from dislocate.errors import InputError
from dislocate.reading.entries import Entry

_LONGEST_WORD = 24
_LONGEST_NAME = 15
LONGEST_SYMBOL = 6

_SHORT_WORDS = re.compile(
    "AND|ARE|CAN|DNA|EGG|END|FLAG|GENE|GFP|GST|HEN|HERE|KDA|MASS|NAME|NEW|NEXT|RAT|RNA|SEQ|SITE|"
    "TAG|TEST|THAT|THE|THEN|THIS|WHAT|WILD|WITH|WT|YES"
)
_LONG_WORDS = re.compile(
    "ACCESSION|ACIDS|ALBUMIN|ALPHA|AMIDE|AMINO|CHAIN|CHEERS|CHICKEN|DOMAIN|FASTA|FRAGMENT|HEAVY|"
    "HELLO|HUMAN|INSULIN|LENGTH|LIGHT|LINKER|LYSOZYME|MATURE|MOUSE|MUTANT|PARTIAL|PEPTIDE|PLEASE|"
    "PRECURSOR|PREDICT|PROTEIN|REGARDS|RESIDUE|SAMPLE|SAPIENS|SECRETED|SEQUENCE|SIGNAL|TERMINAL|"
    "THANK|TOXIN|TRYPSIN|VARIANT|WHITE|WILDTYPE|YEAST"
)
_RARE_LETTER = re.compile("[BJOZ]|(?<!C)U")
"""A selenocysteine often follows a cysteine."""
_NAME_ENDING = re.compile("(...IN[ES]?|..ASE|...GEN)$")
_CASED = re.compile("[A-Z]?[a-z]+|[A-Z]+|[A-Z][a-z]{1,2}[A-Z]{1,4}")
_FILE_NAME = re.compile(r"(?i)\.(fa|faa|fas|fasta|seq|pep|txt|gz)$")
_TOKEN = re.compile(r"(?<!\S)[*.~-]*+[A-Za-z]\S*+")
_RUN = re.compile("[A-Za-z]+")
_SMALL_RUN = re.compile("[A-Z]?[a-z]{4,}")


def is_word(token: str) -> bool:
    """Whether a short run of letters reads as a word, whatever its surroundings."""
    word = token.upper()
    return bool(
        _SHORT_WORDS.fullmatch(word)
        or _LONG_WORDS.search(word)
        or _RARE_LETTER.search(word)
        or (len(word) <= _LONGEST_NAME and _NAME_ENDING.search(word) and _can_be_spoken(word))
    )


def _can_be_spoken(token: str) -> bool:
    consonants = re.split("[AEIOUY]", token.upper())
    return 4 * (len(consonants) - 1) >= len(token) and max(map(len, consonants)) <= 4


def is_even(lengths: list[int]) -> bool:
    """Whether these are the lengths of a text that was cut at one width."""
    return len(set(lengths[:-1])) <= 1 and lengths[-1] <= lengths[0]


def check_words(entry: Entry) -> None:
    """The entry holds only letters, spaces, gaps and stops."""
    tokens = _TOKEN.findall(entry.body)
    index = _lone_word(entry, tokens[0]) if len(tokens) == 1 else _Tokens(entry, tokens).word()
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
    spelled = _LONG_WORDS.search(capitals) or (not token.isupper() and is_word(token))
    short = len(token) <= _LONGEST_WORD and capitals.count("C") < 2
    return 0 if (short and spelled) or _FILE_NAME.search(token) else None


class _Tokens:
    """The stretches between an entry's spaces and line ends."""

    def __init__(self, entry: Entry, tokens: list[str]) -> None:
        self.bare, self.tokens, self.lengths = entry.kind == "bare", tokens, list(map(len, tokens))
        self.counts = Counter(self.lengths)
        self.width = max(self.counts, key=lambda length: length * self.counts[length])
        first, second = [*re.split(r"\n\s*", entry.body.strip(), maxsplit=2), ""][:2]
        self.first_line = first.split()
        self.titled = len(first.strip()) < len(second.strip())
        self.even = is_even(self.lengths) and not self.titled
        longest = max(self.counts)
        long = _LONGEST_WORD + 1 if longest > _LONGEST_WORD else min(longest, 10)
        self.start = max(next(i for i, n in enumerate(self.lengths) if n >= long), self.titled)
        self.end = next(i for i in reversed(range(len(tokens))) if self.lengths[i] >= long)
        """Only short tokens stand before `start` and after `end`."""

    def word(self) -> int | None:
        if self._starts_with_a_name():
            return 0
        for index, length in enumerate(self.lengths):
            if length <= _LONGEST_WORD and self._is_spelled(index):
                return index
        return self._in_another_case()

    def _fits(self, index: int) -> bool:
        """Whether a token is one of the entry's regular lines or blocks, or their remainder."""
        length = self.lengths[index]
        if self.lengths == [length, length]:
            return False
        if index == 0:
            return not self.titled and length == self.lengths[1]
        if length == self.width:
            return True
        recurs = index == len(self.tokens) - 1 or self.counts[length] > 1
        settled = self.counts[self.width] > 1 or self.width % 10 == 0
        return length < self.width == self.lengths[index - 1] and recurs and settled

    def _is_spelled(self, index: int) -> bool:
        word = self.tokens[index].strip("*.~-").upper()
        inner = 0 < index < len(self.tokens) - 1
        if self._fits(index):
            return not inner and len(word) <= 10 and _LONG_WORDS.match(word) is not None
        if self.even and not self.bare:
            return bool(_LONG_WORDS.search(word) or (index and _SHORT_WORDS.fullmatch(word)))
        regular = 3 * self.counts[self.width] >= 2 * (len(self.tokens) - 2) > 2
        if index and self.start <= index <= self.end and len(self.tokens) > 3 and not regular:
            # Among many uneven stretches, chance makes short words and endings.
            return len(word) <= 10 and _LONG_WORDS.match(word) is not None
        return is_word(word) and word.count("C") < 3

    def _starts_with_a_name(self) -> bool:
        """A phrase, a label for each line or, without a header, a symbol before regular lines."""
        head, rest = self.tokens[: self.start], self.lengths[self.start :]
        if not head or max(map(len, head)) > _LONGEST_NAME:
            return False
        if len(head[0]) > 2 and len(self.tokens) > 3 and set(self.tokens[::2]) == {head[0]}:
            return rest[0] > _LONGEST_NAME
        if not is_even(rest):
            return False
        if len(head) > 1:
            spoken = all(map(_can_be_spoken, head)) and len("".join(head)) >= 10
            one_line = len(head) <= len(self.first_line)
            return spoken and one_line and (rest[0] > _LONGEST_WORD or len(rest) > 3)
        if not self.bare:
            return False
        if len(rest) > 3 or (rest[0] % 10 == 0 and len(rest) > 1) or rest[:1] == rest[1:2]:
            return rest[0] >= 10 or len(rest) > 3
        toxin = head[0].upper().count("C") > 1 and rest[0] <= _LONGEST_WORD
        return len(head[0]) <= min(LONGEST_SYMBOL, rest[0] / 2) and not toxin

    def _in_another_case(self) -> int | None:
        """A few short tokens, each cased like a word, where all else has one other case."""
        longest = max(self.tokens[self.start :], key=len)
        same = str.isupper if longest.isupper() else str.islower
        odd = [index for index, token in enumerate(self.tokens) if not same(token)]
        if not odd or 2 * sum(self.lengths[index] for index in odd) > sum(self.lengths):
            return None
        for index in odd:
            token = self.tokens[index]
            cased = _CASED.fullmatch(token.strip("*.~-"))
            masked = len(token) > _LONGEST_NAME or 8 <= len(token) >= 2 * len(set(token))
            if masked or not cased or (self._fits(index) and index <= self.end):
                return None
            if self.even and not (len(odd) == 1 and self._ends_in_a_word(index)):
                return None
        at_an_end = odd[0] < self.start or odd[-1] > self.end
        return odd[0] if at_an_end or len(odd) == 1 else None

    def _ends_in_a_word(self, index: int) -> bool:
        """Even lines may change case anywhere, so their remainder must also sound like a word."""
        token = self.tokens[index]
        spoken = len(token) > 3 and _can_be_spoken(token)
        unwrapped = self.bare and len(token) <= self.width / 2 and not self._fits(index)
        return index > self.end and (spoken or unwrapped)


def _check_glued(entry: Entry) -> None:
    """A name in small letters that runs into the capitals."""
    start, end = len(entry.body) - len(entry.body.lstrip()), len(entry.body.rstrip())
    for match in _SMALL_RUN.finditer(entry.body):
        run, at_an_end = match[0], match.start() == start or match.end() == end
        spelled = _LONG_WORDS.search(run.upper()) or (
            at_an_end and is_word(run) and _can_be_spoken(run) and _all_else_is_upper(match)
        )
        if len(run) <= _LONGEST_WORD and spelled:
            raise word_error(entry, match.start(), run)


def _all_else_is_upper(match: re.Match[str]) -> bool:
    return (match.string[: match.start()] + match.string[match.end() :]).isupper()


def text_line(entry: Entry, offset: int) -> InputError | None:
    """The error for a line that is text, when punctuation at `offset` has given it away."""
    start = entry.body.rfind("\n", 0, offset) + 1
    line = entry.body[start : start + 200].partition("\n")[0]
    first = _RUN.search(line)
    if first is None or len(first[0]) > _LONGEST_WORD or not line.isascii():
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
