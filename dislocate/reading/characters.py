"""Characters that stand for plain ones, or for nothing, in text from editors and web pages."""

import re
import unicodedata

INVISIBLE = "\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\x1a"
"""The inside of a character class."""

_ORDINARY = re.compile(r"[\t\n -~]*+")
_REPLACEMENTS = (
    (re.compile(f"[{INVISIBLE}]+"), ""),
    (re.compile(r"[^\S\n\t ]"), " "),
    (re.compile("[\u2010-\u2015\u2212]"), "-"),
    (re.compile("[\u2018\u2019\u201c-\u201e«»]"), '"'),
)
# Full-width forms, ligatures as copied from a PDF, and the subscripts of NH2 and NH3.
_COMPATIBLE = re.compile("[\uff01-\uff5e\ufb00-\ufb06\u2082\u2083]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def plain_characters(text: str) -> str:
    """Keeps every line end, so that line numbers stay right."""
    if _ORDINARY.fullmatch(text):
        return text
    for pattern, replacement in _REPLACEMENTS:
        text = pattern.sub(replacement, text)
    return _COMPATIBLE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def plain_line(text: str) -> str:
    """A header without what would act on a terminal, or could not be stored."""
    if not text.isprintable():
        text = _CONTROL.sub(" ", _REPLACEMENTS[0][0].sub("", text))
    return " ".join(text.split())


def described(character: str) -> str:
    if character.isascii() and character.isprintable():
        return f"'{character}'"
    name = unicodedata.name(character, "an unprintable character").lower()
    shown = f"'{character}', " if character.isprintable() else ""
    return f"{shown}U+{ord(character):04X} ({name})"
