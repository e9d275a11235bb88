"""The card that ships beside each network."""

from dataclasses import asdict

import numpy as np
from scipy.special import expit

from dislocate.encoder.catalogue import ENCODERS
from dislocate.methods.esm.stages import Stage
from training.data import GROUPS
from training.esm.calibrating import metal_outcomes
from training.esm.examples import FINAL
from training.esm.fitting import Schedule
from training.esm.network import Shape
from training.esm.validation import Validation
from training.evaluation.metrics import Outcomes


def card(stage: Stage, members: int, validation: Validation) -> str:
    learnt = [example for example in validation.examples if FINAL in example.trains]
    ids = {example.id for example in learnt}
    labelled = [record for key, record in validation.records.items() if key in ids]
    chains = sum(record.experimental is None for record in labelled)
    settings = ", ".join(f"{k} {v}" for k, v in (asdict(Shape()) | asdict(Schedule())).items())
    return f"""\
# Model card: `{stage.model}`

An ensemble of {members} networks over the cysteines of a window, reading the frozen encoder
`{ENCODERS[stage.encoder].repository}`. [The method's page](../../docs/methods/esm.md) describes it.

| | |
|---|---|
| Files | `network.onnx`, the ensemble; `calibration.json`, fitted on out-of-fold outputs |
| Trained on | {chains:,} PDB chains, {len(labelled) - chains:,} UniProt entries with bonds and \
{len(ids) - len(labelled):,} cytoplasmic or nuclear proteins; \
{len(learnt):,} windows with their variants |
| Settings | {settings} |
| Bonds | [Cross-validated scores](../../docs/accuracy.md) |
| Metal binding | {_metal_scores(stage, validation)} |
| Made by | `python -m training fit esm DATA --models models` |

## Credit

ESM-2: Lin and others (2023), MIT licence. Structures and their bonds: the wwPDB and its depositors.
Metal-binding cysteines: in part the PredZinc benchmark (Shu, Zhou and Hovmöller, 2008).
Sequences and annotated bonds: the UniProt Consortium.
Localization labels: DeepLoc 2.0 (Thumuluri and others, 2022).
"""


def _metal_scores(stage: Stage, validation: Validation) -> str:
    stated, seen = [], []
    for group in range(GROUPS):
        cases = [case for case in validation.cases(stage, FINAL) if group in case[0].tests]
        logits, labels = metal_outcomes(cases)
        slope, intercept = validation.calibration(stage, group).metal
        stated.append(expit(slope * logits + intercept))
        seen.append(labels)
    found = Outcomes(np.concatenate(stated), np.concatenate(seen))
    called, binds = found.probability >= 0.5, found.happened > 0
    return (
        f"Cross-validated on {len(binds):,} unbonded cysteines, {binds.sum():,} of them ligands: "
        f"at probability 0.5, recall {called[binds].mean():.0%} and precision "
        f"{binds[called].mean():.0%}; calibration error {found.calibration_error():.3f}"
    )
