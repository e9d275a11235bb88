"""The three stages in order, with the installed model."""

from dislocate.methods.call import Call, Evidence
from dislocate.methods.dislocate.connectivity import ALL_PAIRS, connect
from dislocate.methods.dislocate.model import Model, installed
from dislocate.options import Compartment
from dislocate.profiles.profile import Profile
from dislocate.query import Query
from dislocate.run import Run


def localize(query: Query, profile: Profile, run: Run) -> Compartment | None:
    return installed(run.settings.models_dir).localize(profile, query.options.kingdom)


def predict(query: Query, evidence: Evidence, run: Run) -> Call:
    return predict_with(installed(run.settings.models_dir), query, evidence)


def predict_with(model: Model, query: Query, evidence: Evidence) -> Call:
    state = model.bonding_state(evidence, query.constraints)
    pairs, scores = connect(model.svr, query, evidence.profile, state.bonded, state.posteriors)
    notes = []
    if len(state.bonded) > ALL_PAIRS:
        notes.append(
            f"With over {ALL_PAIRS} bonded cysteines, partners were sought only among neighbours."
        )
    return Call(pairs, state.probabilities.tolist(), pair_score=scores, notes=notes)
