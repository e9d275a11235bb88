"""The form's examples. Their sequences are UniProt's; each header names its entry."""

from dataclasses import dataclass
from functools import cached_property

from dislocate.resources import resource_folder


@dataclass(frozen=True)
class Example:
    name: str
    label: str
    region: str = ""

    @cached_property
    def fields(self) -> dict[str, str]:
        path = resource_folder("static") / "examples" / f"{self.name}.fasta"
        return {"sequence": path.read_text("ascii"), "kingdom": "animal", "region": self.region}


EXAMPLES = {
    example.name: example
    for example in (
        Example("lysozyme", "Lysozyme"),
        Example("conotoxin", "Conotoxin"),
        Example("albumin", "Albumin"),
        Example("precursor", "Precursor with a region", region="36-93"),
        Example("venom", "Eight venom peptides"),
    )
}
