"""The stored runs, and the sets of proteins on which they are scored."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from training.data import Record, load
from training.evaluation.guesses import Guesses, load_run, run_names
from training.evaluation.metrics import Scores

METHODS = ("esm", "esm-fast", "dislocate", "nearest", "disulfind")
PAIRED_BONDS = (2, 3, 4, 5)
"""With the state known, one bond is trivial, and the papers stop at five."""

Recalls = dict[str, tuple[int, float]]
"""For each compartment, its proteins and the percentage of them placed there."""


class Study:
    """A run that is not stored covers no protein, and its scores are NaN."""

    def __init__(self, data: Path, predictions: Path) -> None:
        self.runs: dict[str, Guesses] = defaultdict(dict)
        self.runs |= {name: load_run(name, predictions) for name in run_names(predictions)}
        self.chains = [each for each in load(data, "chains") if each.reliable]
        self.eukaryotic = [
            each for each in self.chains if each.eukaryotic and each.fold is not None
        ]
        self.annotated = [each for each in load(data, "annotated") if each.experimental]
        self.located = load(data, "localization")
        self.sp39 = load(data, "sp39") if (data / "sp39.jsonl.gz").exists() else []

    def covered(self, records: Iterable[Record], runs: Iterable[str]) -> list[Record]:
        """The records that each stored one of these runs has, so that they can be compared."""
        stored = [self.runs[run] for run in runs if self.runs[run]]
        return [each for each in records if stored and all(each.id in run for run in stored)]

    def scores(self, run: str, records: Iterable[Record]) -> Scores:
        return Scores(self.covered(records, [run]), self.runs[run])

    def compared(self) -> list[Record]:
        """The eukaryotic chains on which all methods are set side by side."""
        return self.covered(self.eukaryotic, (f"{method}.chains" for method in METHODS))

    def gain(
        self, index: str, run: str, over: str, records: Iterable[Record]
    ) -> tuple[float, tuple[float, float]]:
        """How far one run is above another on the same proteins, and the paired interval."""
        both = [e for e in records if e.id in self.runs[run] and e.id in self.runs[over]]
        one, other = self.scores(run, both), self.scores(over, both)
        return one[index] - other[index], one.interval(index, minus=other)

    def protein_recalls(self) -> Recalls:
        observed = {each.id: each.compartment for each in self.located}
        return _recalls(observed, self.runs["dislocate.localization"])

    def chain_recalls(self) -> Recalls:
        """On the PDB chains that match a protein of known localization."""
        matched = self.runs["dislocate.chains.observed-localization"]
        observed = {name: guess.compartment for name, guess in matched.items()}
        return _recalls(observed, self.runs["dislocate.chains"])


def _recalls(observed: Mapping[str, str | None], guesses: Guesses) -> Recalls:
    right = defaultdict(list)
    for name, compartment in observed.items():
        if compartment and name in guesses:
            right[compartment].append(guesses[name].compartment == compartment)
    return {name: (len(hits), 100 * sum(hits) / len(hits)) for name, hits in right.items()}


def with_bonds(records: Iterable[Record], counts: Sequence[int] | None = None) -> list[Record]:
    """Those with one of these numbers of bonds, or with any bond."""
    return [e for e in records if (len(e.bonds) in counts if counts else e.bonds)]


def bond_classes(records: Sequence[Record]) -> dict[str, list[Record]]:
    classes = {str(count): with_bonds(records, [count]) for count in range(1, 6)}
    return classes | {"6 or more": [each for each in records if len(each.bonds) > 5]}
