"""Fit every split's ensemble in one pass over the examples."""

import random
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dislocate.methods.esm.features import layout
from training.esm.examples import Labelled
from training.esm.network import Inputs, Network

Features = tuple[Tensor, Tensor, Tensor]
"""A window's embeddings, mean embedding and `pack`ed attention."""

_LOG_OFFSET, _LOG_STEPS = 12.0, 17.0
_BATCH_WINDOWS, _BATCH_PAIRS = 64, 12_000


@dataclass(frozen=True)
class Schedule:
    epochs: int = 6
    learning_rate: float = 2e-3
    weight_decay: float = 0.3
    metal_weight: float = 0.3


class Batch(NamedTuple):
    indices: list[int]
    inputs: Inputs
    """With packed attention."""
    target: Tensor
    """(B, n, n): the log-likelihood of each cysteine's label, were this its partner."""
    metal: Tensor
    weight: Tensor
    """(splits, B)."""

    def tensors(self) -> list[Tensor]:
        return [*self.inputs, self.target, self.metal, self.weight]


def pack(logs: Tensor) -> Tensor:
    """A byte for each log-attention: finer than the encoder's own noise, and half the memory."""
    return ((logs + _LOG_OFFSET) * _LOG_STEPS).round().clamp(0, 255).to(torch.uint8)


def unpacked(inputs: Inputs) -> Inputs:
    attention = inputs.attention.to(inputs.embeddings.dtype) / _LOG_STEPS - _LOG_OFFSET
    return inputs._replace(attention=attention)


def group_by_cysteines(examples: Sequence[Labelled], indices: Sequence[int]) -> Iterator[list[int]]:
    """Batches of windows with about equally many cysteines, so that little is padding."""
    counts = {index: len(examples[index].doubt) for index in indices}
    batch: list[int] = []
    for index in sorted(random.Random(0).sample(indices, len(indices)), key=counts.__getitem__):
        if len(batch) == _BATCH_WINDOWS or (len(batch) + 1) * counts[index] ** 2 > _BATCH_PAIRS:
            yield batch
            batch = []
        batch.append(index)
    yield batch


def collate(
    examples: Sequence[Labelled], indices: list[int], features: Sequence[Features], splits: int
) -> Batch:
    device = features[0][0].device
    chosen = [examples[index] for index in indices]
    ends, separation = zip(
        *(layout(len(each.sequence), np.array(each.offsets)) for each in chosen), strict=True
    )

    def stacked(arrays: Sequence[Tensor | np.ndarray], fill: float = 0) -> Tensor:
        tensors = [torch.as_tensor(array) for array in arrays]
        size = [max(sizes) for sizes in zip(*(t.shape for t in tensors), strict=True)]
        for index, tensor in enumerate(tensors):
            gaps = [(0, want - have) for want, have in zip(size, tensor.shape, strict=True)]
            tensors[index] = functional.pad(tensor, sum(reversed(gaps), ()), value=fill)
        return torch.stack(tensors).to(device)

    embeddings, mean, attention = map(stacked, zip(*features, strict=True))
    real = stacked([np.ones(len(each.doubt), bool) for each in chosen])
    weight = [
        [each.weight * (split in each.trains) / len(each.doubt) ** 0.5 for each in chosen]
        for split in range(splits)
    ]
    return Batch(
        indices,
        Inputs(embeddings, mean, attention, stacked(ends), stacked(separation), real),
        stacked([_target(each) for each in chosen]).clamp(min=1e-30).log(),
        stacked([np.array(each.metal, np.float32) for each in chosen], fill=-1),
        torch.tensor(weight, device=device),
    )


def _target(example: Labelled) -> np.ndarray:
    """A cysteine with no recorded bond is unbonded or, less likely, bonded to another such."""
    rank = {offset: index for index, offset in enumerate(example.offsets)}
    doubt = np.array(example.doubt, np.float32)
    likelihood = np.minimum.outer(doubt, doubt)
    np.fill_diagonal(likelihood, 1)
    for a, b in ((rank[a], rank[b]) for a, b in example.bonds):
        likelihood[[a, b]] = likelihood[:, [a, b]] = 0
        likelihood[a, b] = likelihood[b, a] = 1
    return likelihood


def standardise(network: Network, batches: Sequence[Batch]) -> None:
    """Centre and scale the inputs. No label is used."""
    samples: dict[str, list[Tensor]] = {"embeddings": [], "mean": [], "attention": []}
    for batch in batches[:: max(1, len(batches) // 60)]:
        inputs = unpacked(batch.inputs)
        samples["embeddings"].append(inputs.embeddings[inputs.real])
        samples["mean"].append(inputs.mean)
        pairs = inputs.attention[inputs.real[:, :, None] & inputs.real[:, None]]
        samples["attention"].append(pairs[torch.randperm(len(pairs))[:300]])
    for name, values in samples.items():
        spread, centre = torch.std_mean(torch.cat(values).float(), dim=0)
        network.get_buffer(f"{name}_centre").copy_(centre)
        network.get_buffer(f"{name}_spread").copy_(spread + 0.1 * spread.mean())


def outputs(network: Network, inputs: Inputs) -> tuple[Tensor, Tensor]:
    device = inputs.real.device.type
    with torch.autocast(device, torch.bfloat16, enabled=device == "cuda", cache_enabled=False):
        partners, metal = network(inputs)
    return partners, metal


def loss(partners: Tensor, metal: Tensor, batch: Batch, schedule: Schedule) -> Tensor:
    """Member e belongs to split e modulo the number of splits."""
    rows = -(partners + batch.target).logsumexp(-1) * batch.inputs.real
    judged = (batch.metal >= 0) & (batch.target.diagonal(dim1=1, dim2=2) == 0)
    binding = functional.binary_cross_entropy_with_logits(
        metal, batch.metal.clamp(min=0).expand_as(metal), reduction="none"
    )
    windows = (rows + schedule.metal_weight * binding * judged).sum(-1)
    return (windows.unflatten(0, (-1, len(batch.weight))) * batch.weight).sum() / _BATCH_WINDOWS


def fit(network: Network, batches: Sequence[Batch], schedule: Schedule) -> None:
    """Members stay independent: Adam works weight by weight."""
    device = batches[0].weight.device
    peak = torch.tensor(schedule.learning_rate, device=device)
    optimiser = torch.optim.AdamW(
        network.parameters(),
        peak.clone(),
        betas=(0.9, 0.98),
        weight_decay=schedule.weight_decay,
        fused=True,
        capturable=device.type == "cuda",
    )
    rng = random.Random(0)
    order = [batch for _ in range(schedule.epochs) for batch in rng.sample(batches, len(batches))]

    def step(batch: Batch) -> None:
        optimiser.zero_grad()
        torch.autograd.backward(loss(*outputs(network, unpacked(batch.inputs)), batch, schedule))
        optimiser.step()

    run = _replayed(step) if device.type == "cuda" else step
    network.train()
    for done, batch in enumerate(order, 1):
        progress = done / len(order)
        optimiser.param_groups[0]["lr"].copy_(peak * min(progress / 0.04, 1.01 - progress))
        run(batch)
    optimiser.zero_grad()
    network.eval()


def _replayed(step: Callable[[Batch], None]) -> Callable[[Batch], None]:
    """A step is hundreds of tiny kernels; a CUDA graph for each shape launches them as one."""
    slots: dict[torch.Size, Batch] = {}
    graphs: dict[torch.Size, torch.cuda.CUDAGraph] = {}
    pool, stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()

    def run(batch: Batch) -> None:
        shape = batch.target.shape
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            if shape not in slots:
                slots[shape] = deepcopy(batch)
                step(batch)
            else:
                slot = slots[shape]
                for kept, new in zip(slot.tensors(), batch.tensors(), strict=True):
                    kept.copy_(new)
                if shape not in graphs:
                    graphs[shape] = torch.cuda.CUDAGraph()
                    graphs[shape].capture_begin(pool)
                    step(slot)
                    graphs[shape].capture_end()
                graphs[shape].replay()
        torch.cuda.current_stream().wait_stream(stream)

    return run
