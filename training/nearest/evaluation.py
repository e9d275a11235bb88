"""Cross-validation of `nearest` in each of its modes, and of the paper's pipelines."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import numpy as np

from dislocate.methods.call import Call, Evidence
from dislocate.methods.dislocate import model as dislocate
from dislocate.methods.nearest.method import from_scratch, pair_up, predict_with
from dislocate.methods.nearest.model import Model, score_windows, squashed
from dislocate.methods.nearest.summed_margins import summed_margins
from dislocate.options import NearestMode, Options
from dislocate.profiles import Profile
from dislocate.programs import find
from dislocate.query import Query, build_query
from dislocate.run import Run
from training.data import GROUPS, Record, load, tested
from training.dislocate.fitting import fold_model
from training.evaluation.disulfind import disulfind_guesses
from training.evaluation.guesses import Guess, Guesses
from training.nearest.baselines import classifier_runs, sp39_runs
from training.nearest.fitting import Fitter, usable_chains
from training.profiles import profiles_of


def evaluate(data: Path, run: Run) -> Iterator[tuple[str, Guesses]]:
    """The runs that build on DISULFIND are left out where it is not installed."""
    chains = usable_chains(data)
    profiles = profiles_of(chains, run)
    fitter = Fitter(chains, profiles)
    scored = [each for each in chains if each.eukaryotic and each.fold is not None]
    peer = disulfind_guesses(scored, run) if find("disulfinder") else {}
    runs: dict[str, dict[str, Guess]] = defaultdict(dict)
    for group in range(GROUPS):
        model, second = fitter.model(group), fold_model(data, group, run)
        for record in tested(chains, group):
            profile = profiles[record.sequence]
            for name, guess in _guesses(model, second, record, profile, peer.get(record.id)):
                runs[name][record.id] = guess
    yield from runs.items()
    yield from classifier_runs(fitter, profiles)
    if (data / "sp39.jsonl.gz").exists():
        sp39 = load(data, "sp39")
        yield from sp39_runs(sp39, profiles_of(sp39, run))


def _guesses(
    model: Model, second: dislocate.Model, record: Record, profile: Profile, peer: Guess | None
) -> Iterator[tuple[str, Guess]]:
    evidence = Evidence(profile, second.localize(profile, record.kingdom))
    plain = Query(record.sequence)

    def guess(call: Call) -> Guess:
        return Guess.of_call(call, record.sequence)

    def predicted(options: Options) -> Guess:
        return guess(predict_with(model, second, build_query(record.sequence, options), evidence))

    yield "nearest.chains", predicted(Options())
    if not record.eukaryotic:
        return
    for mode in set(get_args(NearestMode)) - {Options().nearest_mode}:
        yield f"nearest.chains.{mode}", predicted(Options(nearest_mode=mode))
    margin = model.classifier.margin(squashed(score_windows(profile)))
    if record.bonds:
        known = Options(bonded=record.bonded, state_known=True)
        yield "nearest.chains.state-known", predicted(known)
        yield "nearest.chains.positive", guess(from_scratch(model, second, plain, evidence, margin))
    if peer:
        ranks = [rank for rank, place in enumerate(record.cysteines) if place in peer.bonded]
        after = pair_up(model, second.svr, plain, profile, ranks)
        yield "nearest.chains.after-disulfind", guess(after)
        positive = summed_margins(margin, np.array(peer.cysteine_probability)) > 0
        bonded = np.array(record.cysteines)[positive].tolist()
        yield "nearest.chains.with-disulfind", Guess(unpaired=tuple(bonded))
