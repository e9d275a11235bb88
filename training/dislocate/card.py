"""The card that ships beside the model."""

from dislocate.methods.dislocate import bonding_state, svr
from dislocate.methods.dislocate.model import Model
from training.dislocate.bonding_state import VARIANCE
from training.dislocate.samples import LONGEST, Samples
from training.dislocate.svr import COST, EPSILON, MOST_BONDS


def card(samples: Samples, model: Model, database: str) -> str:
    eukaryotic = sum(record.eukaryotic for record in samples.chains)
    structures = sum(record.experimental is None for record in samples.bonded)
    scales = model.svr.kernel.scales
    return f"""\
# Model card: `dislocate`

An independent implementation of Savojardo and others (2011), *Bioinformatics* 27, 2224–2230.
[The method's page](../../docs/methods/dislocate.md) describes each stage.

| File | Holds | Trained on | Settings |
|---|---|---|---|
| `localization.npz` | A tree of RBF SVMs for each kingdom | {len(samples.located):,} proteins of \
at most {LONGEST} residues | `NODES` in `training/dislocate/localization.py` |
| `bonding-state.npz` | Two GRHCRFs and their calibration | With localization, {eukaryotic:,} \
eukaryotic PDB chains; without, {len(samples.chains):,} of any kingdom | \
Window {bonding_state.WINDOW}, σ² {VARIANCE} |
| `connectivity.npz` | An SVR with {len(model.svr.coefficients):,} support vectors | \
{structures:,} PDB chains and {len(samples.bonded) - structures:,} UniProt entries with 2 to \
{MOST_BONDS} bonds | Window {svr.WINDOW}, gamma {scales.gamma}, C {COST}, epsilon {EPSILON} |

Profiles: PSI-BLAST behind the MMseqs2 prefilter, on `{database}`.

Scores, by cross-validation without homologues: [accuracy](../../docs/accuracy.md).

Made by `python -m training fit dislocate DATA --models models`.

## Credit

Structures and their bonds: the wwPDB and its depositors. Sequences and annotated bonds: the UniProt
Consortium. Localization labels: DeepLoc 2.0 (Thumuluri and others, 2022).
"""
