"""The encoder's features of every example, as batches for the network."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from rich.progress import track

from dislocate.encoder.catalogue import Encoder
from dislocate.encoder.session import encode, open_session
from dislocate.settings import Settings
from training.esm.encoder import BatchEncoder
from training.esm.examples import SPLITS, Labelled
from training.esm.fitting import Batch, Features, collate, group_by_cysteines, pack
from training.esm.network import Inputs, log_attention

_BATCH_TOKENS = 40_000


def encoded_batches(
    encoder: Encoder, examples: Sequence[Labelled], settings: Settings, folder: Path
) -> list[Batch]:
    """On a GPU, if there is one, in minutes. Otherwise in hours, resuming from `folder`."""
    groups = list(group_by_cysteines(examples, range(len(examples))))
    if torch.cuda.is_available():
        replayed = BatchEncoder(encoder, encoder.path(settings), torch.device("cuda"))
        features = _encode_by_length(replayed, examples)
        return [collate(examples, g, [features.pop(i) for i in g], SPLITS) for g in groups]

    session = open_session(encoder.path(settings), settings.threads)
    folder.mkdir(parents=True, exist_ok=True)
    batches = []
    for number, group in enumerate(track(groups, f"Encoding with {encoder.name}")):
        path = folder / f"{number}.pt"
        if not path.exists():
            encodings = (encode(session, examples[index].sequence) for index in group)
            encoded = [_features(*map(torch.from_numpy, encoding)) for encoding in encodings]
            torch.save(collate(examples, group, encoded, SPLITS).tensors(), folder / "partial")
            (folder / "partial").rename(path)
        *inputs, target, metal, weight = torch.load(path, mmap=True)
        batches.append(Batch(group, Inputs(*inputs), target, metal, weight))
    return batches


def _features(embeddings: torch.Tensor, mean: torch.Tensor, attention: torch.Tensor) -> Features:
    return embeddings.clone(), mean, pack(log_attention(attention.float()))


def _encode_by_length(encoder: BatchEncoder, examples: Sequence[Labelled]) -> dict[int, Features]:
    features = {}
    for indices in _by_length(examples):
        encodings = encoder([examples[index].sequence for index in indices])
        for index, encoding in zip(indices, encodings, strict=True):
            features[index] = _features(*encoding)
    return features


def _by_length(examples: Sequence[Labelled]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(examples)), key=lambda index: len(examples[index].sequence)):
        if batch and (len(batch) + 1) * max(128, len(examples[index].sequence)) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    yield batch
