"""Headers are the user's text. These are the forms in which one may enter a file or its name."""

import re
import unicodedata

LONGEST_NAME = 80
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)


def printable(text: str) -> str:
    """One line without control characters, which a terminal or a parser would act on."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " for char in text)


def safe_name(text: str) -> str:
    """A short word that means nothing to a shell, a script or a file system."""
    letters = unicodedata.normalize("NFKD", text[: 4 * LONGEST_NAME])
    letters = "".join(char for char in letters if not unicodedata.combining(char))
    name = re.sub(r"[^A-Za-z0-9._-]+|\.{2,}", "_", letters)[:LONGEST_NAME].strip("._-")
    return f"protein_{name}" if _DEVICE.match(name) else name or "protein"


class UniqueNames:
    """Numbers the repeats of a name, ignoring case as some file systems do."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def __call__(self, name: str) -> str:
        key, unique = name.casefold(), name
        while unique.casefold() in self._uses:
            self._uses[key] += 1
            unique = f"{name}_{self._uses[key]}"
        self._uses[unique.casefold()] = 1
        return unique
