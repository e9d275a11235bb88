"""A peptide chemist's notation: end groups, three-letter code, and labels joined by hyphens."""

import re
from itertools import islice

from Bio.Data.IUPACData import protein_letters_3to1_extended

from dislocate.reading.entries import Entry
from dislocate.reading.words import is_word

_CODES = {code.upper(): letter for code, letter in protein_letters_3to1_extended.items()}
_CODES["UNK"] = "X"
_CODE = re.compile("|".join(_CODES))
_RUN = re.compile("[A-Za-z]+")
_SAMPLE = 400

_AMINO_END = re.compile(r"\s*+((?:H2N|\+?H3N\+?|NH2|NH3\+?|Ac|(?i:acetyl))|(H|AC|ac|h)) ?-(?!-)")
_CARBOXYL_END = re.compile(r"(?i)(?:(?<!-)- ?(?:OH|COOH|COO-?|CO2H|(?:CO)?NH2|amide)|\(NH2\))\.?\Z")
_TAG = re.compile("GST|E?[GYR]FP|TEV|HIS|FLAG|MYC|TRX|FC|FAM|FITC|TAMRA|PEG|AHX|AMC|AFC|MCA|PNA")
_MARK = re.compile(
    r"\A\s*+(?:p(?=[EQ])|Ac(?![a-z])|cyclo|f(?=M))|p(?=[STY])|(?<=[A-Z])a\s*+\Z|"
    + "|".join([*map(str.title, _CODES), "Abu|Acm|Aib|Dab|Gla|Hyp|Nle|Orn|Pyr"])
)


def without_end_groups(entry: Entry, notes: list[str]) -> Entry:
    body = entry.body
    carboxyl = _CARBOXYL_END.search(body, max(len(body) - 12, 0))
    if carboxyl:
        body = body[: carboxyl.start()]
    amino = _AMINO_END.match(body)
    if amino and amino[2] and not carboxyl:
        # H- and AC- are also residues before a gap, which only further gaps make likely.
        if "-" not in body[amino.end() :]:
            raise entry.refusal(
                "modified_residue",
                amino.start(1),
                f"'{amino[1]}-' may be an end group, or residues before a gap. "
                "Remove the end group, or the hyphen alone.",
            )
        if not _is_three_letter(body[amino.end() :]):
            amino = None
    if amino:
        body = body[: amino.start(1)] + body[amino.end() :]
        notes.append(f"Removed the end group '{amino[1]}-'.")
    if carboxyl:
        notes.append(f"Removed the end group '{carboxyl[0]}'.")
    return entry._replace(body=body)


def _is_three_letter(text: str) -> bool:
    """Whether the text starts mostly in codes. In a real protein they cover a few percent."""
    runs = _RUN.findall(text.lstrip()[:_SAMPLE])
    letters = "".join(runs)[:45].upper()
    codes = len(_CODE.findall(letters))
    in_threes = len(runs) >= 3 and len(runs[0]) == len(runs[1]) == len(runs[2]) == 3
    enough = (
        codes >= 2 and 9 * codes >= len(letters)
        if in_threes
        else codes >= 3 and 5 * codes >= len(letters)
    )
    return enough or 3 * codes == len(letters) > 3


def from_three_letters(entry: Entry) -> str | None:
    """The sequence in one-letter code, or None when the entry is not in three-letter code."""
    if not _is_three_letter(entry.body):
        return None
    runs = list(_RUN.finditer(entry.body))
    letters = "".join(run[0] for run in runs)
    codes = [letters[start : start + 3] for start in range(0, len(letters), 3)]
    if codes[-1].upper() == "TER":
        codes.pop()
    separated = len(runs) > 1 and all(len(run[0]) % 3 == 0 for run in runs)
    unmarked = not separated and (letters.isupper() or letters.islower())
    for index, code in enumerate(codes):
        if code.upper() not in _CODES or (unmarked and len(codes) < 4):
            offset = next(islice(re.finditer("[A-Za-z]", entry.body), 3 * index, None)).start()
            run = next(run[0] for run in runs if run.end() > offset)
            fault = "may be one-letter code too" if code.upper() in _CODES else "is not a code"
            raise entry.refusal(
                "three_letter",
                offset,
                f"this looks like three-letter code, but '{run if len(run) < 12 else code}' "
                f"{fault}. Write standard codes with hyphens between them, or one-letter code.",
            )
    if "*" in entry.body.rstrip("* \n"):
        raise entry.refusal(
            "inner_stop", entry.body.find("*"), "there is a stop '*' inside the sequence."
        )
    return "".join(_CODES[code.upper()] for code in codes)


def check_affixes(entry: Entry) -> None:
    """Refuse `Biotin-`, `GST-` or `-Nle-`: a few single hyphens are not an alignment."""
    body = entry.body
    if not 0 < body.count("-") <= 8 or "--" in body or "." in body:
        return
    parts = list(re.finditer(r"[^-]+", body))
    names = ["".join(_RUN.findall(part[0])) for part in parts]
    upper = max(names, key=len).isupper()
    # Outside FASTA an alignment is rare, and a few letters at either end are likelier a label.
    short_end = entry.kind == "bare" and any(0 < len(name) <= 4 for name in (names[0], names[-1]))
    labelled = (short_end and len(names) <= 3) or (names[0], names[-1]) == ("N", "C")
    for part, name in zip(parts, names, strict=True):
        other_case = upper and not name.isupper()
        if 0 < len(name) <= 12 and (
            labelled or other_case or _TAG.fullmatch(name) or is_word(name)
        ):
            raise entry.refusal(
                "modified_residue",
                part.end() - len(part[0].lstrip()),
                f"'{name}' looks like a label, a tag or a modified residue. Remove it, or write "
                "its residues in one-letter code without the hyphen.",
            )


def check_marks(entry: Entry) -> None:
    """Refuse a final `OH`, and `pE`, `Hyp` or a final `a` with the only small letters."""
    body = entry.body.rstrip()
    if body[-2:].upper() == "OH" and "O" not in body[:-3].upper():
        raise entry.refusal(
            "modified_residue", len(body) - 1, "the final 'OH' looks like an end group. Remove it."
        )
    if body.isupper() or not (match := _MARK.search(body)):
        return
    if _MARK.sub("", body).isupper():
        raise entry.refusal(
            "modified_residue",
            match.end() - len(match[0].lstrip()),
            f"'{match[0].strip()}' among capitals may be a modification or a three-letter "
            "code. Write one capital for each residue, and nothing else.",
        )
