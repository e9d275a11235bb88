"""The shipped model, on profiles that need no search."""

from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dislocate.errors import InputError, UnavailableError
from dislocate.methods.call import Evidence
from dislocate.methods.dislocate.method import localize, predict
from dislocate.methods.dislocate.model import installed
from dislocate.methods.dislocate.svr import Pairs
from dislocate.options import Options
from dislocate.pipeline import run_pipeline
from dislocate.profiles import Profile
from dislocate.protein import Protein
from dislocate.query import Constraints, Query, build_query
from dislocate.run import Run
from dislocate.settings import Settings
from tests.fixtures.profiles import FAMILIES
from tests.matching.test_distribution import every_matching, obeys

BPTI, LYSOZYME = FAMILIES["bpti"], FAMILIES["lysozyme"]


def call(query, compartment="secretory"):
    return predict(query, Evidence(Profile.blosum(query.sequence), compartment), Run())


def test_bpti_gets_its_known_bonds(profile_database):
    proteins = [Protein(id="bpti", sequence=BPTI), Protein(id="orphan", sequence="MWHCWHWCPW")]
    bpti, orphan = run_pipeline(proteins, Options(methods=["dislocate"]), Run())
    assert [(bond.a, bond.b) for bond in bpti.predictions[0].bonds] == [(5, 55), (14, 38), (30, 51)]
    assert bpti.localization.compartment == "secretory"
    assert not bpti.notes
    assert "BLOSUM62" in orphan.notes[0]


def test_a_known_state_gets_the_best_perfect_matching():
    query = Query(LYSOZYME, constraints=Constraints(bonded=frozenset(range(8))))
    ends = list(combinations(range(8), 2))
    pairs = Pairs.of(Profile.blosum(LYSOZYME), query.offsets, ends)
    scores = dict(zip(ends, installed(Settings().models_dir).svr.scores(pairs), strict=True))
    perfect = [pattern for pattern in every_matching(range(8)) if len(pattern) == 4]
    assert call(query).pairs == max(perfect, key=lambda pattern: sum(map(scores.get, pattern)))


@st.composite
def constraints(draw):
    order = draw(st.permutations(range(6)))
    required = {tuple(sorted(order[:2]))} if draw(st.booleans()) else set()
    rest = order[2 * len(required) :]
    states = {rank: draw(st.sampled_from(["bonded", "unbonded", None, None])) for rank in rest}
    if None not in states.values():
        del states[rest[0]]
    return Constraints(
        frozenset(required),
        draw(st.frozensets(st.sampled_from(list(combinations(range(6), 2))))) - required,
        frozenset(chain(*required, (rank for rank in states if states[rank] == "bonded"))),
        frozenset(rank for rank in states if states[rank] == "unbonded"),
    )


@settings(max_examples=150)
@given(constraints(), st.sampled_from(["secretory", "nucleus", None]))
def test_constraints_are_obeyed_whenever_they_can_be(known, compartment):
    query = Query(BPTI, constraints=known)
    if not any(obeys(pattern, known) for pattern in every_matching(range(6))):
        with pytest.raises(InputError):
            call(query, compartment)
        return
    answer = call(query, compartment)
    assert obeys(answer.pairs, known)
    assert len(set(chain(*answer.pairs))) == 2 * len(answer.pairs)
    assert all(answer.bonded_probability[rank] == 1 for rank in known.bonded)
    assert all(answer.bonded_probability[rank] == 0 for rank in known.unbonded)


def test_the_compartment_sways_the_bonding_state():
    inside, outside = (call(Query(LYSOZYME), each) for each in ("nucleus", "secretory"))
    assert np.mean(outside.bonded_probability) > np.mean(inside.bonded_probability)


def test_kingdom_other_skips_localization():
    assert localize(Query(BPTI, Options(kingdom="other")), Profile.blosum(BPTI), Run()) is None


@pytest.mark.parametrize("sequence", ["A", "C", "XXCXX", "MKVLA"])
def test_under_two_cysteines_there_is_no_bond(sequence):
    answer = call(Query(sequence), localize(Query(sequence), Profile.blosum(sequence), Run()))
    assert answer.pairs == []
    assert answer.bonded_probability == [0] * sequence.count("C")


def test_over_a_thousand_cysteines_are_all_paired():
    sequence = BPTI * 180
    numbers = [position for position, residue in enumerate(sequence, 1) if residue == "C"]
    far = (numbers[0], numbers[-1])
    answer = call(build_query(sequence, Options(bonded=numbers, require=[far])))
    assert sorted(chain(*answer.pairs)) == list(range(1080))
    assert (0, 1079) in answer.pairs
    assert "neighbours" in answer.notes[0]


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "dislocate").mkdir()
    (tmp_path / "dislocate" / "localization.npz").write_text("not a model")
    with pytest.raises(UnavailableError, match="cannot be read"):
        installed(tmp_path)
