"""The table of export formats."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from dislocate.errors import InputError
from dislocate.outputs import (
    boltz,
    gff3,
    jalview,
    json,
    proforma,
    pymol,
    rosetta,
    ssbond,
    summary,
    svg,
    text,
    tleap,
    tsv,
    uniprot,
)
from dislocate.outputs.selection import Selection
from dislocate.result import Refusal

Writer = Callable[[Iterable[Selection | Refusal]], Iterator[str]]

_PLAIN = "text/plain; charset=utf-8"
_TSV = "text/tab-separated-values; charset=utf-8"
_ANY = range(-(10**10), 10**10)
_POSITIVE = range(1, 10**10)


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    media_type: str
    extension: str
    """Without the dot."""
    write: Writer
    several: bool = False
    """Whether one file holds several proteins."""
    whole: bool = False
    """Holds the whole result, so export options do not apply."""
    numbers: range = _ANY
    """The residue numbers that its syntax can hold."""
    chain_width: int = 4


def _one(write: Callable[[Selection], str]) -> Writer:
    return lambda records: (write(one) for one in records if isinstance(one, Selection))


# fmt: off
FORMATS = {
    format.name: format
    for format in (
        Format("text", "Text report", _PLAIN, "txt", text.write, several=True),
        Format("json", "JSON", "application/json", "json", json.write, several=True, whole=True),
        Format("jsonl", "JSON Lines", "application/x-ndjson", "jsonl", json.write_lines,
               several=True, whole=True),
        Format("tsv", "Table of cysteines", _TSV, "tsv", tsv.write, several=True),
        Format("summary", "Table of proteins", _TSV, "summary.tsv", summary.write, several=True),
        Format("svg", "Diagram (SVG)", "image/svg+xml", "svg", _one(svg.write)),
        Format("gff3", "GFF3", _PLAIN, "gff3", gff3.write, several=True, numbers=_POSITIVE),
        Format("uniprot", "UniProt features", _PLAIN, "uniprot.txt", uniprot.write,
               several=True, numbers=_POSITIVE),
        Format("ssbond", "PDB SSBOND records", _PLAIN, "ssbond.pdb", _one(ssbond.write),
               numbers=range(-999, 10_000), chain_width=1),
        Format("pymol", "PyMOL script", _PLAIN, "pml", _one(pymol.write)),
        Format("tleap", "Amber tleap commands", _PLAIN, "leap", _one(tleap.write),
               numbers=_POSITIVE),
        Format("rosetta", "Rosetta disulfide file", _PLAIN, "disulf", _one(rosetta.write)),
        Format("boltz", "Boltz input", "application/yaml", "yaml", _one(boltz.write)),
        Format("jalview", "Jalview features", _PLAIN, "features", jalview.write,
               several=True, numbers=_POSITIVE),
        Format("proforma", "ProForma 2.0", _PLAIN, "proforma.txt", _one(proforma.write)),
    )
}
# fmt: on


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(
            "bad_format", f"There is no format {name[:40]!r}. Choose from: {', '.join(FORMATS)}."
        )
    return FORMATS[name]
