"""Out-of-fold predictions, and the compact files in which they are committed.

A *run* is one method on one set of proteins, named `METHOD.SET` or `METHOD.SET.VARIANT`. Its file
holds no sequence and no label: one line of JSON a protein, compressed with xz.
"""

import json
import lzma
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from dislocate.methods.call import Call
from dislocate.query import Query
from dislocate.result import Prediction

PREDICTIONS = Path(__file__).parent / "predictions"
_SUFFIX = ".jsonl.xz"
_DIGITS = 3

Pair = tuple[int, int]


@dataclass(frozen=True)
class Guess:
    """What a method predicted for one protein. Positions are 1-based, each pair ascending."""

    bonds: tuple[Pair, ...] = ()
    bond_probability: tuple[float, ...] | None = None
    """One for each of `bonds`."""
    cysteine_probability: tuple[float, ...] | None = None
    """One for each cysteine of the sequence, in order."""
    probability: float | None = None
    """That the whole pattern is right."""
    unpaired: tuple[int, ...] = ()
    """Cysteines called bonded but given no partner, as by a predictor of the state alone."""
    compartment: str | None = None
    distance: float | None = None
    """To the template whose pattern was copied."""

    @property
    def bonded(self) -> frozenset[int]:
        return frozenset(chain(self.unpaired, *self.bonds))

    @classmethod
    def of(cls, prediction: Prediction) -> Self:
        return cls(
            bonds=tuple((bond.a, bond.b) for bond in prediction.bonds),
            bond_probability=_complete(bond.probability for bond in prediction.bonds),
            cysteine_probability=_complete(each.probability for each in prediction.cysteines),
            probability=prediction.probability,
            distance=prediction.template.distance if prediction.template else None,
        )

    @classmethod
    def of_call(cls, call: Call, sequence: str) -> Self:
        """From a method's answer on the whole of `sequence`."""
        return cls.of(call.prediction("", Query(sequence)))


Guesses = Mapping[str, Guess]
"""By protein id."""
GUESS_JSON = TypeAdapter(Guess)


def save_run(name: str, guesses: Guesses, folder: Path = PREDICTIONS) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = [_line(protein_id, guesses[protein_id]) for protein_id in sorted(guesses)]
    (folder / (name + _SUFFIX)).write_bytes(lzma.compress("".join(lines).encode()))


def load_run(name: str, folder: Path = PREDICTIONS) -> dict[str, Guess]:
    guesses = {}
    with lzma.open(folder / (name + _SUFFIX), "rt", encoding="utf-8") as lines:
        for fields in map(json.loads, lines):
            guesses[fields["id"]] = GUESS_JSON.validate_python(fields)
    return guesses


def run_names(folder: Path = PREDICTIONS) -> list[str]:
    return sorted(path.name.removesuffix(_SUFFIX) for path in folder.glob("*" + _SUFFIX))


def _line(protein_id: str, guess: Guess) -> str:
    fields = {
        "id": protein_id,
        "bonds": [[int(a), int(b)] for a, b in guess.bonds],
        "bond_probability": _rounded(guess.bond_probability),
        "cysteine_probability": _rounded(guess.cysteine_probability),
        "probability": None if guess.probability is None else round(guess.probability, _DIGITS),
        "unpaired": [int(position) for position in guess.unpaired],
        "compartment": guess.compartment,
        "distance": guess.distance,
    }
    given = {name: value for name, value in fields.items() if value not in (None, [])}
    return json.dumps(given, separators=(",", ":")) + "\n"


def _rounded(values: Iterable[float] | None) -> list[float] | None:
    return None if values is None else [round(float(value), _DIGITS) for value in values]


def _complete(values: Iterable[float | None]) -> tuple[float, ...] | None:
    """The values, or None unless there are some and every one is given."""
    listed = list(values)
    given = tuple(value for value in listed if value is not None)
    return given if given and len(given) == len(listed) else None
