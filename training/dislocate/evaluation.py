"""Out-of-fold predictions of the method and of the variants that the paper compares."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dislocate.methods.call import Evidence
from dislocate.methods.dislocate.bonding_state import BONDED, StateModel, cysteine_features
from dislocate.methods.dislocate.connectivity import connect
from dislocate.methods.dislocate.localization import classify
from dislocate.methods.dislocate.method import predict_with
from dislocate.methods.dislocate.model import Model
from dislocate.options import Compartment
from dislocate.profiles import Profile
from dislocate.query import Query
from dislocate.run import Run
from training.data import GROUPS, Record, load, tested
from training.dislocate.bonding_state import PLAIN, fit_grhcrf
from training.dislocate.fitting import fold_model
from training.dislocate.localization import fit_trees
from training.dislocate.samples import Samples, shuffled
from training.evaluation.guesses import Guess, Guesses
from training.profiles import profiles_of

TUNING_PARTITION = 0
"""The localization trees' settings were chosen on this partition, so it is never scored."""
FULL_SEARCHES = 120
FULL_SEARCH_LONGEST = 150
_PROBE = 25

Profiles = Mapping[str, Profile]


def evaluate(data: Path, run: Run) -> Iterator[tuple[str, Guesses]]:
    samples = Samples.load(data)
    profiles = profiles_of(samples.records, run)
    yield "dislocate.localization", _localization(samples.located, profiles)

    scored = [each for each in samples.chains if each.reliable and (each.eukaryotic or each.bonds)]
    eukaryotic = [record for record in scored if record.eukaryotic]
    short = [
        each for each in eukaryotic if each.bonds and len(each.sequence) <= FULL_SEARCH_LONGEST
    ]
    searched = shuffled(short)[:FULL_SEARCHES]
    unfiltered = replace(run, settings=run.settings.model_copy(update={"prefilter": False}))
    full_profiles = profiles_of(searched, unfiltered)
    observed = observed_compartments(samples.chains, load(data, "localization"))

    runs: dict[str, dict[str, Guess]] = defaultdict(dict)
    for group in range(GROUPS):
        model = fold_model(data, group, run)
        for record in tested(scored, group):
            runs[""][record.id] = _predicted(model, record, profiles)
            if record.bonds:
                runs[".state-known"][record.id] = _state_known(model, record, profiles)
        for record in tested(searched, group):
            runs[".full-search"][record.id] = _predicted(model, record, full_profiles)
        training = [record for record in samples.without(group).chains if record.eukaryotic]
        for name, guess in _variants(model, training, profiles, observed).items():
            runs[name] |= {record.id: guess(record) for record in tested(eukaryotic, group)}
    for name, guesses in runs.items():
        yield f"dislocate.chains{name}", guesses


def observed_compartments(
    chains: Sequence[Record], located: Sequence[Record]
) -> dict[str, Compartment]:
    """By chain id, the compartment of the proteins that hold the chain's middle residues."""
    probes = defaultdict(list)
    for record in chains:
        start = max(0, len(record.sequence) - _PROBE) // 2
        probes[record.sequence[start : start + _PROBE]].append(record.id)
    found = defaultdict(set)
    for protein in located:
        stretches = (protein.sequence[at : at + _PROBE] for at in range(len(protein.sequence)))
        for probe in probes.keys() & set(stretches):
            for chain in probes[probe]:
                found[chain].add(protein.compartment)
    return {chain: only for chain, (only, *others) in found.items() if only and not others}


def _localization(located: Sequence[Record], profiles: Profiles) -> Guesses:
    guesses = {}
    for partition in {record.partition for record in located} - {TUNING_PARTITION}:
        trees = fit_trees([each for each in located if each.partition != partition], profiles)
        for record in located:
            if record.partition == partition:
                compartment = classify(trees[str(record.kingdom)], profiles[record.sequence])
                guesses[record.id] = Guess(compartment=compartment)
    return guesses


def _predicted(model: Model, record: Record, profiles: Profiles) -> Guess:
    profile = profiles[record.sequence]
    return _guess(model, Evidence(profile, model.localize(profile, record.kingdom)))


def _guess(model: Model, evidence: Evidence) -> Guess:
    sequence = evidence.profile.sequence
    guess = Guess.of_call(predict_with(model, Query(sequence), evidence), sequence)
    return replace(guess, compartment=evidence.compartment)


def _state_known(model: Model, record: Record, profiles: Profiles) -> Guess:
    positions = record.cysteines
    ranks = [positions.index(position) for position in record.bonded]
    pairs, _ = connect(model.svr, Query(record.sequence), profiles[record.sequence], ranks)
    return Guess(tuple((positions[a], positions[b]) for a, b in pairs))


def _variants(
    model: Model,
    training: Sequence[Record],
    profiles: Profiles,
    observed: Mapping[str, Compartment],
) -> dict[str, Callable[[Record], Guess]]:
    """The other rows of Table 2, each fitted on the chains that the localized GRHCRF saw."""

    def bare(record: Record) -> Evidence:
        return Evidence(profiles[record.sequence], None)

    def located(record: Record) -> Evidence:
        profile = profiles[record.sequence]
        return Evidence(profile, observed.get(record.id) or model.localize(profile, record.kingdom))

    crf = fit_grhcrf(training, [bare(record) for record in training], PLAIN)
    variant = replace(
        model,
        localized=StateModel(fit_grhcrf(training, [located(record) for record in training])),
        unlocalized=StateModel(fit_grhcrf(training, [bare(record) for record in training])),
    )

    def plain(record: Record) -> Guess:
        labels = crf.decode(cysteine_features(profiles[record.sequence], None))
        called = zip(record.cysteines, labels, strict=True)
        return Guess(unpaired=tuple(at for at, label in called if label.startswith(BONDED)))

    return {
        ".crf": plain,
        ".no-localization": lambda record: Guess(_guess(variant, bare(record)).bonds),
        ".observed-localization": lambda record: Guess(
            _guess(variant, located(record)).bonds, compartment=observed.get(record.id)
        ),
    }
