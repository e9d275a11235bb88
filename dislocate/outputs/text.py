"""A report for people: the verdict, the bonds, and bridges drawn over the sequence."""

from collections.abc import Iterable, Iterator
from textwrap import fill

from dislocate.outputs import wording
from dislocate.outputs.bridges import bridges
from dislocate.outputs.names import printable
from dislocate.outputs.selection import Selection
from dislocate.result import Bond, Prediction, Refusal, Result

_WIDTH = 100
_ALTERNATIVES = 3


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    for index, record in enumerate(records):
        if isinstance(record, Refusal):
            lines = [printable(record.id), f"Refused: {printable(record.error.message)}"]
        else:
            lines = list(_report(record))
        yield ("\n" if index else "") + "\n".join(lines) + "\n"


def _report(selection: Selection) -> Iterator[str]:
    result, prediction = selection.result, selection.prediction
    yield printable(f"{result.id} {result.description}").strip()
    yield wording.verdict(result, prediction)
    if selection.bonds:
        yield ""
        yield from _bond_table(selection)
        yield ""
        yield from bridges(result, selection.bonds)
    yield ""
    for label, value in _facts(selection):
        if value:
            first = f"  {label:<14}"
            yield fill(value, _WIDTH, initial_indent=first, subsequent_indent=" " * len(first))


def _bond_table(selection: Selection) -> Iterator[str]:
    numeral = wording.numerals(selection.prediction)
    required = set(selection.result.known.require)
    rows = [("Bond", "Cysteines", "Probability")] + [
        (
            f"{a}-{b}",
            f"{numeral[bond.a]}-{numeral[bond.b]}",
            "required" if (bond.a, bond.b) in required else _chance(bond.probability),
        )
        for a, b, bond in selection.numbered()
    ]
    first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
    for count, (ends, numerals, probability) in enumerate(rows):
        yield f"  {count or '':>3}  {ends:<{first}}  {numerals:<{second}}  {probability}"


def _chance(probability: float | None) -> str:
    return "not given" if probability is None else wording.percent(probability)


def _facts(selection: Selection) -> Iterator[tuple[str, str]]:
    result, prediction = selection.result, selection.prediction
    yield "Method", ", ".join([prediction.method, *selection.choices()])
    yield "Length", wording.counted(len(result.sequence), "residue")
    yield "Framework", wording.framework(result)
    yield "Connectivity", wording.connectivity(prediction, selection.bonds)
    yield "Unpaired", _unpaired(result, prediction)
    if result.localization:
        source = "given" if result.localization.supplied else "predicted"
        yield "Localization", f"{result.localization.compartment} ({source})"
    if not selection.options.pattern:
        for count, pattern in enumerate(prediction.alternatives[:_ALTERNATIVES], 1):
            chance = pattern.probability
            suffix = "" if chance is None else f" ({wording.percent(chance)})"
            yield f"Alternative {count}", _difference(result, pattern.bonds, prediction) + suffix
    for other in result.predictions:
        if other.method != prediction.method:
            yield f"By {other.method}", _difference(result, other.bonds, prediction)
    if result.annotation:
        yield "Annotated", ", ".join(_ends(result, a, b) for a, b in result.annotation.bonds)
        if not result.region:
            chains = result.annotation.chains
            yield "Mature chain", ", ".join(_ends(result, a, b) for a, b in chains)
    for note in result.notes + prediction.notes:
        yield "Note", printable(note)


def _unpaired(result: Result, prediction: Prediction) -> str:
    names = [
        f"Cys{result.number(cysteine.position)}" + (" (metal)" * wording.binds_metal(cysteine))
        for cysteine in wording.unpaired(prediction)
    ]
    if not names:
        return ""
    secreted = result.localization and result.localization.compartment == "secretory"
    hint = "; in a secreted protein, possibly a bond to another chain" if secreted else ""
    return f"{', '.join(names)}: {wording.NO_BOND}{hint}"


def _difference(result: Result, bonds: list[Bond], reference: Prediction) -> str:
    ours, theirs = ({(b.a, b.b) for b in pattern} for pattern in (reference.bonds, bonds))
    changes = [
        f"{word} " + ", ".join(_ends(result, a, b) for a, b in sorted(pairs))
        for word, pairs in (("with", theirs - ours), ("without", ours - theirs))
        if pairs
    ]
    return "; ".join(changes) or "the same pattern"


def _ends(result: Result, a: int, b: int) -> str:
    return f"{result.number(a)}-{result.number(b)}"
