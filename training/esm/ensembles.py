"""Train one encoder's networks for every split, and keep what the later steps need.

`weights.npz` holds the ensemble that learnt from everything. `scores.npz` holds, under
`INDEX.SPLIT`, what each other split's ensemble says of the windows that test it.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from dislocate.encoder.catalogue import Encoder
from dislocate.settings import Settings
from training.esm.encoding import encoded_batches
from training.esm.examples import FINAL, SPLITS, Labelled
from training.esm.fitting import Schedule, fit, outputs, standardise, unpacked
from training.esm.network import Network, Shape


def train(
    encoder: Encoder,
    members: int,
    examples: Sequence[Labelled],
    settings: Settings,
    folder: Path,
    schedule: Schedule = Schedule(),  # noqa: B008
) -> None:
    torch.manual_seed(0)
    batches = encoded_batches(encoder, examples, settings, folder / "batches")
    network = Network(encoder, members * SPLITS, Shape()).to(batches[0].weight.device)
    standardise(network, batches)
    fit(network, batches, schedule)

    scores = {}
    for batch in batches:
        with torch.no_grad():
            partners, metal = (
                each.unflatten(0, (members, SPLITS)).mean(0).cpu()
                for each in outputs(network, unpacked(batch.inputs))
            )
        for row, index in enumerate(batch.indices):
            count = len(examples[index].doubt)
            for split in examples[index].tests:
                columns = partners[split, row, :count, :count], metal[split, row, :count, None]
                scores[f"{index}.{split}"] = torch.cat(columns, dim=1).half().numpy()
    weights = {name: values[FINAL::SPLITS] for name, values in network.named_parameters()}
    weights |= dict(network.named_buffers())
    folder.mkdir(parents=True, exist_ok=True)
    halves = {name: values.detach().cpu().half().numpy() for name, values in weights.items()}
    np.savez(folder / "weights.npz", allow_pickle=False, **halves)
    np.savez_compressed(folder / "partial.npz", allow_pickle=False, **scores)
    (folder / "partial.npz").rename(folder / "scores.npz")
