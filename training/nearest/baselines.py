"""The paper's experiments on one part of the method at a time: Tables 2, 3 and 5."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from dislocate.methods.call import Call
from dislocate.methods.nearest.model import WINDOW, score_windows, squashed
from dislocate.methods.nearest.neighbour import Chain, by_cysteine_count
from dislocate.profiles.profile import Profile, windows
from dislocate.query import Constraints, Query
from training.data import GROUPS, Record, tested, trainable
from training.evaluation.guesses import Guess, Guesses
from training.nearest.classifier import ChainSvms
from training.nearest.fitting import Fitter, partners

_Runs = Iterator[tuple[str, Guesses]]


def classifier_runs(fitter: Fitter, profiles: Mapping[str, Profile]) -> _Runs:
    """Predictors of the bonding state alone, all trained on the classifier's chains."""
    chains = fitter.classified
    yield "nearest.chains.classifier", _by_chain(chains, fitter.svms)
    frequencies = [
        windows(profiles[each.sequence].frequencies(), Query(each.sequence).offsets, WINDOW)
        for each in chains
    ]
    yield "nearest.chains.classifier-frequencies", _by_chain(chains, ChainSvms(chains, frequencies))
    single, majority = {}, {}
    for record, bonded in _d_simple(chains, profiles):
        single[record.id] = _state(record, bonded)
        majority[record.id] = _state(record, bonded.mean() > 0.5)
    yield "nearest.chains.d-simple", single
    yield "nearest.chains.d-simple-majority", majority


def _by_chain(chains: Sequence[Record], svms: ChainSvms) -> Guesses:
    """Every cysteine of a positive chain is called bonded."""
    margins = {group: svms.fit(group).margins for group in range(GROUPS)}
    return {
        record.id: _state(record, margins[record.group][index] > 0)
        for index, record in enumerate(chains)
        if record.group is not None
    }


def _d_simple(
    chains: Sequence[Record], profiles: Mapping[str, Profile]
) -> Iterator[tuple[Record, NDArray[np.bool_]]]:
    """An SVM on single cysteines, with scikit-learn's default gamma and C."""
    rows = {each.id: squashed(score_windows(profiles[each.sequence])) for each in chains}
    for group in range(GROUPS):
        learnt = trainable(chains, group)
        known = np.array([c not in each.unknown for each in learnt for c in each.cysteines])
        labels = np.array([c in each.bonded for each in learnt for c in each.cysteines])[known]
        features = np.concatenate([rows[each.id] for each in learnt])[known]
        # As a matrix product the kernel is many times quicker than libsvm's own.
        kernel = partial(rbf_kernel, gamma=1 / (features.shape[1] * float(features.var())))
        machine = SVC(kernel=kernel).fit(features, labels)
        if scored := tested(chains, group):
            calls = machine.predict(np.concatenate([rows[each.id] for each in scored]))
            ends = np.cumsum([len(each.cysteines) for each in scored])
            yield from zip(scored, np.split(calls, ends[:-1]), strict=True)


def _state(record: Record, bonded: NDArray[np.bool_] | np.bool_) -> Guess:
    positions = np.array(record.cysteines)
    return Guess(unpaired=tuple(positions[np.broadcast_to(bonded, positions.shape)].tolist()))


def sp39_runs(records: Sequence[Record], profiles: Mapping[str, Profile]) -> _Runs:
    """1-NN with the state known, and each of its two distances alone. The templates are the other
    three folds of SP39, as in the paper."""
    chains = {
        each.id: Chain(
            each.id,
            squashed(score_windows(profiles[each.sequence])),
            np.array(Query(each.sequence).offsets),
            partners(each),
        )
        for each in records
    }
    runs: dict[str, dict[str, Guess]] = defaultdict(dict)
    for fold in {each.fold for each in records}:
        others = by_cysteine_count(chains[e.id].bonded_only() for e in records if e.fold != fold)
        for record in (each for each in records if each.fold == fold):
            chain, ranks = chains[record.id], [record.cysteines.index(c) for c in record.bonded]
            templates = others[len(ranks)]
            found = templates.nearest(chain.windows, chain.offsets, ranks, Constraints())
            separation = templates.separation_distances(chain.offsets[ranks]).argmin()
            evolutionary = templates.tuple_distances(chain.windows[ranks]).argmin()
            for name, pairs in (
                ("nearest.sp39", found[0] if found else []),
                ("nearest.sp39.separation", templates.pattern(int(separation), ranks)),
                ("nearest.sp39.tuple", templates.pattern(int(evolutionary), ranks)),
            ):
                runs[name][record.id] = Guess.of_call(Call(pairs), record.sequence)
    yield from runs.items()
