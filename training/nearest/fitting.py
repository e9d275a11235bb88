"""Choosing the chains that the method keeps, and writing the model with its card."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dislocate.methods.nearest.model import WINDOW, Model, score_windows, squashed
from dislocate.methods.nearest.neighbour import NO_PARTNER
from dislocate.profiles import Profile, database
from dislocate.run import Run
from training.data import Record, load, trainable
from training.nearest.classifier import ChainSvms, Svm
from training.profiles import profiles_of

MOST_CLASSIFIED = 6000
"""The kernel matrix grows with the square of this."""


def usable_chains(data: Path) -> list[Record]:
    """The reliable chains that have a bond to copy or are eukaryotic representatives."""
    return [
        each
        for each in load(data, "chains")
        if each.reliable and len(each.cysteines) >= 2 and (each.bonds or _classified(each))
    ]


def _classified(record: Record) -> bool:
    return record.eukaryotic and record.fold is not None


def partners(record: Record) -> NDArray[np.intp]:
    """Each cysteine's partner, by rank."""
    found = np.full(len(record.cysteines), NO_PARTNER)
    for a, b in np.searchsorted(record.cysteines, record.bonds).reshape(-1, 2):
        found[a], found[b] = b, a
    return found


class Fitter:
    """The classifier learns from the eukaryotic representatives; any chain with a bond is a
    template."""

    def __init__(self, chains: Sequence[Record], profiles: Mapping[str, Profile]) -> None:
        self.chains = chains
        representatives = list(filter(_classified, chains))
        self.classified = representatives[:: -(-len(representatives) // MOST_CLASSIFIED)]
        self._scores = {each.id: score_windows(profiles[each.sequence]) for each in chains}
        windows = [squashed(self._scores[each.id]) for each in self.classified]
        self.svms = ChainSvms(self.classified, windows)

    def model(self, *held_out: int) -> Model:
        """A model that has seen no homologue of the held-out groups."""
        svm = self.svms.fit(*held_out)
        weights = dict(zip((each.id for each in self.classified), svm.weights, strict=True))
        kept = [e for e in trainable(self.chains, *held_out) if e.bonds or weights.get(e.id)]
        return Model(
            ids=np.array([each.id for each in kept]),
            weights=np.array([weights.get(each.id, 0) for each in kept], np.float32),
            sizes=np.array([len(each.cysteines) for each in kept]),
            scores=np.concatenate([self._scores[each.id] for each in kept]),
            offsets=np.concatenate([each.cysteines for each in kept]) - 1,
            partners=np.concatenate([partners(each) for each in kept]),
            bias=svm.bias,
            gamma=svm.gamma,
        )


def fit(data: Path, models: Path, run: Run) -> None:
    chains = usable_chains(data)
    fitter = Fitter(chains, profiles_of(chains, run))
    fitter.model().save(models / "nearest")
    card = _card(fitter, fitter.svms.fit(), database.version(run.settings))
    (models / "nearest" / "README.md").write_text(card, encoding="utf-8")


def _card(fitter: Fitter, svm: Svm, searched: str) -> str:
    templates = [each for each in fitter.chains if each.bonds]
    return f"""\
# Model card: `nearest`

`chains.npz` holds the cysteines of the chains that the method compares a query with: their PSSM
windows as int8, their offsets and partners, and each chain's weight in the SVM.

| Item | Value |
|---|---|
| Made by | `python -m training fit nearest DATA --models models` |
| Data | The reliable PDB chains of `chains.jsonl.gz`, from the wwPDB and its depositors. No SP39 |
| Profiles | PSI-BLAST on {searched} |
| Window | {WINDOW} residues |
| Classifier | {len(fitter.classified):,} eukaryotic representatives, of which \
{np.count_nonzero(svm.weights):,} are support vectors |
| Settings | gamma {svm.gamma:g} and C {svm.cost:g}, chosen by cross-validation over families |
| Templates | {len(templates):,} chains with up to {max(len(e.bonds) for e in templates)} bonds |
| Scores | In `docs/accuracy.md`, from `python -m training evaluate nearest DATA` |
| Limits | It gives no probabilities, and copies only patterns that it has seen |
"""
