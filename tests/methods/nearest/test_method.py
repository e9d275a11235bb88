"""The shipped model, on profiles without homologues."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dislocate.errors import InputError, UnavailableError
from dislocate.methods.call import Evidence
from dislocate.methods.dislocate import model as dislocate
from dislocate.methods.nearest.method import predict, predict_with
from dislocate.methods.nearest.model import installed
from dislocate.options import Options
from dislocate.profiles import Profile
from dislocate.query import build_query
from dislocate.run import Run
from dislocate.settings import Settings

BPTI = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"
CYSTEINES = [5, 14, 30, 38, 51, 55]
MODES = ["combined", "kernel", "grhcrf"]


def predicted(sequence, bias=None, **options):
    """`bias` replaces the SVM's, to decide what the chain classifier says."""
    query = build_query(sequence, Options(**options))
    evidence, run = Evidence(Profile.blosum(query.sequence), "secretory"), Run()
    if bias is None:
        return predict(query, evidence, run).prediction("nearest", query)
    folder = run.settings.models_dir
    model = replace(installed(folder), bias=bias)
    return predict_with(model, dislocate.installed(folder), query, evidence).prediction("", query)


def bonds(prediction):
    return [(bond.a, bond.b) for bond in prediction.bonds]


def test_a_kunitz_domain_copies_its_pattern_and_names_the_template():
    prediction = predicted(BPTI, bonded=CYSTEINES, state_known=True)
    assert bonds(prediction) == [(5, 55), (14, 38), (30, 51)]
    assert prediction.template.id in installed(Settings().models_dir).ids
    assert prediction.notes == []


def test_each_mode_listens_to_its_own_predictors():
    found = {
        mode: [len(predicted(BPTI, bias, nearest_mode=mode).bonds) for bias in (-99, 99)]
        for mode in MODES
    }
    assert found["combined"] == found["kernel"] == [0, 3]
    assert found["grhcrf"][0] == found["grhcrf"][1]


def test_a_required_bond_overrules_a_negative_chain():
    for mode in ("combined", "kernel"):
        assert (5, 55) in bonds(predicted(BPTI, -99, nearest_mode=mode, require=[(5, 55)]))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("sequence", ["MKTAYIAK", "MKTCYIAK"])
def test_fewer_than_two_cysteines_give_no_bond(sequence, mode):
    prediction = predicted(sequence, nearest_mode=mode)
    assert (prediction.bonds, prediction.template) == ([], None)


@pytest.mark.parametrize("mode", ["combined", "kernel"])
def test_without_a_template_of_its_size_the_svr_pairs_and_the_result_says_so(mode):
    prediction = predicted(BPTI * 20, 99, nearest_mode=mode)
    assert len(prediction.bonds) == 60 and all(bond.score is not None for bond in prediction.bonds)
    assert prediction.template is None
    assert prediction.notes[0].startswith("No template has 120 ")


def test_when_every_template_breaks_a_constraint_the_result_says_so():
    require = [(2, 24), (4, 14), (6, 20), (8, 16), (10, 22)]
    prediction = predicted("AC" * 12, require=require, bonded=[12, 18])
    assert bonds(prediction) == sorted([*require, (12, 18)])
    assert "agrees with what was given" in prediction.notes[0]


def test_a_region_keeps_the_numbering_of_the_whole():
    whole = predicted("MCA" + BPTI, region=(4, 61), bonded=[c + 3 for c in CYSTEINES])
    assert bonds(whole) == [(8, 58), (17, 41), (33, 54)]


def patterns(ends):
    if len(ends) < 2:
        yield []
        return
    first, *rest = ends
    yield from patterns(rest)
    for other in rest:
        for pattern in patterns([each for each in rest if each != other]):
            yield [(first, other), *pattern]


PAIRS = st.lists(st.sampled_from(CYSTEINES), min_size=2, max_size=2, unique=True).map(sorted)


@settings(max_examples=80)
@given(
    mode=st.sampled_from(MODES),
    states=st.lists(st.sampled_from("???BFI"), min_size=6, max_size=6),
    require=st.lists(PAIRS.map(tuple), max_size=1),
    forbid=st.lists(PAIRS.map(tuple), max_size=6),
)
def test_constraints_are_obeyed_or_refused_only_when_no_pattern_meets_them(
    mode, states, require, forbid
):
    bonded, free, taken = (np.array(CYSTEINES)[np.array(states) == s].tolist() for s in "BFI")
    allowed = [
        pattern
        for pattern in patterns(CYSTEINES)
        if set(require) <= set(pattern) and set(forbid).isdisjoint(pattern)
        if set(bonded) <= set(chain(*pattern)) and {*free, *taken}.isdisjoint(chain(*pattern))
    ]
    known = {"bonded": bonded, "unbonded": free, "interchain": taken}
    try:
        prediction = predicted(BPTI, nearest_mode=mode, require=require, forbid=forbid, **known)
    except InputError:
        assert not allowed
    else:
        assert bonds(prediction) in allowed


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "nearest").mkdir()
    (tmp_path / "nearest" / "chains.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(UnavailableError, match="nearest cannot be read"):
        installed(tmp_path)
