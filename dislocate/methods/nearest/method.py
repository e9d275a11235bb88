"""A bonding state by one of three modes, then the nearest template's connectivity."""

from collections.abc import Sequence

import numpy as np

from dislocate.methods.call import Call, Evidence
from dislocate.methods.dislocate import model as dislocate
from dislocate.methods.dislocate.connectivity import connect
from dislocate.methods.dislocate.svr import Svr
from dislocate.methods.nearest.all_pairs import Windows
from dislocate.methods.nearest.model import Model, installed, score_windows, squashed
from dislocate.methods.nearest.neighbour import Templates
from dislocate.methods.nearest.summed_margins import even_state, summed_margins
from dislocate.profiles.profile import Profile
from dislocate.query import Query
from dislocate.run import Run


def predict(query: Query, evidence: Evidence, run: Run) -> Call:
    folder = run.settings.models_dir
    return predict_with(installed(folder), dislocate.installed(folder), query, evidence)


def predict_with(model: Model, second: dislocate.Model, query: Query, evidence: Evidence) -> Call:
    """`second` lends its GRHCRF, which stands in for the paper's DISULFIND, and its SVR."""
    count, constraints, mode = len(query.offsets), query.constraints, query.options.nearest_mode
    profile = evidence.profile
    if count < 2:
        return Call([])
    if len(constraints.bonded) + len(constraints.unbonded) == count:
        return pair_up(model, second.svr, query, profile, sorted(constraints.bonded))
    if mode == "grhcrf":
        bonded = second.bonding_state(evidence, constraints).bonded
        return pair_up(model, second.svr, query, profile, bonded)
    margin = model.classifier.margin(_windows(profile))
    if mode == "kernel":
        if margin <= 0 and not constraints.bonded:
            return Call([])
        return from_scratch(model, second, query, evidence, margin)
    posteriors = second.bonding_state(evidence, constraints).posteriors
    bonded = even_state(summed_margins(margin, posteriors), constraints)
    return pair_up(model, second.svr, query, profile, bonded)


def from_scratch(
    model: Model, second: dislocate.Model, query: Query, evidence: Evidence, margin: float
) -> Call:
    """For a chain that has a bond: the template decides which cysteines are bonded, too."""
    count = len(query.offsets)
    templates = model.whole_templates.get(count)
    if call := _copied(templates, query, evidence.profile, range(count)):
        return call
    posteriors = second.bonding_state(evidence, query.constraints).posteriors
    bonded = even_state(summed_margins(margin, posteriors), query.constraints)
    pairs, scores = connect(second.svr, query, evidence.profile, bonded, posteriors)
    cause = _no_template(templates, f"{count} cysteines")
    note = f"{cause}, so the summed margins gave the bonding state and the SVR the pairing."
    return Call(pairs, pair_score=scores, notes=[note])


def pair_up(model: Model, svr: Svr, query: Query, profile: Profile, bonded: Sequence[int]) -> Call:
    """With the state known or predicted, only the bonded cysteines are compared."""
    if not bonded:
        return Call([])
    templates = model.bonded_templates.get(len(bonded))
    if call := _copied(templates, query, profile, bonded):
        return call
    pairs, scores = connect(svr, query, profile, bonded)
    cause = _no_template(templates, f"{len(bonded)} bonded cysteines")
    return Call(pairs, pair_score=scores, notes=[f"{cause}, so the SVR gave the pairing."])


def _copied(
    templates: Templates | None, query: Query, profile: Profile, ranks: Sequence[int]
) -> Call | None:
    offsets = np.array(query.offsets)
    found = templates and templates.nearest(_windows(profile), offsets, ranks, query.constraints)
    return Call(found[0], template=found[1]) if found else None


def _no_template(templates: Templates | None, size: str) -> str:
    if templates is None:
        return f"No template has {size}"
    return f"No template with {size} agrees with what was given as known"


def _windows(profile: Profile) -> Windows:
    return squashed(score_windows(profile))
