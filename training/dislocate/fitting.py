"""The whole model: on all the data for shipping, or without a group of folds for scoring."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dislocate.methods import dislocate as method_package
from dislocate.methods.call import Evidence
from dislocate.methods.dislocate.localization import classify
from dislocate.methods.dislocate.model import Model
from dislocate.profiles import Profile, database
from dislocate.run import Run
from training.data import Record
from training.dislocate.bonding_state import fit_state_model
from training.dislocate.card import card
from training.dislocate.localization import fit_trees
from training.dislocate.samples import Samples
from training.dislocate.svr import fit_svr
from training.profiles import profiles_of


def fit(data: Path, models: Path, run: Run) -> None:
    samples = Samples.load(data)
    model = fit_model(samples, profiles_of(samples.records, run))
    model.save(models / "dislocate")
    text = card(samples, model, database.version(run.settings))
    (models / "dislocate" / "README.md").write_text(text, encoding="utf-8")


def fit_model(samples: Samples, profiles: Mapping[str, Profile]) -> Model:
    trees = fit_trees(samples.located, profiles)

    def localized(record: Record) -> Evidence:
        profile = profiles[record.sequence]
        return Evidence(profile, classify(trees[str(record.kingdom)], profile))

    return Model(
        trees,
        fit_state_model([record for record in samples.chains if record.eukaryotic], localized),
        fit_state_model(samples.chains, lambda record: Evidence(profiles[record.sequence], None)),
        fit_svr(samples.bonded, profiles),
    )


def fold_model(data: Path, group: int, run: Run) -> Model:
    """The model that saw nothing of the group, nor any homologue. Kept in the cache folder."""
    folder = run.settings.cache_dir / "training" / f"dislocate-{_recipe(data, run)}" / str(group)
    if not folder.is_dir():
        samples = Samples.load(data).without(group)
        model = fit_model(samples, profiles_of(samples.records, run))
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
            model.save(Path(draft, folder.name))
            if not folder.is_dir():
                shutil.move(Path(draft, folder.name), folder)
    return Model.load(folder)


def _recipe(data: Path, run: Run) -> str:
    """A digest of what decides a fitted model: the data, the profiles and the code."""
    digest = hashlib.sha256(f"{database.version(run.settings)} {run.settings.prefilter}".encode())
    code = [Path(name).parent.glob("*.py") for name in (__file__, method_package.__file__)]
    for paths in (data.glob("*.jsonl.gz"), *code):
        for path in sorted(paths):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
