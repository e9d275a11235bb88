"""`fit esm` and `evaluate esm`. Both rest on one training run, kept in the cache folder."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from dislocate.encoder.catalogue import ENCODERS
from dislocate.encoder.prepare import prepare
from dislocate.methods.esm.calibration import CALIBRATION_FILE
from dislocate.methods.esm.stages import ACCURATE, FAST, FIRST_LOOK, NETWORK_FILE
from dislocate.run import Run
from training.data import GROUPS, load
from training.dataset.homology import homologues
from training.esm.card import card
from training.esm.ensembles import train
from training.esm.examples import FINAL, KNOWN_FAMILIES, load_examples, save_examples
from training.esm.export import export
from training.esm.selection import Sources, select
from training.esm.validation import Validation
from training.evaluation.guesses import Guesses

MEMBERS = {FIRST_LOOK: 2, FAST: 4, ACCURATE: 4}
_SENSITIVITY = 6
"""Of the search that adds to the data's own `near_folds`, and weighs proteins by redundancy."""


def fit(data: Path, models: Path, run: Run) -> None:
    validation = _trained(data, _sources(data), run)
    for stage, members in MEMBERS.items():
        folder = models / stage.model
        folder.mkdir(parents=True, exist_ok=True)
        weights = validation.folder / stage.encoder / "weights.npz"
        export(ENCODERS[stage.encoder], weights, folder / NETWORK_FILE)
        calibration = validation.calibration(stage, FINAL)
        (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json(indent=2) + "\n")
        (folder / "README.md").write_text(card(stage, members, validation))


def evaluate(data: Path, run: Run) -> Iterator[tuple[str, Guesses]]:
    sources = _sources(data)
    validation, groups = _trained(data, sources, run), range(GROUPS)
    chains = [each for each in sources.chains if each.reliable and (each.eukaryotic or each.bonds)]
    tests = {
        "chains": validation.tested(chains, groups),
        "annotated": validation.tested(sources.annotated, groups),
        "known-families": validation.tested(chains, [KNOWN_FAMILIES]),
        "intracellular": validation.tested(sources.test_negatives, groups),
    }
    bonded = [(record, split) for record, split in tests["chains"] if record.bonds]
    for stage in (ACCURATE, FAST):
        for name, tested in tests.items():
            yield f"{stage.model}.{name}", validation.guesses(stage, tested)
        known = validation.guesses(stage, bonded, first_look=False, state_known=True)
        yield f"{stage.model}.chains.state-known", known
        unspared = validation.guesses(stage, tests["chains"], first_look=False)
        yield f"{stage.model}.chains.no-first-look", unspared


def _sources(data: Path) -> Sources:
    return Sources.sample(load(data, "chains"), load(data, "annotated"), load(data, "localization"))


def _trained(data: Path, sources: Sources, run: Run) -> Validation:
    """Each step is skipped if an earlier call finished it on the same data."""
    digest = hashlib.sha256()
    for name in ("chains", "annotated", "localization"):
        digest.update((data / f"{name}.jsonl.gz").read_bytes())
    folder = run.settings.cache_dir / "training" / f"esm-{digest.hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "examples.jsonl.gz"
    if not path.exists():
        records = [*sources.learnt, *sources.test_negatives]
        sequences = list(dict.fromkeys(record.sequence for record in records))
        save_examples(select(sources, homologues(sequences, run, _SENSITIVITY)), folder / "partial")
        (folder / "partial").rename(path)
    examples = load_examples(path)
    for stage, members in MEMBERS.items():
        if not (folder / stage.encoder / "scores.npz").exists():
            prepare(ENCODERS[stage.encoder], run.settings, [], print)
            train(ENCODERS[stage.encoder], members, examples, run.settings, folder / stage.encoder)
    labelled = {record.id: record for record in (*sources.chains, *sources.annotated)}
    return Validation(examples, labelled, folder)
